"""The words of the calendar and the clock, and what each one means."""

# Days from the day of writing, and from the day that the text last spoke of.
DAYS_FROM_TODAY = {
    **dict.fromkeys(["今天", "今日", "今儿", "今", "即日", "本日"], 0),
    **dict.fromkeys(["昨天", "昨日", "昨儿", "昨"], -1),
    **dict.fromkeys(["明天", "明日", "明儿", "明"], 1),
    **dict.fromkeys(["前天", "前日", "前儿"], -2),
    **dict.fromkeys(["后天", "后日", "后儿"], 2),
    "大前天": -3,
    "大后天": 3,
}
DAYS_FROM_LAST = {
    **dict.fromkeys(["当天", "当日", "同日", "同天", "同一天", "是日", "该日", "那天", "当"], 0),
    **dict.fromkeys(["次日", "翌日", "第二天", "第二日", "隔天", "隔日", "次", "翌"], 1),
    **dict.fromkeys(["前一天", "前一日", "头天", "头一天"], -1),
}
YEARS_FROM_NOW = {"大前年": -3, "前年": -2, "去年": -1, "今年": 0, "本年": 0, "明年": 1}
YEARS_FROM_LAST = {"同年": 0, "当年": 0, "次年": 1, "翌年": 1}
STEPS = {"上上": -2, "上": -1, "本": 0, "这": 0, "下": 1, "下下": 2}  # before 周 and 月
WEEKDAYS = {
    **{name: (day, day) for day, name in enumerate("一二三四五六日")},
    "天": (6, 6),
    "末": (5, 6),
    "初": (0, 1),
    "前期": (0, 2),
    "后期": (3, 6),
}

# The hour at which each part of the day starts, and that at which it is over. A night runs into the next day.
PARTS_OF_DAY = {
    "凌晨": (0, 6),
    **dict.fromkeys(["清晨", "清早", "早晨", "早间", "一早", "一大早", "黎明", "晨"], (5, 9)),
    **dict.fromkeys(["早上", "早"], (6, 10)),
    "早高峰": (7, 9),
    "上午": (8, 12),
    **dict.fromkeys(["白天", "日间"], (8, 20)),
    **dict.fromkeys(["中午", "正午", "午间"], (11, 14)),
    **dict.fromkeys(["下午", "午后"], (12, 18)),
    **dict.fromkeys(["傍晚", "黄昏", "晚高峰"], (17, 20)),
    **dict.fromkeys(["晚上", "晚间", "夜晚", "入夜", "晚"], (18, 24)),
    **dict.fromkeys(["前半夜", "上半夜"], (20, 24)),
    **dict.fromkeys(["夜间", "夜里", "夜"], (20, 30)),
    **dict.fromkeys(["深夜", "半夜", "午夜"], (22, 26)),
    **dict.fromkeys(["后半夜", "下半夜"], (24, 30)),
}
PARTS_OF_MONTH = {"初": (1, 10), "上旬": (1, 10), "中旬": (11, 20), "下旬": (21, 31), "底": (21, 31), "末": (21, 31)}
PARTS_OF_YEAR = {
    "年初": (1, 2),
    "年底": (12, 12),
    "年末": (12, 12),
    "上半年": (1, 6),
    "下半年": (7, 12),
    **dict.fromkeys(["春天", "春季"], (3, 5)),
    **dict.fromkeys(["夏天", "夏季", "夏"], (6, 8)),
    **dict.fromkeys(["秋天", "秋季"], (9, 11)),
}
# The month, and the first and last days. Festivals of the lunar calendar are not read.
HOLIDAYS = {
    "元旦": (1, 1, 1),
    **dict.fromkeys(["劳动节", "五一假期", "五一期间"], (5, 1, 5)),
    **dict.fromkeys(["国庆", "十一假期", "十一期间", "十一长假", "十一黄金周"], (10, 1, 7)),
    **dict.fromkeys(["国庆节当天", "国庆当天", "国庆日"], (10, 1, 1)),
}
HOURS_IN = {"分钟": 1 / 60, "小时": 1, "钟头": 1, "天": 24, "日": 24, "周": 168, "星期": 168, "月": 720, "年": 8766}

TABLES = (
    DAYS_FROM_TODAY,
    DAYS_FROM_LAST,
    YEARS_FROM_NOW,
    YEARS_FROM_LAST,
    STEPS,
    PARTS_OF_DAY,
    PARTS_OF_MONTH,
    PARTS_OF_YEAR,
    HOLIDAYS,
)

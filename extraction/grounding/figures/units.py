"""The words that give a figure its unit, and what each is worth in the ontology's base units."""

Worth = dict[str, float]  # base unit -> how many of it; an event takes the first that its class has


def _table(*rows: tuple[str, Worth]) -> dict[str, Worth]:
    return {word: worth for words, worth in rows for word in words.split()}


def _length(metres: float) -> Worth:
    return {"米": metres, "毫米": metres * 1000, "厘米": metres * 100, "公里": metres / 1000}


def _area(hectares: float) -> Worth:
    return {"公顷": hectares, "平方米": hectares * 10_000}


# A unit with no worth is known, so that its figure is not taken for a bare number, but measures nothing here.
UNITS = _table(
    ("人 名 位 人次 口人 具", {"人": 1}),
    ("户 户次", {"户": 1}),
    ("间 栋 幢", {"间": 1}),
    ("元 块钱 人民币", {"元": 1}),
    ("公顷", _area(1)),
    ("亩", _area(1 / 15)),
    ("平方公里 平方千米", _area(100)),
    ("平方米 平米", {"平方米": 1}),
    ("立方米 立方 方", {"立方米": 1}),
    ("吨", {"吨": 1}),
    ("公斤 千克", {"吨": 0.001}),
    ("斤", {"吨": 0.0005}),
    ("千瓦", {"千瓦": 1}),
    ("头", {"头": 1}),
    ("毫米 毫 mm MM ml", _length(0.001)),
    ("厘米 公分 cm CM", _length(0.01)),
    ("米 m 公尺", _length(1)),
    ("公里 千米 km", {"米": 1000, "公里": 1}),
    ("英里", {"米": 1609.344}),
    ("米/秒 米/每秒 米每秒 m/s M/S 米/s /秒", {"米/秒": 1}),
    ("公里/小时 千米/小时 公里/时 千米/时 公里每小时 千米每小时 km/h", {"米/秒": 1 / 3.6}),
    ("英里/小时 英里每小时 mph", {"米/秒": 0.44704}),
    ("节 kt kts KT", {"米/秒": 1852 / 3600}),
    ("级", {"级": 1}),
    ("百帕 hPa hpa HPA 毫巴 mb", {"百帕": 1}),
    ("艘 艘次", {"艘": 1}),
    ("辆 辆次", {"辆": 1}),
    ("架 架次", {"架次": 1}),
    ("列", {"列": 1}),
    ("棵 株", {"棵": 1}),
    ("处", {"处": 1}),
    ("件", {"件": 1}),
    ("瓦 伏 岁 小时 个小时 个月 个星期 分钟 天 年 月 日 号 楼 层 倍 成 % 度", {}),
)
# Counters that take their unit from the noun beside them, or else have the one given here.
COUNTERS = _table(
    ("个 家 台 台次 部 次 班 班次 趟 套", {}),
    ("只 羽", {"只": 1}),
    ("条 条次", {"条": 1}),
    ("座 所", {"座": 1}),
    ("起 宗", {"件": 1, "处": 1}),
)
NOUNS = _table(
    (
        "人 人员 人数 人口 群众 民众 居民 村民 市民 灾民 渔民 游客 旅客 乘客 司乘 学生 师生 "
        "工人 官兵 干部 民警 警力 队员 志愿者 老人 小孩 孩子 儿童 男子 女子 男孩 女孩 婴儿 孕妇",
        {"人": 1},
    ),
    ("家庭 用户 客户 住户 户数", {"户": 1}),
    ("房屋 住宅 民房 民居 住房 农房 房子", {"间": 1}),
    ("损失 资金 捐款 善款 救灾款 金额 赔付 预赔 捐", {"元": 1}),
    ("雨量 降雨 降水", {"毫米": 1}),
    ("航班 班机", {"架次": 1}),
    ("列车 火车 动车 高铁", {"列": 1}),
    ("船 艇 舟", {"艘": 1}),
    ("车", {"辆": 1}),
    ("树", {"棵": 1}),
    ("安置点 安置场所 避难场所 避难中心 庇护场所 积水点 隐患点 点位 基站 站点", {"处": 1}),
    ("村 乡 镇 县 市 区 省 队 组 企业 学校 店 工地", {}),
)
# A length after one of these is a speed: 每小时25公里. Each has its number of seconds.
RATES = {"每小时": 3600, "时速": 3600, "每秒": 1}
FOREIGN_MONEY = (
    "美元", "美金", "欧元", "日元", "日圆", "韩元", "韩圆", "英镑", "港元", "港币", "澳元", "澳门元", "澳门币", "加元",
    "新台币", "台币", "比索", "披索", "越南盾", "越盾", "泰铢", "卢比", "卢布", "$",
)  # fmt: skip

from datetime import datetime

import pytest

from extraction.reading.timestamps import read_timestamp


@pytest.mark.parametrize(
    "cell",
    [
        "2018-09-16 17:20:00",
        "2018-09-16T17:20",
        "2018-09-16T17:20:00.250+08:00",
        "2018-09-16T09:20:00Z",
        "2018-09-16 05:20:00 -0400",
        "2018-09-16 17:20 GMT+8",
        "2018/9/16 17:20",
        "2018.9.16  5:20 PM",
        "2018年9月16日17时20分",
        "2018年09月16日 星期日 下午5:20",
        "２０１８－０９－１６　１７：２０",
        "16/09/2018 17:20",
        "9/16/2018 17:20",
        "Sun Sep 16 17:20:00 +0800 2018",
        "Sun, 16 Sep 2018 09:20:00 GMT",
        "16 Sep 2018 17:20:00",
        "September 16, 2018 17:20",
        "Sun Sep 16 17:20:00 CST 2018",
        "1537089600",
        "1537089600000",
        "43359.72222222",
        "201809161720",
        "20180916172000",
        "20180916T092000Z",
    ],
)
def test_one_instant_is_read_however_it_is_written(cell):
    assert read_timestamp(cell) == datetime(2018, 9, 16, 17, 20)


@pytest.mark.parametrize("cell", ["2018-09-09", "2018年9月9日", "20180909", "43352", "9/9/2018", "2018/9/9 12:00 AM"])
def test_a_day_is_read_as_its_midnight(cell):
    assert read_timestamp(cell) == datetime(2018, 9, 9)


@pytest.mark.parametrize(
    "cell",
    [
        "03/09/2018",
        "18-09-16",
        "9月16日 17:20",
        "昨天 17:20",
        "5分钟前",
        "17:20",
        "2018",
        "2018-09",
        "201809",
        "2018091617",
        "0",
        "1.54E+12",
        "2018-02-30",
        "2018-09-16 25:00",
        "2018-09-16 17:20 CST",
        "2018-09-16至2018-09-17",
        "0001-01-01T00:00:00+09:00",
        "9" * 400,
    ],
)
def test_an_ambiguous_partial_or_impossible_time_is_refused(cell):
    with pytest.raises(ValueError):
        read_timestamp(cell)

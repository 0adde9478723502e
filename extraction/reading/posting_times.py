"""Work out when a row was posted, where its cell may lack the year (9月16日) or be relative (5分钟前)."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from extraction.reading.limits import BadRowError
from extraction.reading.timestamps import EitherWayError, at_clock, plain_time, puts_day_first, read_timestamp
from ontology.errors import StormChainError

_USUAL = re.compile(r"20\d\d-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?")  # most rows, which need none of the rest
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?")
_NO_YEAR = re.compile(r"(\d\d?) ?[-/月] ?(\d\d?)(?![\d/.-]) ?[日号]?")
_DAYS_BACK = {"今天": 0, "昨天": 1, "前天": 2}
_SECONDS = {"秒": 1, "分钟": 60, "小时": 3600, "天": 86_400, "周": 604_800}
_AGO = re.compile(rf"刚刚|(\d{{1,3}}) ?个?({'|'.join(_SECONDS)})前")
_ID_AGREES_WITHIN = timedelta(days=2)


class NoCollectionDateError(Exception):
    """A file has such dates throughout, so this stops the run and does not set one row aside."""


class OrderUnknownError(BadRowError):
    """A date such as 03/09/2018, which the file's later rows may yet explain."""


class PostingTimes:
    """Reads the time column of one file, which was `collected` at some time."""

    def __init__(self, collected: datetime | None) -> None:
        self._collected = collected
        self._orders: set[bool] = set()
        self._day_first: bool | None = None

    def read(self, cell: str, *, day: str = "", by_id: datetime | None) -> datetime | None:
        """`day` is the row's date column, and `by_id` the time in its id."""
        if not cell:
            return None
        if _USUAL.fullmatch(cell):
            with suppress(ValueError):
                return datetime.fromisoformat(cell)
        written, collected = plain_time(cell), self._collected
        if day and day != cell and _CLOCK_ALONE.fullmatch(written):
            written = f"{self.read(day, by_id=by_id):%Y-%m-%d} {written}"
        try:
            partial = _without_year(written, by_id, collected) or _relative(written, by_id, collected)
            return partial or self._whole(written, by_id)
        except ValueError as error:
            raise (OrderUnknownError if isinstance(error, EitherWayError) else BadRowError)(
                f"cannot read the time {cell[:40]!r}: {error}. Write it as 2018-09-16 17:00, or leave it empty."
            ) from error

    def settle_order(self) -> None:
        """Read 03/09/2018 from now on as the dates so far were written, if they agree."""
        self._day_first = next(iter(self._orders)) if len(self._orders) == 1 else None

    def _whole(self, written: str, by_id: datetime | None) -> datetime:
        if (order := puts_day_first(written)) is not None:
            self._orders.add(order)
        try:
            return read_timestamp(written, day_first=self._day_first)
        except ValueError:
            # 7/8/21 can be read in several ways, and the id says which.
            numbers = sorted(int(number) % 100 for number in re.findall(r"\d+", written)[:3])
            if by_id and numbers == sorted((by_id.year % 100, by_id.month, by_id.day)):
                return by_id
            raise


def collection_time(given: str | date) -> datetime:
    """A day alone is taken at its end, so that 3小时前 stays inside it."""
    try:
        moment = read_timestamp(str(given))
    except ValueError as error:
        raise StormChainError(
            f"Cannot read the collection date {str(given)[:40]!r}. Write it as 2021-07-21."
        ) from error
    return moment if moment.time() != time() else datetime.combine(moment, time(23, 59, 59))


def _without_year(written: str, by_id: datetime | None, collected: datetime | None) -> datetime | None:
    if not (match := _NO_YEAR.match(written)):
        return None
    month, day = int(match[1]), int(match[2])
    clock = at_clock(datetime(2000, month, day), written[match.end() :])  # a leap year

    def latest_by(limit: datetime) -> datetime:
        year = limit.year - ((month, day) > (limit.month, limit.day))
        return read_timestamp(clock.replace(year=year).isoformat())

    with suppress(ValueError):
        if by_id and abs((posted := latest_by(by_id + _ID_AGREES_WITHIN)) - by_id) <= _ID_AGREES_WITHIN:
            return posted
    return latest_by(_needed(collected, written))


def _relative(written: str, by_id: datetime | None, collected: datetime | None) -> datetime | None:
    if ago := _AGO.fullmatch(written):
        return by_id or _needed(collected, written) - timedelta(seconds=int(ago[1] or 0) * _SECONDS.get(ago[2], 0))
    word = written[:2] if written[:2] in _DAYS_BACK else ""
    if not word and not _CLOCK_ALONE.fullmatch(written):
        return None
    clock = written.removeprefix(word)
    if by_id and not clock:
        return by_id
    day = by_id or _needed(collected, written) - timedelta(days=_DAYS_BACK.get(word, 0))
    return read_timestamp(f"{day:%Y-%m-%d} {clock}")


def _needed(collected: datetime | None, written: str) -> datetime:
    if collected is None:
        raise NoCollectionDateError(
            f"the time {written[:40]!r} depends on when the file was collected. Say when, as --collected 2021-07-21."
        )
    return collected

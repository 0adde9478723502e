"""The records that pass between stages. Offsets are half-open and count code points."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct, field

Element = Literal["name", "time", "place", "org", "action", "hazard", "impact", "response"]
Status = Literal["occurred", "possible", "negated", "ended"]
Emotion = Literal["gratitude", "optimism", "neutral", "sympathy", "fear", "anger", "anxiety", "helplessness"]
Bound = Literal["exact", "about", "over", "under"]
Precision = Literal["country", "sea", "scope", "province", "city", "county", "township", "line", "spot", "photo"]


class Document(Struct, frozen=True, omit_defaults=True):
    """One post or article. `time` is when it was posted, in Beijing time. `text` is clean, and spans point into it."""

    id: str
    time: datetime | None
    text: str
    author: str | None = None
    url: str | None = None
    file: str | None = None
    row: int | None = None
    official: bool | None = None  # whether the file shows its author verified as an organisation
    reposts: int | None = None
    comments: int | None = None
    likes: int | None = None
    check_in: str | None = None
    ip_region: str | None = None
    parent_id: str | None = None  # with the next, the post that it reposts or comments on
    parent_text: str | None = None
    pictures: tuple[str, ...] = ()
    truncated: bool = False
    parent_author: str | None = None
    quoted: bool = False  # it is no row of a file, and is known only from a repost that quotes it
    sheet: str | None = None  # given where a workbook has several
    written: str | None = None  # the text as the file has it, where cleaning changed it


class Unreadable(Struct, frozen=True, omit_defaults=True):
    """A row that gave no document. `reason` says how to mend it."""

    file: str
    row: int
    reason: str
    sheet: str | None = None

    def __str__(self) -> str:
        sheet = f", sheet {self.sheet!r}" if self.sheet else ""
        return f"{self.file}{sheet}, row {self.row}: {self.reason}"


class Intake(NamedTuple):
    """Every row of some input that is not blank."""

    documents: list[Document]
    unreadable: list[Unreadable]


class Span(Struct, frozen=True, omit_defaults=True):
    """A stretch of text. Events have a class (`kind`); events and actions have a status."""

    start: int
    end: int
    element: Element
    kind: str | None = field(default=None, name="class")
    status: Status | None = None


class Tagging(Struct, frozen=True):
    """What is marked in a text. `causes` holds (cause, effect) indexes into `spans`."""

    relevant: bool
    spans: tuple[Span, ...] = ()
    causes: tuple[tuple[int, int], ...] = ()
    emotion: Emotion | None = None


class Period(Struct, frozen=True):
    """When something happened, in Beijing time. A day ends at 23:59:59; a clock time is an instant."""

    start: datetime
    end: datetime
    basis: Literal["stated", "posted"] = "stated"


class Place(Struct, frozen=True):
    """A division of China, a specific place in one, a sea, a country, or the combined scope of several divisions.

    `code` identifies it. Points are WGS84, and `precision` says what the point is the centre of.
    """

    name: str
    code: str
    precision: Precision
    province: str | None = None
    city: str | None = None
    county: str | None = None
    country: str | None = None
    lon: float | None = None
    lat: float | None = None


class Measure(Struct, frozen=True, omit_defaults=True):
    """A figure in its property's base unit. A range runs from `low` to `value`.

    `partial` marks a figure that is not the running total: newly added (新增), or one part of it (其中).
    """

    property: str
    value: float
    unit: str
    bound: Bound
    low: float | None = None
    partial: bool = False


class Storm(Struct, frozen=True):
    """A cyclone as one text names it. `year` is given only where the text states it."""

    name: str
    spans: tuple[int, ...]
    year: int | None
    recalled: bool  # brought up from the past or for comparison, and not the text's subject
    certain: bool  # the text itself calls it a cyclone
    aliases: tuple[str, ...] = ()  # its number (22号) and Latin name, where the text gives them beside its name


class Mention(Struct, frozen=True, kw_only=True):
    """One event span at one place, grounded."""

    span: int
    kind: str = field(name="class")
    status: Status
    time: Period | None = None
    place: Place | None = None
    measures: tuple[Measure, ...] = ()
    as_of: datetime | None = None
    relative_time: bool = False  # its time hangs on the posting day, as 昨天 does
    place_stated: bool = False  # its place was not merely carried over from another sentence
    level: str | None = None
    organization: str | None = None
    spot: str | None = None
    place_candidates: tuple[str, ...] = ()  # the codes that its place's name may mean, where the text leaves it open
    storm: str | None = None
    storm_stated: bool = False  # its own sentence names the storm
    topic: bool = False  # it is no evidence: a hashtag that only names a topic, a memory, a habit
    corrected: tuple[str, ...] = ()  # what a user has set: class, place, time, status or figure


class CycloneState(Struct, frozen=True, kw_only=True):
    """What a cyclone did or was at one time. `span` is where the text says so."""

    span: int
    storm: str | None
    status: Status
    time: Period | None
    relative_time: bool = False
    action: str | None = None
    grade: str | None = None
    agency: str | None = None
    place: Place | None = None
    point: tuple[float, float] | None = None
    measures: tuple[Measure, ...] = ()


class Reading(Tagging, frozen=True):
    """All that one text says. `storms` has its subject first, and `home` is the place that it is about."""

    mentions: tuple[Mention, ...] = ()
    storms: tuple[Storm, ...] = ()
    states: tuple[CycloneState, ...] = ()
    places: tuple[Place, ...] = ()
    home: Place | None = None

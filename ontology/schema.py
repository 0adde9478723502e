"""The ontology as plain data: the classes, wordings, properties and links that govern the pipeline."""

from dataclasses import dataclass, field
from typing import Literal

EventElement = Literal["hazard", "impact", "response"]
Relation = Literal["INDUCES", "PROMPTS"]

# The only classes that the code knows by name: the roots, and what the two kinds of disaster start from.
EVENT = "Event"
EVENT_ROOTS: dict[str, EventElement] = {"Hazard": "hazard", "Impact": "impact", "Response": "response"}
ASSET = "Asset"
CYCLONE_ACTION = "CycloneAction"
CYCLONE_GRADE = "CycloneGrade"
CYCLONE = "Typhoon"
RAIN = "Rainstorm"
LANDFALL = "landfall"


@dataclass(frozen=True)
class Property:
    """Something measured of an event. Its wordings tell it from the class's others in the same unit."""

    name: str
    unit: str
    label_zh: str
    label_en: str
    wordings: tuple[str, ...]
    cumulative: bool  # a running total, such as a toll, rather than a reading, such as a depth
    default: bool = True  # it takes a figure in its unit that has no wording beside it


@dataclass(frozen=True)
class EventClass:
    """A hazard, impact or response. Properties and links include the inherited ones."""

    name: str
    element: EventElement
    ancestors: tuple[str, ...]  # nearest first, ending with EVENT
    label_zh: str
    label_en: str
    wordings: tuple[str, ...]  # none for a class that only groups others
    properties: tuple[Property, ...]  # in each unit, the default comes first
    phase: Literal["before", "during", "after"] | None  # of a response
    may_cause: frozenset[str]  # what a sentence may say that it induces or prompts
    typically_causes: frozenset[str]  # the part of those that may be inferred with no such sentence
    hidden_wordings: frozenset[str] = frozenset()  # the wordings too common to be an event without the tagger's word
    added_wordings: frozenset[str] = frozenset()  # those that the tagger never learnt for this class
    own: bool = False  # the user's, and no kind of anything that the tagger knows

    @property
    def is_new(self) -> bool:
        """Whether a text can name it, and only by wordings that the tagger never learnt for it."""
        return bool(self.wordings) and self.added_wordings.issuperset(self.wordings)


@dataclass(frozen=True)
class Schema:
    classes: dict[str, EventClass]
    asset_endings: dict[str, str]  # how a named asset's name ends (大桥) -> its class
    actions: dict[str, str]  # a wording of what a cyclone does (登陆) -> the action's name (landfall)
    grades: dict[str, str]  # a wording of a cyclone's grade (超强台风) -> the grade's name
    fingerprint: str  # changes when anything else here does
    successors: dict[str, str] = field(default_factory=dict)  # for the shipped classes that are gone

    @property
    def tagger_classes(self) -> dict[str, EventElement]:
        """The classes that a text can name, with their elements."""
        return {name: kind.element for name, kind in sorted(self.classes.items()) if kind.wordings}

    def successor(self, name: str) -> str | None:
        """The class itself, what it was renamed to, or its nearest surviving ancestor. None if it was never known."""
        return name if name in self.classes else self.successors.get(name)

    def is_a(self, name: str, ancestor: str) -> bool:
        return name == ancestor or ancestor in self.classes[name].ancestors

    def relation(self, cause: str, effect: str) -> Relation | None:
        """The link that the ontology allows from one class to another, if any."""
        if effect not in self.classes[cause].may_cause:
            return None
        return "PROMPTS" if self.classes[effect].element == "response" else "INDUCES"

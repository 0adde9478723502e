"""One step of a derivation: the sources cast ballots into groups, and each group is decided on its own."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

from kg.polls.votes import Votes

if TYPE_CHECKING:
    from kg.case import Case

Subject = TypeVar("Subject")
Group = TypeVar("Group", bound=Hashable)
Cast = TypeVar("Cast", bound=Hashable)
Answer = TypeVar("Answer")


class Poll(ABC, Generic[Subject, Group, Cast, Answer]):
    """A group is decided again when its votes change, and a source is read again when an answer to it changes.

    So an answer should hold only what the source needs: with a count in it, each new text would wake all the others.
    """

    @abstractmethod
    def ballots(self, case: "Case") -> Iterable[tuple[Subject, Group, Cast]]:
        """Each with the thing in the case that it is about. They depend on the case and the knowledge alone."""

    @abstractmethod
    def decide(self, group: Group, votes: Votes[Cast]) -> Mapping[Cast, Answer]:
        """A group that has lost its last vote is decided too."""

    def inform(self, case: "Case", answers: list[tuple[Subject, Answer | None]]) -> None:
        """Note in a case what was decided, for the later polls."""

"""A post from one city that quotes the province's toll, without saying whose it is, goes to the province."""

from collections.abc import Iterator

from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from kg.case import Case, Told
from kg.nesting import lies_in
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes


class Toll(Ballot, frozen=True):
    disaster: str
    kind: str
    property: str
    value: float


class Placing(Ballot, frozen=True):
    place: str
    stated: bool


class Tolls(Poll[Told, Toll, Placing, str]):
    def ballots(self, case: Case) -> Iterator[tuple[Told, Toll, Placing]]:
        for told in case.told:
            if (mention := told.mention).measures and mention.place and told.happened:
                borrowed = () if mention.corrected else mention.measures[:1]
                for measure in mention.measures if mention.place_stated else borrowed:
                    toll = Toll(told.disaster, mention.kind, measure.property, measure.value)
                    yield told, toll, Placing(mention.place.code, mention.place_stated)

    def decide(self, group: Toll, votes: Votes[Placing]) -> dict[Placing, str]:
        owners = [placing.place for placing in votes if placing.stated]
        wider = {p: [owner for owner in owners if lies_in(p.place, owner)] for p in votes if not p.stated}
        return {placing: places[0] for placing, places in wider.items() if places and placing.place not in places}

    def inform(self, case: Case, answers: list[tuple[Told, str | None]]) -> None:
        for told, code in answers:
            if code:
                told.mention = replace(told.mention, place=gazetteer().place(code))

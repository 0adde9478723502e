"""All that the graph depends on beside the records, and what a change in it makes stale."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import apsw

from kg.corrections.records import Correction, Merge, Rename, Split
from kg.disasters.best_tracks import Track
from kg.disasters.substance import is_wet
from kg.keys import content_id
from kg.masking import mask
from kg.opinion.choices import OpinionKnowledge
from kg.photos.refining import Sightings
from kg.places.atlas import Atlas
from kg.polls.memo import Memo
from ontology.schema import Schema


class Knowledge(NamedTuple):
    schema: Schema
    masked: bool = True
    atlas: Atlas = Atlas()
    sightings: Sightings = MappingProxyType({})
    tracks: Sequence[Track] = ()
    opinion: OpinionKnowledge = OpinionKnowledge()
    corrections: tuple[Correction, ...] = ()

    @property
    def mask(self) -> Callable[[str], str]:
        return mask if self.masked else str


class Stale(NamedTuple):
    """Tracks, phases, the ontology's links and most corrections are not here: every derivation applies them anew."""

    everything: bool
    classes: set[str]  # whose events must be written again
    documents: list[str]  # whose sources must be read again


def stale(knowledge: Knowledge, db: apsw.Connection) -> Stale:
    """What the knowledge has changed since the last call."""
    schema, opinion = knowledge.schema, knowledge.opinion
    regroupings = [c.action for c in knowledge.corrections if isinstance(c.action, Rename | Merge | Split)]
    shares = bool(regroupings), [action.place for action in regroupings if isinstance(action, Split) and action.place]
    assets = sorted(schema.asset_endings.items())
    general = knowledge.masked, knowledge.atlas.fingerprint, opinion.accounts, assets, shares
    kinds = schema.classes.items()
    # What a source's ballots read of its own classes. A class comes or goes only with a change in the readings.
    traits = {name: (kind.ancestors, kind.properties, kind.own, is_wet(name, schema)) for name, kind in kinds}
    common = Memo(db, "traits", dict[str, str])
    everything = not (common.before.keys() & {"", *traits}).isdisjoint(common.save(_digests(traits | {"": general})))
    wordings = {name: (kind.label_zh, kind.wordings) for name, kind in kinds}
    classes = Memo(db, "wordings", dict[str, str]).save(_digests(wordings))
    # A language model's events are grounded as their source is read, so no stored reading shows the ontology's effect.
    given = (knowledge.sightings, opinion.keywords, opinion.events, dict.fromkeys(opinion.events, schema.fingerprint))
    added = {key: [each.get(key) for each in given] for key in set[str]().union(*given)}
    return Stale(everything, set(classes), Memo(db, "added", dict[str, str]).save(_digests(added)))


def _digests(values: Mapping[str, object]) -> dict[str, str]:
    return {key: content_id(value) for key, value in values.items()}

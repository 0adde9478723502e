"""Read what a workspace knows beside its texts."""

from kg.corrections.keeping import stored_corrections
from kg.disasters.best_tracks import TRACK, decode_tracks
from kg.knowledge import Knowledge
from kg.ontology.adopted import adopted
from kg.opinion.choices import stored_opinion
from kg.photos.refining import PHOTO, stored_sightings
from kg.places.kept import stored_atlas
from kg.workspace.record_file import RecordFile


def stored_knowledge(records: RecordFile) -> Knowledge:
    return Knowledge(
        adopted(records).schema,
        masked=records.setting("masked") != 0,
        atlas=stored_atlas(records),
        sightings=stored_sightings(records.attached(PHOTO)),
        tracks=decode_tracks(records.attached(TRACK).values()),
        opinion=stored_opinion(records),
        corrections=stored_corrections(records),
    )

"""Where things happened: a gazetteer, and the reading of a document's places against it."""

from extraction.grounding.places.divisions import Gazetteer, gazetteer
from extraction.grounding.places.own import OwnPlaces
from extraction.grounding.places.scenes import NO_OWN_PLACES, Located, Scene, Site, locate

__all__ = ["NO_OWN_PLACES", "Gazetteer", "Located", "OwnPlaces", "Scene", "Site", "gazetteer", "locate"]

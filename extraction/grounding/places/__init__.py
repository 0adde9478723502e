"""Where things happened: a gazetteer, and the reading of a document's places against it."""

from extraction.grounding.places.divisions import Gazetteer, gazetteer
from extraction.grounding.places.scenes import Located, Scene, locate

__all__ = ["Gazetteer", "Located", "Scene", "gazetteer", "locate"]

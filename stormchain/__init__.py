"""StormChain turns Chinese posts and news about typhoons and floods into a knowledge graph of disaster chains."""

from kg.photos.street_views import StreetViews
from kg.stores.rows import Rows
from kg.views.chain import Chain
from kg.views.disasters import DisasterRow
from kg.workspace.summary import Summary
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

__all__ = ["Chain", "DisasterRow", "Rows", "StormChainError", "StreetViews", "Summary", "Workspace"]

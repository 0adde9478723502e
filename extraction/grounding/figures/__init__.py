"""How much: the figures of each event, in base units, and the level of a warning or an activation."""

from extraction.grounding.figures.binding import measure_events
from extraction.grounding.figures.levels import level_at, level_of

__all__ = ["level_at", "level_of", "measure_events"]

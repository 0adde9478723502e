"""When each event happened: find the time phrases, put them on the calendar, and tie them to the events."""

from extraction.grounding.times.binding import Dating, date_events
from extraction.grounding.times.timeline import PRESENT

__all__ = ["PRESENT", "Dating", "date_events"]

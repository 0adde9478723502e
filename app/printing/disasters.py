"""The table of disasters."""

from app.printing.terminal import print_table, say
from app.wording import dates
from kg.views.disasters import DisasterRow


def print_disasters(disasters: list[DisasterRow], *, most: int | None) -> None:
    if not disasters:
        say("No disasters yet.")
        return
    rows = [
        (d.id, d.kind, dates(d.start_time, d.end_time), d.documents, d.events, d.brought_by) for d in disasters[:most]
    ]
    print_table(("Disaster", "Kind", "Dates", "Texts", "Events", "Brought by"), rows)
    if len(rows) < len(disasters):
        say(f"… and {len(disasters) - len(rows)} more with few texts: see --all", style="dim")

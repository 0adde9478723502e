"""The user's files of places."""

from typing import TYPE_CHECKING

from app.printing.terminal import printable, say

if TYPE_CHECKING:
    from kg.places.managing import PlaceFile


def print_place_files(files: "list[PlaceFile]") -> None:
    for file in files:
        say(f"{printable(file.path)}: {file.places:,} places, of which the texts name {file.matched:,}.")
    if not files:
        say("This workspace has no places of your own. Add some with `stormchain build --places FILE`.")

"""What `stormchain view` tells the script that Streamlit runs."""

import os

import msgspec
from msgspec import Struct

VARIABLE = "STORMCHAIN_VIEWER"


class Settings(Struct, frozen=True):
    """`example` is shown until `workspace` has a graph. Data is only ever added to `workspace`."""

    workspace: str
    example: str
    allow_changes: bool
    tiles: str | None = None


def settings() -> Settings:
    return msgspec.json.decode(os.environ[VARIABLE], type=Settings)

"""Read a file that should be small, such as an ontology or a best track, and refuse a large one quickly."""

from pathlib import Path

from ontology.errors import StormChainError

MOST_BYTES = 20_000_000


def read_small(source: Path | bytes, what: str, *, if_large: str) -> bytes:
    """The messages speak of `what`, and leave it to the caller to name the file."""
    if isinstance(source, Path):
        try:
            with source.open("rb") as file:
                source = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise StormChainError(f"cannot read the {what} ({error.strerror}). Check the path.") from error
    if len(source) > MOST_BYTES:
        raise StormChainError(f"the {what} may have {MOST_BYTES // 10**6} MB at most. {if_large}")
    return source

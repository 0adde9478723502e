"""Hashes of the installed code and data, which tell whether a cached result still holds."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path


def fingerprint_of(files: Iterable[Path]) -> str:
    # Another process may be writing bytecode, under a name that is about to go.
    written = (path for path in sorted(files) if path.parent.name != "__pycache__")
    return sha256(b"".join(map(Path.read_bytes, written))).hexdigest()[:16]


@cache
def grounding_code() -> str:
    """Changes with any code or data that a reading depends on."""
    package = Path(__file__).parent
    return fingerprint_of([*package.glob("*.py"), *package.glob("grounding/**/*.*")])

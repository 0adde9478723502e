"""The optional libraries that photos need."""

from collections.abc import Iterator
from contextlib import contextmanager

from ontology.errors import StormChainError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        cure = f'In the checkout, run: pip install ".[{extra}]"'
        raise StormChainError(f"This needs {error.name or 'a library'}, of the {extra} extra. {cure}") from error

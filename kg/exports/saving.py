"""Put files in place whole, and only over earlier exports that nobody has changed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory

from ontology.errors import StormChainError

Writer = Callable[[Path], None]


def save(writers: Mapping[Path, Writer], *, ledger: Path, force: bool) -> None:
    """The files share a folder. `ledger` lists the digest of each file that has been exported."""
    folder = next(iter(writers)).parent
    with _plain_errors(folder):
        exported = ledger.read_text().split() if ledger.exists() else []
        for path in filter(Path.exists, writers):
            if not path.is_file():
                raise StormChainError(f"{path} is not a file, so it cannot be replaced. Give another path.")
            if not force and _digest(path) not in exported:
                raise StormChainError(
                    f"{path} exists, and is not an untouched export of this workspace. Give another path, or --force."
                )
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".stormchain-", dir=folder) as drafts:
            for path, write in writers.items():
                write(Path(drafts, path.name))
            digests = {_digest(Path(drafts, path.name)) for path in writers}.difference(exported)
            with suppress(OSError), ledger.open("a") as file:  # a read-only workspace can still be exported
                file.writelines(f"{digest}\n" for digest in sorted(digests))
            for path in writers:
                Path(drafts, path.name).replace(path)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


@contextmanager
def _plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StormChainError(
            f"Cannot export to {folder}: {error.strerror}. Check the folder, and close any program that has its files."
        ) from error

"""What a derivation keeps for the next, beside its votes."""

from typing import Generic, TypeVar

import apsw
import msgspec

_Value = TypeVar("_Value")


class Memo(Generic[_Value]):
    """Change `now`, and save it. `before` stays as the last derivation left it."""

    def __init__(self, db: apsw.Connection, name: str, kind: type[dict[str, _Value]]) -> None:
        self._db, self._name = db, name
        db.execute("CREATE TABLE IF NOT EXISTS cached_memos (name TEXT PRIMARY KEY, content BLOB)")
        content = db.execute("SELECT content FROM cached_memos WHERE name = ?", (name,)).get
        self.before = msgspec.msgpack.decode(content, type=kind) if content else {}
        self.now = self.before.copy()

    def set(self, key: str, value: _Value | None) -> None:
        if value is None:
            self.now.pop(key, None)
        else:
            self.now[key] = value

    def save(self, now: dict[str, _Value] | None = None) -> list[str]:
        """Returns the keys that are new, gone or different."""
        self.now, before = self.now if now is None else now, self.before
        changed = [key for key, value in self.now.items() if (old := before.get(key)) is not value and old != value]
        if changed := changed + [key for key in before if key not in self.now]:
            self._db.execute("REPLACE INTO cached_memos VALUES (?, ?)", (self._name, msgspec.msgpack.encode(self.now)))
        return changed

"""Ids come from content, so the same records always give the same graph."""

from hashlib import blake2b

import msgspec


def content_id(*content: object) -> str:
    return blake2b(msgspec.json.encode(content), digest_size=8).hexdigest()

"""Decoders for the columns of the `documents` table."""

import msgspec

from extraction.records import Document, Reading, Tagging

as_document = msgspec.msgpack.Decoder(Document).decode
as_tagging = msgspec.msgpack.Decoder(Tagging).decode
as_reading = msgspec.msgpack.Decoder(Reading).decode

"""Turn a file's bytes into text, a block at a time."""

import codecs
import re

from extraction.reading import limits
from ontology.errors import StormChainError

_ENCODINGS = ["utf_8", "gb18030"]
_SAMPLE = 1 << 14
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:.*[\x00-\x2f])?")  # in neither encoding is such a byte part of a character
# In UTF-16, every other byte of a Latin word or a line end is zero.
_WIDE_WORD, _WIDE_LINE_END = re.compile(rb"(?:[ -~]\0){3}[ -~]"), re.compile(rb"\n\0|\0\n")


class Decoder:
    """The first stretch that is not ASCII settles the encoding."""

    def __init__(self, source: str) -> None:
        self._source, self._encoding, self._undecoded = source, "", b""
        self._opening = True
        self.row = 1  # on which the text so far ends

    def decode(self, block: bytes, *, last: bool = False, cut: bool = False) -> str:
        """After the `last` block nothing is held back, unless the file is `cut` there, perhaps inside a character."""
        data = self._undecoded + block
        if not self._encoding and (odd := _NOT_ASCII.search(data)):
            sample = data if last and not cut else next(_WHOLE_CHARACTERS.finditer(data))[0]
            if len(sample) - odd.start() < _SAMPLE and len(data) < limits.LINE_BYTES and not last:
                self._undecoded = data
                return ""
            self._encoding = self._encoding_of(data, sample)
        decoder = codecs.getincrementaldecoder(self._encoding or "ascii")()
        try:
            text = decoder.decode(data, final=last and not cut)
        except UnicodeDecodeError as error:
            row = self.row + data[: error.start].decode(self._encoding, "replace").count("\n")
            raise StormChainError(
                f"{self._source}, row {row}: not {self._encoding.upper().replace('_', '-')} text, as the rows above "
                "it are. Mend it, or save the file again as UTF-8."
            ) from error
        self._undecoded, self.row = decoder.getstate()[0], self.row + text.count("\n")
        opening, self._opening = self._opening, self._opening and not text
        return text.removeprefix("\ufeff") if opening else text

    @property
    def is_inside_a_character(self) -> bool:
        return bool(self._undecoded)

    def _encoding_of(self, data: bytes, sample: bytes) -> str:
        if self._opening and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf_16_le" if data.startswith(codecs.BOM_UTF16_LE) else "utf_16_be"
        from charset_normalizer import from_bytes

        # The library's scores are not used: they turn away posts full of symbols, and take short UTF-8 for GB18030.
        matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"))
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)
        if self._opening and (
            _WIDE_WORD.search(data, 0, _SAMPLE) or (encoding != "utf_8" and _WIDE_LINE_END.search(data))
        ):
            raise StormChainError(f"{self._source}: UTF-16 text with no byte-order mark. Save it again as UTF-8.")
        if not encoding:
            raise StormChainError(
                f"{self._source}: not UTF-8 or GB18030 text, nor UTF-16 with a byte-order mark. Save it again as UTF-8."
            )
        return encoding

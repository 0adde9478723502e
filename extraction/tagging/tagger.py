"""Run a trained model on ONNX Runtime: relevance, spans and causes for texts of any length."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import msgspec
import onnxruntime
from msgspec.structs import replace

from extraction.folding import fold
from extraction.records import Span, Tagging
from extraction.sentences import pieces
from extraction.tagging.decoding import Decoder, Scores
from extraction.tagging.scheme import PIECE_LIMIT, Card
from ontology.errors import StormChainError

SHIPPED = Path(__file__).parent.parent / "models" / "tagger.onnx"

_CHUNK_CHARACTERS = 30_000

# The offset and scores of each piece of a text. An irrelevant text has none.
Scored = list[tuple[int, Scores]]


class Tagger:
    def __init__(self, model: Path | None = None) -> None:
        model = model or SHIPPED
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts run side by side instead, which scales better
        try:
            weights = model.read_bytes()
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            card = msgspec.json.decode(self._session.get_modelmeta().custom_metadata_map["card"], type=Card)
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise StormChainError(f"{model} is not a model: give an .onnx file from `stormchain train`") from error
        self.fingerprint = sha256(weights).hexdigest()[:16]
        self._scheme = card.scheme
        self._decoder = Decoder(card.scheme, card.transitions)

    def tag(self, texts: Iterable[str]) -> Iterator[Tagging]:
        """Tag each text, in order. The network runs a chunk ahead, while the caller works on the results."""
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            running: list[Future[Scored]] = []
            for chunk in _chunks(texts):
                running, earlier = [pool.submit(self._score, text) for text in chunk], running
                yield from self._decode([future.result() for future in earlier])
            yield from self._decode([future.result() for future in running])
        finally:
            pool.shutdown(cancel_futures=True)

    def _score(self, text: str) -> Scored:
        # One piece a call: padding and shared int8 scales would make a text's tags depend on its neighbours.
        folded, scored, relevant = fold(text), [], False
        for start, end in pieces(folded, PIECE_LIMIT) if folded.strip() else []:
            characters, whole = self._session.run(None, {"ids": self._scheme.encode(folded[start:end])[None]})
            scored.append((start, characters[0, 1:-1]))
            relevant |= whole[0, 0] > 0
        return scored if relevant else []

    def _decode(self, texts: list[Scored]) -> Iterator[Tagging]:
        taggings = iter(self._decoder.decode([scores for text in texts for _, scores in text]))
        for text in texts:
            spans: list[Span] = []
            causes: list[tuple[int, int]] = []
            for (start, _), piece in zip(text, taggings, strict=False):
                causes += [(a + len(spans), b + len(spans)) for a, b in piece.causes]
                spans += [replace(span, start=span.start + start, end=span.end + start) for span in piece.spans]
            yield Tagging(bool(text), tuple(spans), tuple(causes))


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for text in texts:
        chunk.append(text)
        size += len(text) + 1
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk

"""Run a trained model on ONNX Runtime: relevance, spans, causes and emotion for texts of any length."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import onnxruntime
from msgspec.structs import replace

from extraction.cores import cores
from extraction.folding import fold
from extraction.records import Emotion, Span, Tagging
from extraction.sentences import pieces
from extraction.tagging.decoding import Decoder, Scores
from extraction.tagging.emotion_inputs import emotion_inputs
from extraction.tagging.scheme import EMOTION_INPUTS, EMOTIONS, PIECE_LIMIT, Card
from ontology.errors import StormChainError

SHIPPED = Path(__file__).parent.parent / "models" / "tagger.onnx"

_CHUNK_CHARACTERS = 30_000
_REMEMBERED = 10_000
_SMALL_BYTES = 30_000_000
_CPU, _GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
_SLOWER_FUSED = ["SkipLayerNormFusion"]  # its kernel takes a tenth more of the whole time than the two that it replaces


class Post(NamedTuple):
    """All that the model reads of a document. `parent` is the text that it reposts or comments on."""

    text: str
    parent: str | None = None


class _Scored(NamedTuple):
    relevant: bool
    pieces: list[tuple[int, Scores]]  # the offset and scores of each
    emotion: Emotion | None


class Tagger:
    def __init__(self, model: Path | None = None) -> None:
        model, self._threads = model or SHIPPED, cores()
        try:
            self._load(model.read_bytes())
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise StormChainError(f"{model} is not a model: give an .onnx file from `stormchain train`") from error

    def __getstate__(self) -> bytes:
        return self._weights

    def __setstate__(self, weights: bytes) -> None:
        self._threads = 1  # a copy runs in a worker, which has one core
        self._load(weights)

    def _load(self, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts run side by side instead, which scales better
        self._session = onnxruntime.InferenceSession(weights, options, [_CPU], disabled_optimizers=_SLOWER_FUSED)
        card = msgspec.json.decode(self._session.get_modelmeta().custom_metadata_map["card"], type=Card)
        # CUDA lacks the int8 kernels, and copying to the processor and back at each layer is slower than no GPU.
        if not card.int8 and _GPU in onnxruntime.get_available_providers():
            self._session.set_providers([_GPU, _CPU])
        self._weights, self.fingerprint = weights, sha256(weights).hexdigest()[:16]
        self.is_small = len(weights) < _SMALL_BYTES
        self.card, self._scheme = card, card.scheme
        self._decoder = Decoder(card.scheme, card.transitions)
        # Emoticons and parents come again and again.
        self._whole = lru_cache(_REMEMBERED)(lambda folded: self.run(folded)[1])

    def tag(self, posts: Iterable[str | Post]) -> Iterator[Tagging]:
        """Tag each text, in order. The network runs a chunk ahead, while the caller works on the results.

        An irrelevant text gets its spans too, since an edit of the ontology may give it a subject.
        """
        pool = ThreadPoolExecutor(self._threads)
        spread = pool.map if self._threads > 1 else map
        try:
            running: tuple[list[Post], Iterable[_Scored]] = ([], [])
            for chunk in _chunks(Post(post) if isinstance(post, str) else post for post in posts):
                running, earlier = (chunk, spread(self._score, dict.fromkeys(chunk))), running
                yield from self._in_order(*earlier)
            yield from self._in_order(*running)
        finally:
            pool.shutdown(cancel_futures=True)

    def _in_order(self, posts: list[Post], distinct: Iterable[_Scored]) -> list[Tagging]:
        taggings = dict(zip(dict.fromkeys(posts), self._decode(list(distinct)), strict=True))
        return [taggings[post] for post in posts]

    def run(self, folded: str) -> tuple[Scores, Scores]:
        """The bare network's scores, for each character of one piece and for the whole of it."""
        # One piece a call: padding and shared int8 scales would make a text's tags depend on its neighbours.
        characters, whole = self._session.run(None, {"ids": self._scheme.encode(folded)[None]})
        return characters[0, 1:-1], whole[0]

    def _score(self, post: Post) -> _Scored:
        folded, scored, wholes = fold(post.text), [], {}
        for start, end in pieces(folded, PIECE_LIMIT) if folded.strip() else []:
            characters, wholes[folded[start:end]] = self.run(folded[start:end])
            scored.append((start, characters))
        inputs = emotion_inputs(*post)
        relevant = any(whole[0] > 0 for whole in wholes.values())
        needed = inputs if self._scheme.emotions else [inputs.parent] if post.parent else []
        wholes |= {text: self._whole(text) for text in needed if text and text not in wholes}
        # A comment on a flood is about that flood, whatever its own words.
        relevant |= bool(post.parent and inputs.parent and wholes[inputs.parent][0] > 0)
        if not self._scheme.emotions:
            return _Scored(relevant, scored, None)
        felt = [wholes[text][1:].reshape(EMOTION_INPUTS, -1)[role] for role, text in enumerate(inputs) if text]
        return _Scored(relevant and bool(scored), scored, EMOTIONS[np.sum(felt, 0).argmax()] if scored else "neutral")

    def _decode(self, texts: list[_Scored]) -> Iterator[Tagging]:
        taggings = iter(self._decoder.decode([scores for text in texts for _, scores in text.pieces]))
        for text in texts:
            spans: list[Span] = []
            causes: list[tuple[int, int]] = []
            for (start, _), piece in zip(text.pieces, taggings, strict=False):
                causes += [(a + len(spans), b + len(spans)) for a, b in piece.causes]
                spans += [replace(span, start=span.start + start, end=span.end + start) for span in piece.spans]
            yield Tagging(text.relevant, tuple(spans), tuple(causes), text.emotion)


@cache
def shipped_tagger() -> Tagger:
    """Loaded once, for a process that builds again and again."""
    return Tagger()


def _chunks(posts: Iterable[Post]) -> Iterator[list[Post]]:
    chunk: list[Post] = []
    size = 0
    for post in posts:
        chunk.append(post)
        size += len(post.text) + 1
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk

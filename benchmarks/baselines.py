"""What the product's speed is set against, in characters a second on every core. They need the `train` extra."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.cores import cores
from extraction.folding import fold
from extraction.reading import read
from extraction.sentences import pieces
from extraction.tagging.scheme import PIECE_LIMIT
from extraction.tagging.tagger import Tagger

BATCH, LENGTH, BATCHES = 16, 64, 12
_BARE_CHARACTERS = 250_000


def papers_model(file: str) -> dict[str, float]:
    """BERT-base + BiLSTM + CRF decoding in full precision in PyTorch, and that network alone in int8 ONNX."""
    import torch

    from extraction.training.export import export
    from extraction.training.teacher import pretrained
    from ontology.owl import load_schema

    torch.set_num_threads(cores())
    network = pretrained("google-bert/bert-base-chinese", dict(load_schema().tagger_classes)).eval()
    text = "".join(islice(cycle("".join(_texts(file))), (BATCHES + 1) * BATCH * LENGTH))
    seconds = []
    with torch.inference_mode():
        for batch in torch.from_numpy(network.scheme.encode(text)[1:-1]).reshape(-1, BATCH, LENGTH):
            began = time.perf_counter()
            network.crf.decode(network(batch)[0][..., network.scheme.columns[0]])
            seconds.append(time.perf_counter() - began)
    with TemporaryDirectory() as folder:
        int8 = Tagger(export(network, Path(folder, "paper.onnx")))
    return {
        "pytorch": BATCH * LENGTH / statistics.median(seconds[1:]),  # the first batch warms up
        "onnx": _inference(int8, [text[start : start + LENGTH] for start in range(0, len(text), LENGTH)]),
    }


def shipped_model(file: str) -> float:
    """The shipped network alone, on the pieces that a build would give it."""
    cut, characters = [], 0
    for text in _texts(file):
        cut += [text[start:end] for start, end in pieces(text, PIECE_LIMIT)]
        if (characters := characters + len(text)) > _BARE_CHARACTERS:
            break
    return _inference(Tagger(), cut)


def _inference(tagger: Tagger, cut: list[str]) -> float:
    def run(piece: str) -> None:
        tagger.run(piece)

    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(run, cut[:BATCH]))
        began = time.perf_counter()
        list(pool.map(run, cut))
        return sum(map(len, cut)) / (time.perf_counter() - began)


def _texts(file: str) -> list[str]:
    return [fold(document.text) for document in read(Path(file)).documents]

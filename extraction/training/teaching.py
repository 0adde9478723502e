"""Have the teacher read texts, to make the examples that the student learns from."""

import random
from collections.abc import Iterable, Iterator, Sequence

import torch
from msgspec.structs import replace
from torch import Tensor
from tqdm import tqdm

from extraction.folding import fold
from extraction.sentences import pieces, sentences
from extraction.tagging.decoding import Decoder
from extraction.tagging.scheme import PIECE_LIMIT
from extraction.training.examples import Example, by_length, padded_ids
from extraction.training.fitting import DEVICE
from extraction.training.network import Network, padding_mask

_BATCH_CHARACTERS = 2000
_LEAST_NEW = 0.3
_ALONE_EVERY = 8
_LONGEST_JUDGED = 100


def fresh_pieces(texts: Iterable[str], known: Iterable[str]) -> Iterator[str]:
    """Pieces that are not mostly repeats, and now and then a sentence alone, as a title or short post would be."""
    seen = {text[start:end].strip() for text in known for start, end in sentences(text)}
    for text in map(fold, texts):
        for start, end in pieces(text, PIECE_LIMIT):
            piece = text[start:end]
            new = [sentence for a, b in sentences(piece) if (sentence := piece[a:b].strip()) not in seen]
            if sum(map(len, new)) > _LEAST_NEW * len(piece):
                yield piece
                for sentence in new:
                    seen.add(sentence)
                    if len(seen) % _ALONE_EVERY == 0 and 0 < 2 * len(sentence) < len(piece):
                        yield sentence


def teach(teacher: Network, examples: Sequence[Example]) -> list[Example]:
    """Every example with the teacher's states and verdict; a relevant piece without spans takes its tags as well."""
    decoder = Decoder(teacher.scheme, teacher.crf.transitions.tolist())
    taught = []
    for batch, states, characters, verdicts in _read(teacher, examples):
        scores = [rows[1 : len(e.text) + 1] for e, rows in zip(batch, characters.cpu().numpy(), strict=True)]
        for example, tagging, own, verdict in zip(batch, decoder.decode(scores), states, verdicts, strict=True):
            if not example.tagging and (verdict[0] > 0 if example.relevant is None else example.relevant):
                example = replace(example, tagging=tagging, guessed=True)
            taught.append(replace(example, states=own[: len(example.text) + 2].half().cpu(), verdict=tuple(verdict)))
    return taught


def judge(teacher: Network, examples: Sequence[Example]) -> list[Example]:
    """The examples with another teacher's verdicts, given only where they teach most: on short, unlabelled texts."""
    asked = {e.text: e for e in examples if e.relevant is None and not e.emotion and len(e.text) <= _LONGEST_JUDGED}
    verdicts = {
        example.text: tuple(verdict)
        for batch, _, _, scores in _read(teacher, list(asked.values()))
        for example, verdict in zip(batch, scores, strict=True)
    }
    return [replace(example, verdict=verdicts.get(example.text, ())) for example in examples]


@torch.no_grad()
def _read(
    teacher: Network, examples: Sequence[Example]
) -> Iterator[tuple[list[Example], Tensor, Tensor, list[list[float]]]]:
    """Each batch with its states, its characters' scores and its texts'."""
    teacher.to(DEVICE).eval()
    for batch in tqdm(by_length(examples, _BATCH_CHARACTERS, random.Random(0)), "Teacher reading", mininterval=5):
        ids = padded_ids((example.text for example in batch), teacher.scheme).to(DEVICE)
        states = teacher.states(ids, padding_mask(ids))
        characters, whole = teacher.heads(states, padding_mask(ids))
        yield batch, states, characters, whole.tolist()

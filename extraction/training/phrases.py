"""Train the small model's second opinion on emotions, which reads only runs of three characters.

A small encoder that must also tag has little room left for feeling. This costs it a twentieth more time.
"""

import random
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor
from tqdm import tqdm

from extraction.tagging.scheme import EMOTIONS, SPACE, UNKNOWN, Scheme
from extraction.training.examples import IGNORED, Example, by_length, draw, padded_ids
from extraction.training.fitting import pace
from extraction.training.losses import emotion_scores, soft_choice
from extraction.training.network import Network, Phrases, padding_mask
from extraction.training.student import principal_components

_EPOCHS = 6
_BATCH_CHARACTERS = 3000
_HIDDEN_SHARE = 0.08


def train_phrases(teacher: Network, scheme: Scheme, examples: Sequence[Example]) -> Phrases:
    torch.manual_seed(0)
    phrases = Phrases(scheme)
    rows = [*range(SPACE + 1), *teacher.scheme.encode(scheme.characters)[1:-1].tolist()]
    table = principal_components(teacher.bert.embeddings.word_embeddings.weight[rows], phrases.characters.embedding_dim)
    phrases.characters.weight.data[:, : table.shape[1]] = table / table.std() / 2
    optimizer = torch.optim.AdamW(phrases.parameters(), weight_decay=0.05, fused=True)
    for epoch in tqdm(range(_EPOCHS), "Phrases", unit="epoch"):
        rng = random.Random(epoch)
        batches = by_length(draw(examples, _draws, rng), _BATCH_CHARACTERS, rng)
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = 4e-3 * pace((epoch + (step + 0.5) / len(batches)) / _EPOCHS)
            torch.autograd.backward(_loss(phrases, batch, scheme))
            optimizer.step()
            optimizer.zero_grad()
    return phrases.eval()


def _draws(example: Example) -> float:
    if example.emotion == "neutral":
        return min(1, 60 / (len(example.text) + 1))
    return bool(example.emotion or example.verdict)


def _loss(phrases: Phrases, batch: list[Example], scheme: Scheme) -> Tensor:
    ids = padded_ids((example.text for example in batch), scheme)
    scores = phrases(ids.masked_fill(torch.rand(ids.shape) < _HIDDEN_SHARE, UNKNOWN), padding_mask(ids))
    labels = torch.tensor([EMOTIONS.index(e.emotion) if e.emotion else IGNORED for e in batch])
    loss = F.cross_entropy(scores, labels, reduction="sum", label_smoothing=0.05)
    if verdicts := {n: example.verdict for n, example in enumerate(batch) if example.verdict}:
        loss = loss + soft_choice(scores[list(verdicts)], emotion_scores(torch.tensor([*verdicts.values()]))[:, 0])
    return loss / len(batch)

"""The BERT-BiLSTM-CRF. The teacher and the shipped student differ only in the size of their BERT."""

import torch
from torch import Tensor, nn
from torchcrf import CRF
from transformers import BertModel

from extraction.tagging.scheme import (
    EMOTIONS,
    LINK_SIZE,
    PAD,
    PIECE_LIMIT,
    SPECIAL_TOKENS,
    TAG_COUNT,
    TEXT_SCORES,
    Scheme,
)

STATE_SIZE = 256
_PHRASES_WEIGHT = 2
_VOTES_WEIGHT = 0.6
_LEANING = 1  # towards relevance: a report that is dropped costs more than a stray text that is kept


class Phrases(nn.Module):
    """Scores for the emotions, from each run of three characters."""

    def __init__(self, scheme: Scheme, width: int = 128, runs: int = 192) -> None:
        super().__init__()
        self.characters = nn.Embedding(len(SPECIAL_TOKENS) + len(scheme.characters), width)
        self.runs = nn.Linear(3 * width, runs)
        self.head = nn.Linear(2 * runs, len(EMOTIONS))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        vectors = self.characters(ids) if mask is None else self.characters(ids) * mask[..., None]
        edge = torch.zeros_like(vectors[:, :1])
        before, after = torch.cat([edge, vectors[:, :-1]], 1), torch.cat([vectors[:, 1:], edge], 1)
        runs = self.runs(torch.cat([before, vectors, after], -1)).relu()
        scores: Tensor = self.head(nn.functional.dropout(_summary(runs, mask), 0.3, self.training))
        return scores


class Votes(nn.Module):
    """Scores for each character's tag and the text's relevance, summed over nearby runs of up to 3 characters."""

    hashing: Tensor

    def __init__(self, rows: int = 131_071) -> None:
        super().__init__()
        self.table = nn.Embedding(rows, TAG_COUNT + 1, sparse=True)
        nn.init.zeros_(self.table.weight)
        runs = [range(start, start + size) for size in (1, 2, 3) for start in range(6 - size)]
        factors = [[pow(48_271, 5 * n + at + 1, rows) * (at in run) for n, run in enumerate(runs)] for at in range(5)]
        self.register_buffer("hashing", torch.tensor(factors), persistent=False)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        edge = torch.zeros_like(ids[:, :2])
        padded = torch.cat([edge, ids, edge], 1)
        hashes = sum(padded[:, None, at : at - 4 or None] * factors[:, None] for at, factors in enumerate(self.hashing))
        runs = self.table(hashes % self.table.num_embeddings)
        if self.training:
            runs = runs * nn.functional.dropout(torch.ones_like(runs[..., :1]), 0.25)
        scores, shown = runs.sum(1), torch.ones_like(ids) if mask is None else mask
        relevance = (scores[..., -1] * shown).sum(1, keepdim=True) / shown.sum(1, keepdim=True).float().sqrt()
        return scores[..., :-1], relevance / len(self.hashing[0])


class Network(nn.Module):
    """The CRF finds the eight elements; further heads read class, status, causes, relevance and emotion."""

    cosines: Tensor
    sines: Tensor

    def __init__(self, bert: BertModel, scheme: Scheme) -> None:
        super().__init__()
        self.scheme = scheme
        self.bert = bert
        self.lstm = nn.LSTM(bert.config.hidden_size, STATE_SIZE // 2, batch_first=True, bidirectional=True)
        self.character_head = nn.Linear(STATE_SIZE, scheme.columns[-1].stop)
        self.text_head = nn.Linear(2 * STATE_SIZE, TEXT_SCORES)
        self.crf = CRF(TAG_COUNT, batch_first=True)
        # These two are trained apart, and heard only in the exported model.
        self.phrases: Phrases | None = None
        self.votes: Votes | None = None
        rates = 10_000 ** -torch.linspace(0, 1, LINK_SIZE // 2)
        angles = torch.outer(torch.arange(PIECE_LIMIT + 2), rates)
        self.register_buffer("cosines", angles.cos().repeat(1, 4), persistent=False)
        self.register_buffer("sines", torch.cat([-angles.sin(), angles.sin()] * 2, -1), persistent=False)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The scores of each character and of the whole text, for texts without padding."""
        characters, text = self.heads(self.states(ids))
        if self.phrases:
            end = 1 + len(EMOTIONS)
            text = torch.cat([text[:, :1], text[:, 1:end] + _PHRASES_WEIGHT * self.phrases(ids), text[:, end:]], -1)
        if self.votes:
            tags, relevance = self.votes(ids)
            characters = torch.cat(
                [characters[..., :TAG_COUNT] + _VOTES_WEIGHT * tags, characters[..., TAG_COUNT:]], -1
            )
            text = torch.cat([text[:, :1] + relevance + _LEANING, text[:, 1:]], -1)
        return characters, text

    def states(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=mask is not None and has_bfloat16(ids.device)):
            hidden = self.bert(input_ids=ids, attention_mask=mask).last_hidden_state
        hidden = hidden.float() if mask is None else hidden.float() * mask[..., None]
        states: Tensor = self.lstm(hidden)[0]
        return states

    def heads(self, states: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        *_, cause, _ = self.scheme.columns
        scores = self.character_head(states)
        links = self._rotate(scores[..., cause.start :])
        return torch.cat([scores[..., : cause.start], links], -1), self.text_head(_summary(states, mask))

    def _rotate(self, vectors: Tensor) -> Tensor:
        """Rotary positions, so that a dot product of two vectors knows how far apart they stand."""
        cause_x, cause_y, effect_x, effect_y = torch.split(vectors, LINK_SIZE // 2, -1)
        length, swapped = vectors.shape[1], torch.cat([cause_y, cause_x, effect_y, effect_x], -1)
        return vectors * self.cosines[:length] + swapped * self.sines[:length]


def _summary(vectors: Tensor, mask: Tensor | None) -> Tensor:
    """Each text's mean and greatest, of vectors that are never under -1."""
    if mask is None:
        return torch.cat([vectors.mean(1), vectors.amax(1)], -1)
    shown = mask[..., None]
    return torch.cat([(vectors * shown).sum(1) / shown.sum(1), vectors.masked_fill(~shown, -1).amax(1)], -1)


def has_bfloat16(device: torch.device) -> bool:
    """Half precision is three times as fast where the hardware has it, and far slower where not."""
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()


def padding_mask(ids: Tensor) -> Tensor:
    return ids != PAD

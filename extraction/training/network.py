"""The BERT-BiLSTM-CRF. The teacher and the shipped student differ only in the size of their BERT."""

import torch
from torch import Tensor, nn
from torchcrf import CRF
from transformers import BertModel

from extraction.tagging.scheme import LINK_SIZE, PAD, PIECE_LIMIT, TAG_COUNT, TEXT_SCORES, Scheme

STATE_SIZE = 256


class Network(nn.Module):
    """The CRF finds the eight elements; further heads read class, status, causes, relevance and emotion."""

    angles: Tensor

    def __init__(self, bert: BertModel, scheme: Scheme) -> None:
        super().__init__()
        self.scheme = scheme
        self.bert = bert
        self.lstm = nn.LSTM(bert.config.hidden_size, STATE_SIZE // 2, batch_first=True, bidirectional=True)
        self.character_head = nn.Linear(STATE_SIZE, scheme.columns[-1].stop)
        self.text_head = nn.Linear(2 * STATE_SIZE, TEXT_SCORES)
        self.crf = CRF(TAG_COUNT, batch_first=True)
        rates = 10_000 ** -torch.linspace(0, 1, LINK_SIZE // 2)
        self.register_buffer("angles", torch.outer(torch.arange(PIECE_LIMIT + 2), rates), persistent=False)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The scores of each character and of the whole text, for texts without padding."""
        return self.heads(self.states(ids))

    def states(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=mask is not None and has_bfloat16(ids.device)):
            hidden = self.bert(input_ids=ids, attention_mask=mask).last_hidden_state
        hidden = hidden.float() if mask is None else hidden.float() * mask[..., None]
        states: Tensor = self.lstm(hidden)[0]
        return states

    def heads(self, states: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        *_, cause, effect = self.scheme.columns
        scores = self.character_head(states)
        links = [self._rotate(scores[..., columns]) for columns in (cause, effect)]
        if mask is None:
            summary = [states.mean(1), states.amax(1)]
        else:
            shown = mask[..., None]
            summary = [(states * shown).sum(1) / shown.sum(1), states.masked_fill(~shown, -1).amax(1)]
        return torch.cat([scores[..., : cause.start], *links], -1), self.text_head(torch.cat(summary, -1))

    def _rotate(self, vectors: Tensor) -> Tensor:
        """Rotary positions, so that a dot product of two vectors knows how far apart they stand."""
        angles = self.angles[: vectors.shape[1]]
        x, y = vectors[..., : LINK_SIZE // 2], vectors[..., LINK_SIZE // 2 :]
        return torch.cat([x * angles.cos() - y * angles.sin(), x * angles.sin() + y * angles.cos()], -1)


def has_bfloat16(device: torch.device) -> bool:
    """Half precision is three times as fast where the hardware has it, and far slower where not."""
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()


def padding_mask(ids: Tensor) -> Tensor:
    return ids != PAD

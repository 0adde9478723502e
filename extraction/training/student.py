"""Distil the teacher into the small model that ships."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from transformers import BertConfig, BertModel

from extraction.tagging.scheme import PIECE_LIMIT
from extraction.training.examples import Example, by_length, draw
from extraction.training.fitting import fit
from extraction.training.network import Network
from extraction.training.swapping import Swapper, blotted

_LAYERS, _WIDTH = 3, 192
_BATCH_CHARACTERS = 2500
_STATE_WEIGHT = 4
_LATER_PACE = 0.4


def train_student(
    student: Network,
    teacher: Network,
    examples: Sequence[Example],
    swapper: Swapper,
    *,
    fresh: bool,
    epochs: int,
    checkpoint: Path,
) -> None:
    """`examples` carry the teacher's states.

    A student that is not `fresh` takes smaller steps, and its states are free to hold what it learns anew.
    """
    scale, state_weight, draws = (1, _STATE_WEIGHT, _draws) if fresh else (_LATER_PACE, 0, _later_draws)

    def batches(rng: random.Random) -> list[list[Example]]:
        drawn = [blotted(swapper.swap(example, rng), rng) for example in draw(examples, draws, rng)]
        return by_length(drawn, _BATCH_CHARACTERS, rng)

    # Muon trains a small network's matrices from scratch in far fewer steps than Adam does.
    matrices = [p for part in (student.bert.encoder, student.lstm) for p in part.parameters() if p.ndim == 2]
    others = [p for p in student.parameters() if not any(p is matrix for matrix in matrices)]

    optimizers = [
        torch.optim.Muon(matrices, lr=3e-3 * scale, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=1e-3 * scale, fused=True),
    ]
    fit(student, optimizers, batches, epochs=epochs, checkpoint=checkpoint, teacher=teacher, state_weight=state_weight)


def meet_halfway(student: Network, start: Network) -> None:
    """The mean of two networks' weights keeps what the first knew and most of what the second learnt."""
    for own, earlier in zip(student.cpu().parameters(), start.cpu().parameters(), strict=True):
        own.data.lerp_(earlier.data, 0.5)


def _draws(example: Example) -> float:
    """How often an example is seen in an epoch. Impacts and responses are the hardest to learn."""
    if example.tagging and not example.guessed:
        return 1.5
    hard = any(span.element in ("impact", "response", "action") for span in example.spans)
    felt = example.emotion not in (None, "neutral") or example.relevant is False
    return 1 if hard or felt else min(1, 40 / (len(example.text) + 1))


def _later_draws(example: Example) -> float:
    """In further training, the model's own tags are only a reminder, and short texts teach emotion for least time."""
    if example.tagging and not example.guessed:
        return 1
    if not (example.verdict or example.emotion or example.relevant is not None):
        return 0.1
    plain = example.emotion == "neutral" and example.relevant is not False
    return min(1, (40 if plain else 100) / (len(example.text) + 1))


def shrunk(teacher: Network) -> Network:
    """A small network that starts from the teacher's embeddings, compressed, and from its heads."""
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=teacher.bert.config.vocab_size,
        hidden_size=_WIDTH,
        num_hidden_layers=_LAYERS,
        num_attention_heads=4,
        intermediate_size=3 * _WIDTH,
        max_position_embeddings=PIECE_LIMIT + 2,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    student = Network(BertModel(config, add_pooling_layer=False), teacher.scheme)
    student.bert.set_attn_implementation("eager")  # quicker than the fused kernel, at this size on a CPU
    for head in ("character_head", "text_head", "crf"):
        student.get_submodule(head).load_state_dict(teacher.get_submodule(head).state_dict())
    ours, theirs = student.bert.embeddings, teacher.bert.embeddings
    ours.word_embeddings.weight.data = _compressed(theirs.word_embeddings.weight)
    ours.position_embeddings.weight.data = _compressed(theirs.position_embeddings.weight[: PIECE_LIMIT + 2])
    return student


def principal_components(table: Tensor, count: int) -> Tensor:
    centred = (table - table.mean(0)).detach().cpu()
    components: Tensor = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:count].T
    return components


def _compressed(table: Tensor) -> Tensor:
    """The table's principal components, mixed at random so that every column has a like scale."""
    components = principal_components(table, _WIDTH)
    return 2 * components @ torch.nn.init.orthogonal_(torch.empty(_WIDTH, _WIDTH))[: components.shape[1]]

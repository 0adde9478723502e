"""The training loop, which saves after each epoch and carries on from there if it is run again."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from extraction.tagging.scheme import EMOTIONS
from extraction.training.examples import Example, Targets, padded_ids
from extraction.training.losses import emotion_scores, imitation_loss, label_loss, verdict_loss
from extraction.training.network import Network, padding_mask

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_WARM_UP = 0.06


def fit(
    network: Network,
    optimizers: Sequence[torch.optim.Optimizer],
    batches: Callable[[random.Random], list[list[Example]]],
    *,
    epochs: int,
    checkpoint: Path,
    teacher: Network | None = None,
    state_weight: float = 0,
) -> None:
    """Train in place. `batches` draws one epoch; `teacher` reads the states that examples carry.

    `state_weight` says how much the network must match those states themselves.
    """
    network.to(DEVICE).train()
    parts: list[Network | torch.optim.Optimizer] = [network, *optimizers]
    peaks = [group["lr"] for optimizer in optimizers for group in optimizer.param_groups]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, map_location=DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for epoch in range(done, epochs):
        torch.manual_seed(epoch)
        drawn = batches(random.Random(epoch))
        bar = tqdm(drawn, f"Epoch {epoch + 1} of {epochs}", unit="batch", mininterval=5)
        total = 0.0
        for step, batch in enumerate(bar, 1):
            progress = (epoch + (step - 0.5) / len(drawn)) / epochs
            for group, peak in zip((g for o in optimizers for g in o.param_groups), peaks, strict=True):
                group["lr"] = peak * pace(progress)
            loss = _loss(network, batch, teacher, state_weight)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            total += loss.item()
            bar.set_postfix(loss=total / step, refresh=False)
        save([epoch + 1, *(part.state_dict() for part in parts)], checkpoint)
    network.eval()


def pace(progress: float) -> float:
    """The share of the learning rate to use: it rises quickly, then falls to nothing."""
    return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def save(state: object, checkpoint: Path) -> None:
    """Write a checkpoint whole or not at all."""
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(checkpoint)


def _loss(network: Network, batch: list[Example], teacher: Network | None, state_weight: float) -> Tensor:
    ids = padded_ids((example.text for example in batch), network.scheme).to(DEVICE)
    mask, targets = padding_mask(ids), Targets.of(batch, network.scheme, DEVICE)
    states = network.states(ids, mask)
    scores = network.heads(states, mask)
    loss = label_loss(network, scores, _context(network, batch), targets, mask)
    if teacher and (shown := {n: e.states for n, e in enumerate(batch) if e.states is not None}):
        wanted = torch.nn.utils.rnn.pad_sequence([*shown.values()], batch_first=True).to(DEVICE).float()
        part = list(shown), slice(wanted.shape[1])
        targets = Targets.of([batch[n] for n in shown], network.scheme, DEVICE)
        with torch.no_grad():
            taught, _ = teacher.heads(wanted, mask[part])
        loss = loss / 2 + imitation_loss(network, scores[0][part], taught, targets, mask[part])
        loss = loss + state_weight * (states[part] - wanted)[mask[part]].square().mean(-1).sum()
    if verdicts := {n: example.verdict for n, example in enumerate(batch) if example.verdict}:
        loss = loss + verdict_loss(scores[1][list(verdicts)], torch.tensor([*verdicts.values()], device=DEVICE))
    return loss / mask.sum()


def _context(network: Network, batch: list[Example]) -> Tensor:
    """What emoticons and parents add to the emotions' scores. Only the head learns from them, which is far cheaper."""
    scores = torch.zeros(len(batch), len(EMOTIONS), device=DEVICE)
    for role in (1, 2):  # apart, since emoticons are short and need little padding
        if given := {n: text for n, example in enumerate(batch) if (text := example.context[role - 1])}:
            ids = padded_ids(given.values(), network.scheme).to(DEVICE)
            with torch.no_grad():
                states = network.states(ids, padding_mask(ids))
            scores[list(given)] += emotion_scores(network.heads(states, padding_mask(ids))[1])[:, role]
    return scores

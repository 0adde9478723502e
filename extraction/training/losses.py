"""How far a network is from the labels, and from its teacher. Both are sums over a batch."""

import torch.nn.functional as F
from torch import Tensor

from extraction.tagging.scheme import LINK_PRIOR
from extraction.training.examples import Targets
from extraction.training.network import Network

Scores = tuple[Tensor, Tensor]

_RELEVANCE_WEIGHT = 4
_LINK_WEIGHT = 2
_TEMPERATURE = 2


def label_loss(network: Network, scores: Scores, targets: Targets, mask: Tensor) -> Tensor:
    characters, text = scores
    tag, kind, status, _, _ = network.scheme.columns
    loss = _RELEVANCE_WEIGHT * _binary(text[:, 0], targets.relevant.float())
    # An irrelevant text is left unlabelled, which does not mean that it names no time or place.
    if (rows := targets.relevant).any():
        emissions, tags, shown = characters[rows][..., tag], targets.tags[rows], mask[rows]
        loss = loss - network.crf(emissions, tags, shown) + _choice(emissions[shown], tags[shown]) / 2
    spans = targets.means @ characters
    loss = loss + _choice(spans[..., kind], targets.kinds) + _choice(spans[..., status], targets.statuses)
    return loss + _LINK_WEIGHT * _binary(_links(network, spans, targets), targets.linked[targets.linkable])


def imitation_loss(network: Network, scores: Scores, taught: Scores, targets: Targets, mask: Tensor) -> Tensor:
    """The teacher's doubts say more than its verdicts: match its whole distributions."""
    tag, kind, status, _, _ = network.scheme.columns
    ours, theirs = targets.means @ scores[0], targets.means @ taught[0]
    classed, judged = targets.kinds >= 0, targets.statuses >= 0
    choices = [
        (scores[0][mask][:, tag], taught[0][mask][:, tag]),
        (ours[classed][:, kind], theirs[classed][:, kind]),
        (ours[judged][:, status], theirs[judged][:, status]),
    ]
    t = _TEMPERATURE
    loss = _RELEVANCE_WEIGHT * _binary(scores[1] / t, (taught[1] / t).sigmoid())
    loss = loss + _LINK_WEIGHT * _binary(
        _links(network, ours, targets) / t, (_links(network, theirs, targets) / t).sigmoid()
    )
    for logits, wanted in choices:
        loss = loss + F.cross_entropy(logits / t, (wanted / t).softmax(-1), reduction="sum")
    return t * loss


def _links(network: Network, spans: Tensor, targets: Targets) -> Tensor:
    *_, cause, effect = network.scheme.columns
    return (spans[..., cause] @ spans[..., effect].mT - LINK_PRIOR)[targets.linkable]


def _choice(logits: Tensor, wanted: Tensor) -> Tensor:
    return F.cross_entropy(logits.flatten(end_dim=-2), wanted.flatten(), reduction="sum")


def _binary(logits: Tensor, wanted: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")

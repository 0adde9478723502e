"""How far a network is from the labels, and from its teacher. Both are sums over a batch."""

import torch.nn.functional as F
from torch import Tensor

from extraction.tagging.scheme import EMOTION_INPUTS, LINK_PRIOR
from extraction.training.examples import IGNORED, Targets
from extraction.training.network import Network

Scores = tuple[Tensor, Tensor]

_RELEVANCE_WEIGHT = 4
_EMOTION_WEIGHT = 5
_LINK_WEIGHT = 2
_TEMPERATURE = 2


def emotion_scores(text: Tensor) -> Tensor:
    """Texts × inputs × emotions."""
    return text[:, 1:].reshape(len(text), EMOTION_INPUTS, -1)


def label_loss(network: Network, scores: Scores, context: Tensor, targets: Targets, mask: Tensor) -> Tensor:
    """`context` is what each text's emoticons and parent add to its emotions' scores."""
    characters, text = scores
    tag, kind, status, _, _ = network.scheme.columns
    judged = targets.relevant != IGNORED
    loss = _RELEVANCE_WEIGHT * _binary(text[judged, 0], targets.relevant[judged].float())
    loss = loss + _EMOTION_WEIGHT * _choice(emotion_scores(text)[:, 0] + context, targets.emotions)
    if (rows := targets.tagged).any():
        emissions, tags, shown = characters[rows][..., tag], targets.tags[rows], mask[rows]
        loss = loss - network.crf(emissions, tags, shown) + _choice(emissions[shown], tags[shown]) / 2
    spans = targets.means @ characters
    loss = loss + _choice(spans[..., kind], targets.kinds) + _choice(spans[..., status], targets.statuses)
    return loss + _LINK_WEIGHT * _binary(_links(network, spans, targets), targets.linked[targets.linkable])


def imitation_loss(network: Network, characters: Tensor, taught: Tensor, targets: Targets, mask: Tensor) -> Tensor:
    """The teacher's doubts say more than its choices: match its whole distributions."""
    tag, kind, status, _, _ = network.scheme.columns
    ours, theirs = targets.means @ characters, targets.means @ taught
    classed, judged = targets.kinds >= 0, targets.statuses >= 0
    return (
        soft_choice(characters[mask][:, tag], taught[mask][:, tag])
        + soft_choice(ours[classed][:, kind], theirs[classed][:, kind])
        + soft_choice(ours[judged][:, status], theirs[judged][:, status])
        + _LINK_WEIGHT * _soft_binary(_links(network, ours, targets), _links(network, theirs, targets))
    )


def verdict_loss(text: Tensor, taught: Tensor) -> Tensor:
    """The same for relevance and emotion."""
    relevance = _soft_binary(text[:, 0], taught[:, 0])
    emotion = soft_choice(emotion_scores(text)[:, 0], emotion_scores(taught)[:, 0])
    return _RELEVANCE_WEIGHT * relevance + _EMOTION_WEIGHT * emotion


def soft_choice(logits: Tensor, taught: Tensor) -> Tensor:
    return _TEMPERATURE * F.cross_entropy(logits / _TEMPERATURE, (taught / _TEMPERATURE).softmax(-1), reduction="sum")


def _soft_binary(logits: Tensor, taught: Tensor) -> Tensor:
    return _TEMPERATURE * _binary(logits / _TEMPERATURE, (taught / _TEMPERATURE).sigmoid())


def _links(network: Network, spans: Tensor, targets: Targets) -> Tensor:
    *_, cause, effect = network.scheme.columns
    return (spans[..., cause] @ spans[..., effect].mT - LINK_PRIOR)[targets.linkable]


def _choice(logits: Tensor, wanted: Tensor) -> Tensor:
    return F.cross_entropy(logits.flatten(end_dim=-2), wanted.flatten(), reduction="sum")


def _binary(logits: Tensor, wanted: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")

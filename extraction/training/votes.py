"""Train the small model's second opinion on tags and relevance: a plain CRF over the short runs round each character.

Alone it is much the worse tagger. But it errs elsewhere than the network does, and it costs next to no time.
"""

import random
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor
from torchcrf import CRF
from tqdm import tqdm

from extraction.training.examples import IGNORED, Example, Targets, by_length, padded_ids
from extraction.training.network import Network, Votes, padding_mask
from extraction.training.swapping import Swapper

_EPOCHS = 4
_BATCH_CHARACTERS = 5000
_PACE, _LATER_PACE = 0.5, 0.2
_RELEVANT_WEIGHT, _IRRELEVANT_WEIGHT = 40, 80


def train_votes(student: Network, examples: Sequence[Example], swapper: Swapper) -> Votes:
    """Only labels teach it: from a network's tags it would learn the same mistakes."""
    torch.manual_seed(0)
    votes, crf = (student.votes or Votes()).cpu().train(), student.crf.cpu()
    optimizer = torch.optim.Adagrad(
        votes.parameters(), _LATER_PACE if student.votes else _PACE, initial_accumulator_value=1
    )
    tagged = [example for example in examples if example.tagging and not example.guessed]
    judged = [Example(e.text, relevant=e.relevant) for e in examples if e.relevant is not None]
    for epoch in tqdm(range(_EPOCHS), "Votes", unit="epoch"):
        rng = random.Random(epoch)
        for lessons in ([swapper.swap(Example(e.text, e.tagging), rng) for e in tagged], judged):
            for batch in by_length(lessons, _BATCH_CHARACTERS, rng):
                ids = padded_ids((example.text for example in batch), student.scheme)
                loss = _loss(votes, crf, ids, Targets.of(batch, student.scheme, ids.device))
                torch.autograd.backward(loss, inputs=[*votes.parameters()])
                # Unless it is told whether to check them, torch warns about Adagrad's own sparse tensors.
                with torch.sparse.check_sparse_tensor_invariants(enable=False):  # type: ignore[no-untyped-call]
                    optimizer.step()
                optimizer.zero_grad()
    return votes.eval()


def _loss(votes: Votes, crf: CRF, ids: Tensor, targets: Targets) -> Tensor:
    tags, relevance = votes(ids, mask := padding_mask(ids))
    if (targets.relevant == IGNORED).all():
        likelihood: Tensor = crf(tags, targets.tags, mask)
        return -likelihood
    weights = torch.where(targets.relevant == 1, _RELEVANT_WEIGHT, _IRRELEVANT_WEIGHT)
    return F.binary_cross_entropy_with_logits(relevance[:, 0], targets.relevant.float(), weights, reduction="sum")

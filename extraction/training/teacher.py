"""Fine-tune the paper's full-size model on labelled texts."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoTokenizer, BertModel

from extraction.records import Element
from extraction.tagging.scheme import SPECIAL_TOKENS, Scheme
from extraction.training.examples import Example, by_length, draw
from extraction.training.fitting import fit
from extraction.training.network import Network

_BATCH_CHARACTERS = 1000


def train_teacher(
    examples: Sequence[Example], classes: dict[str, Element], *, base: str, epochs: int, checkpoint: Path
) -> Network:
    torch.manual_seed(0)
    network = pretrained(base, classes, emotions=any(example.emotion for example in examples))
    # The lowest layers know the language rather than the task; leaving them alone saves a quarter of the time or more.
    layers, share = network.bert.encoder.layer, 3 if any(example.spans for example in examples) else 2
    for frozen in (network.bert.embeddings, *layers[: len(layers) // share]):
        frozen.requires_grad_(False)
    heads = [network.lstm, network.character_head, network.text_head]
    groups = [
        {"params": [p for p in network.bert.parameters() if p.requires_grad], "lr": 8e-5},
        {"params": [p for head in heads for p in head.parameters()], "lr": 2e-3},
        {"params": network.crf.parameters(), "lr": 2e-2},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    fit(
        network,
        [optimizer],
        lambda rng: by_length(draw(examples, _draws, rng), _BATCH_CHARACTERS, rng),
        epochs=epochs,
        checkpoint=checkpoint,
    )
    return network


def _draws(example: Example) -> float:
    """How often an example is seen in an epoch. A long, neutral, relevant text without spans teaches least."""
    if example.tagging:
        return 1
    plain = example.emotion in (None, "neutral") and example.relevant is not False
    return min(1, (20 if plain else 80) / (len(example.text) + 1))


def pretrained(base: str, classes: dict[str, Element], *, emotions: bool = False) -> Network:
    """A network on a published BERT, whose vocabulary is cut down to single characters."""
    vocabulary = AutoTokenizer.from_pretrained(base).get_vocab()
    characters = "".join(sorted(token for token in vocabulary if len(token) == 1 and not token.isspace()))
    # BERT never saw a space, so one of its spare tokens stands for it.
    rows = [vocabulary.get(token, 1) for token in (*SPECIAL_TOKENS, *characters)]
    bert = BertModel.from_pretrained(base, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
    table = bert.embeddings.word_embeddings
    table.weight, table.num_embeddings = torch.nn.Parameter(table.weight[rows].detach()), len(rows)
    bert.config.vocab_size = len(rows)
    return Network(bert, Scheme(characters, classes, emotions))

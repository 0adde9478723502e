"""Read an exported model back into a network, so that it can be trained further."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from transformers import BertConfig, BertModel

from extraction.tagging.tagger import Tagger
from extraction.training.fusing import PROJECTIONS
from extraction.training.network import Network, Phrases, Votes
from ontology.errors import StormChainError

_GATES = [0, 2, 3, 1]  # where ONNX keeps torch's input, forget, cell and output gates


def load(path: Path) -> Network:
    card, weights = Tagger(path).card, dict(_weights(onnx.load(path).graph))
    if not card.int8:
        raise StormChainError(f"{path} is for tagging on a GPU. Train from the int8 file that was written with it.")
    vocabulary, width = weights["bert.embeddings.word_embeddings.weight"].shape
    config = BertConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        num_hidden_layers=sum(name.endswith("query.weight") for name in weights),
        num_attention_heads=card.attention_heads,
        intermediate_size=len(weights["bert.encoder.layer.0.intermediate.dense.weight"]),
        max_position_embeddings=len(weights["bert.embeddings.position_embeddings.weight"]),
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    network = Network(BertModel(config, add_pooling_layer=False), card.scheme)
    network.phrases = Phrases(card.scheme) if "phrases.head.weight" in weights else None
    network.votes = Votes() if "votes.table.weight" in weights else None
    network.bert.set_attn_implementation("eager")
    weights["crf.transitions"] = np.array(card.transitions)
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            # The export leaves out what decoding does not use, and shares one copy among equal tensors.
            saved = torch.tensor(weights[name]) if name in weights else torch.zeros_like(parameter)
            parameter[: len(saved)] = saved
    return network


def _weights(graph: onnx.GraphProto) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each tensor under torch's name for it, with its quantisation undone."""
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def exact(name: str) -> NDArray[Any]:
        scale = stored[name.replace("_quantized", "_scale")]
        zero = stored.get(name.replace("_quantized", "_zero_point"), np.zeros_like(scale))
        if scale.ndim == 2:
            scale, zero = scale[:, None], zero[:, None]
        return np.asarray((stored[name].astype(np.float32) - zero) * scale)

    yield from stored.items()
    for node in graph.node:
        module = node.name.strip("/").rpartition("/")[0].replace("/", ".")
        if node.op_type == "Identity" and node.input[0] in stored:
            yield node.output[0], stored[node.input[0]]
        elif node.op_type == "Gather" and node.input[0].endswith("weight_quantized"):
            yield f"{module}.weight", exact(node.input[0])
        elif node.op_type == "MatMulInteger":
            yield f"{module}.weight", exact(node.input[1]).T
        elif node.op_type == "Concat" and node.name.endswith("/weights"):
            yield from (
                (f"{module}.{p}.weight", exact(name).T) for p, name in zip(PROJECTIONS, node.input, strict=True)
            )
        elif node.op_type == "DynamicQuantizeLSTM":
            inward, recurrent = (exact(name).transpose(0, 2, 1) for name in node.input[1:3])
            biases = np.split(stored[node.input[3]], 2, axis=1)
            parts = {"weight_ih": inward, "weight_hh": recurrent, "bias_ih": biases[0], "bias_hh": biases[1]}
            for name, directions in parts.items():
                for suffix, gates in zip(("l0", "l0_reverse"), directions, strict=True):
                    yield f"lstm.{name}_{suffix}", np.concatenate(np.array(np.split(gates, 4))[_GATES])

"""Write a network as one ONNX file, which runs without torch."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from extraction.tagging.scheme import Card
from extraction.training.fusing import fuse
from extraction.training.network import Network


def export(network: Network, path: Path, *, int8: bool = True) -> Path:
    """int8 is the faster on a processor, and full precision on a GPU."""
    heads = network.bert.config.num_attention_heads
    network.cpu().eval()
    network.bert.set_attn_implementation("eager")
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            network,
            (torch.ones(1, 9, dtype=torch.long),),
            exact,
            input_names=["ids"],
            output_names=["characters", "text"],
            dynamic_axes={"ids": {1: "length"}, "characters": {1: "length"}},
            opset_version=20,
            dynamo=False,
        )
        if int8:
            # Seven-bit weights give the same sums on processors whose int8 products would otherwise saturate.
            quantize_dynamic(exact, small, ["MatMul", "LSTM", "Gather"], per_channel=True, reduce_range=True)
            fuse((model := onnx.load(small)).graph, attention_heads=heads)
        else:
            model = onnx.load(exact)
    card = Card(network.scheme, network.crf.transitions.tolist(), heads, int8)
    onnx.helper.set_model_props(model, {"card": msgspec.json.encode(card).decode()})
    onnx.save(model, path)
    return path

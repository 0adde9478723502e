"""Replace runs of small steps in an int8 graph by ONNX Runtime's larger kernels. The scores stay the same."""

from onnx import GraphProto, NodeProto
from onnx.helper import make_node

PROJECTIONS = ("query", "key", "value")
_FIRST_PROJECTION = "self/query/MatMul_quant"


def fuse(graph: GraphProto, *, attention_heads: int) -> None:
    named = {node.name: node for node in graph.node}
    makers = {output: node for node in graph.node for output in node.output}
    replacements: dict[str, list[NodeProto]] = {}
    for name, node in named.items():
        if name.endswith(_FIRST_PROJECTION):
            layer = name.removesuffix(_FIRST_PROJECTION)
            attended = makers[named[f"{layer}output/dense/MatMul_quant"].input[0]].input[0]
            replacements[attended] = _attention(f"{layer}self/", named, attended, attention_heads)
        elif node.op_type == "DynamicQuantizeLSTM":
            states = makers[named["/character_head/MatMul_quant"].input[0]].input[0]
            replacements[states] = _states(node, states)
    nodes = [new for node in graph.node for new in replacements.get(node.output[0], [node])]
    _keep_needed(graph, nodes)


def _attention(module: str, named: dict[str, NodeProto], output: str, heads: int) -> list[NodeProto]:
    """The three projections stay apart in the file, so that they can be read back. They are joined as it loads."""
    products = [named[f"{module}{part}/MatMul_quant"] for part in PROJECTIONS]
    joined = {
        f"{module}weights": [product.input[1] for product in products],
        f"{module}biases": [named[f"{module}{part}/Add"].input[0] for part in PROJECTIONS],
        f"{module}scales": [_scale(product.input[1]) for product in products],
    }
    weights, biases, scales = joined
    hidden, _, zero, _ = products[0].input
    inputs = [hidden, weights, biases, _scale(hidden), scales, "", zero]
    return [
        *(make_node("Concat", parts, [name], name, axis=-1) for name, parts in joined.items()),
        make_node("QAttention", inputs, [output], f"{module}attention", domain="com.microsoft", num_heads=heads),
    ]


def _states(lstm: NodeProto, output: str) -> list[NodeProto]:
    """With one text, two transpositions move nothing, yet they would put the pooling after them on a slow path."""
    width = 2 * next(attribute.i for attribute in lstm.attribute if attribute.name == "hidden_size")
    return [
        make_node("Constant", [], [shape := f"{output}_shape"], shape, value_ints=[1, -1, width]),
        make_node("Reshape", [lstm.output[0], shape], [output], f"{output}_reshape"),
    ]


def _scale(quantized: str) -> str:
    return quantized.removesuffix("_quantized") + "_scale"


def _keep_needed(graph: GraphProto, nodes: list[NodeProto]) -> None:
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if not needed.isdisjoint(node.output):
            kept.append(node)
            needed.update(node.input)
    tensors = [tensor for tensor in graph.initializer if tensor.name in needed]
    for field in ("node", "initializer", "value_info"):
        graph.ClearField(field)
    graph.node.extend(reversed(kept))
    graph.initializer.extend(tensors)

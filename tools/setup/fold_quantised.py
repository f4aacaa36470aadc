"""Turn a block-quantised ONNX network into the float network it stands for.

OpenCV 4.6 cannot read block-wise DequantizeLinear, and OpenVINO cannot compile SFace with it.
Every such node has constant inputs, so it folds into a constant, together with the Reshape that
follows it. Only the test set-up uses this; the product reads the published float files.

usage: fold_quantised.py IN.onnx OUT.onnx
"""

import sys

import numpy as np
import onnx
from onnx import numpy_helper

FLOAT_OPSET = 13


def dequantise(node: onnx.NodeProto, constants: dict[str, np.ndarray]) -> np.ndarray:
    values, scales, zeros = (constants[name].astype(np.float32) for name in node.input)
    attributes = {attribute.name: attribute.i for attribute in node.attribute}
    axis = attributes["axis"]
    block_of = np.arange(values.shape[axis]) // attributes["block_size"]
    return np.asarray((values - zeros.take(block_of, axis)) * scales.take(block_of, axis))


def fold(model: onnx.ModelProto) -> None:
    graph = model.graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    kept = []
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            constants[node.output[0]] = dequantise(node, constants)
        elif node.op_type == "Reshape" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]].reshape(constants[node.input[1]])
        else:
            kept.append(node)

    used = {name for node in kept for name in node.input}
    model.graph.CopyFrom(
        onnx.helper.make_graph(
            kept,
            graph.name,
            [value for value in graph.input if value.name in used and value.name not in constants],
            list(graph.output),
            [
                numpy_helper.from_array(constants[name], name)
                for name in sorted(used & constants.keys())
            ],
        )
    )
    model.opset_import[0].version = FLOAT_OPSET


def main(source: str, target: str) -> None:
    model = onnx.load(source)
    fold(model)
    onnx.save(model, target)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""A liveness network for which a picture is a face between blue bars, and clips for it."""

import numpy as np
from harness import MODELS, PRESENTER, ffmpeg
from onnx import TensorProto, helper, numpy_helper

FILE = "minifasnet_v2.onnx"


def network():
    """Its bytes. The logit of "live" is the mean of red less that of blue, plus 30."""
    weights = np.array([[0, 0, 0], [-1, 0, 1], [0, 0, 0]], np.float32)
    graph = helper.make_graph(
        [
            helper.make_node("GlobalAveragePool", ["input"], ["means"]),
            helper.make_node("Flatten", ["means"], ["row"]),
            helper.make_node("Gemm", ["row", "weights", "bias"], ["output"], transB=1),
        ],
        "bars",
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, [1, 3, 80, 80])],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, [1, 3])],
        [
            numpy_helper.from_array(weights, "weights"),
            numpy_helper.from_array(np.array([0, 30, 0], np.float32), "bias"),
        ],
    )
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=7
    ).SerializeToString()


def use_folder(user, with_network=True):
    folder = user.home / "models"
    folder.mkdir()
    for file in MODELS.glob("face_*.onnx"):
        (folder / file.name).symlink_to(file)
    if with_network:
        (folder / FILE).write_bytes(network())
    user.env["FACETALLY_MODELS"] = str(folder)
    return folder


def clip(user, name, held_up="1", after="null", seconds=2.4):
    """The presenter, who is a picture whenever the expression `held_up` holds."""
    bars = ",".join(f"drawbox=x={x}:w=85:color=blue:t=fill:enable='{held_up}'" for x in (0, 315))
    graph = f"fps=10,crop=400:360,{bars},{after}"
    return ffmpeg(
        "-stream_loop", 9, "-i", PRESENTER, "-t", seconds, "-an", "-vf", graph, user.home / name
    )

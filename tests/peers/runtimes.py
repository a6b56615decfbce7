#!/usr/bin/env python3
"""Usage: runtimes.py NETWORK_PEER person|faces cpu|cuda MODEL_FILE

Runs one network in Reelay and in another runtime, on the same input, and prints their times and their largest
difference as JSON. On the CPU that is LiteRT or ONNX Runtime on the makers' file, with one thread. On the GPU it is
the same layers in PyTorch on cuDNN, captured in a graph. `compare people` calls it.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SIZES = {"person": (256, 144), "faces": (640, 384)}
# As in filters/core/network/network.hpp.
KINDS = "convolution depthwise transposed activation mean max_pool nearest bilinear add multiply".split()


def sample_input(network):
    """The tests' portrait, as channels, rows and columns."""
    width, height = SIZES[network]
    rgb = subprocess.check_output(["ffmpeg", "-v", "error", "-i", Path(__file__).parents[1] / "support/astronaut.ppm",
                                   "-s", f"{width}x{height}", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"])
    planes = np.frombuffer(rgb, "u1").reshape(height, width, 3).transpose(2, 0, 1).astype("f4")
    return np.ascontiguousarray(planes / 255 if network == "person" else planes[::-1])


def median_us(run, frames, finish=lambda: None):
    times = []
    for _ in range(10):
        start = time.perf_counter()
        for frame in range(frames):
            run(frame)
        finish()
        times.append((time.perf_counter() - start) / frames * 1e6)
    return statistics.median(times[1:])


def litert(file, planes):
    from ai_edge_litert.interpreter import Interpreter
    model = Interpreter(file, num_threads=1)
    model.allocate_tensors()
    model.set_tensor(model.get_input_details()[0]["index"], np.ascontiguousarray(planes.transpose(1, 2, 0)[None]))
    us = median_us(lambda _: model.invoke(), 20)
    return "LiteRT", {"1": us}, model.get_tensor(model.get_output_details()[0]["index"]).ravel()


def onnx_runtime(file, planes, names):
    import onnx
    import onnxruntime
    model = onnx.load(file)
    for dimension, length in zip(model.graph.input[0].type.tensor_type.shape.dim[1:], planes.shape):
        dimension.dim_value = length
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    del model.graph.value_info[:]
    model = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(model)).extract_model(["input"], names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    feed = {"input": planes[None]}
    us = median_us(lambda _: session.run(names, feed), 20)
    return "ONNX Runtime", {"1": us}, np.concatenate([result[0].T.ravel() for result in session.run(names, feed)])


def torch_layer(layer, layout):
    import torch
    from torch.nn import functional as f
    kind, side, stride, channels = KINDS[layer["kind"]], layer["side"], layer["stride"], layer["channels"]
    if not layer["weights"]:
        return {"activation": [lambda x: x, f.relu, f.hardswish, torch.sigmoid][layer["activation"]],
                "mean": lambda x: x.mean((2, 3), keepdim=True), "max_pool": lambda x: f.max_pool2d(x, 2),
                "add": torch.add, "multiply": torch.mul}.get(kind, lambda x: f.interpolate(x, None, 2, kind))
    weights = torch.tensor(layer["weights"], device="cuda").reshape(side, side, -1, channels)
    weights = weights.permute((2, 3, 0, 1) if kind == "transposed" else (3, 2, 0, 1)).contiguous(memory_format=layout)
    bias = torch.tensor(layer["bias"], device="cuda")
    groups = channels if kind == "depthwise" else 1
    if kind == "transposed":
        return lambda x: f.conv_transpose2d(x, weights, bias, 2)
    if layer["pads_sparingly"] and stride == 2:  # The sizes are even, so the far end has one zero more.
        return lambda x: f.conv2d(f.pad(x, [side // 2 - 1, side // 2] * 2), weights, bias, stride, 0, 1, groups)
    return lambda x: f.conv2d(x, weights, bias, stride, side // 2, 1, groups)


def pytorch(ours, planes):
    """Its best of both layouts, with and without TF32. The results are without."""
    import torch
    torch.backends.cudnn.benchmark = True
    wanted = [output["tensor"] for output in ours["outputs"]]
    needed = set(wanted)
    for tensor in range(len(ours["layers"]), 0, -1):
        needed.update(ours["layers"][tensor - 1]["inputs"] if tensor in needed else [])
    best = {}
    planar = torch.contiguous_format
    for layout, tf32 in ((torch.channels_last, True), (planar, True), (planar, False)):
        torch.backends.cudnn.allow_tf32 = tf32
        steps = [(tensor, torch_layer(layer, layout), layer["inputs"])
                 for tensor, layer in enumerate(ours["layers"], 1) if tensor in needed]
        picture = torch.tensor(planes[None], device="cuda").contiguous(memory_format=layout)

        def forward():
            tensors = {0: picture}
            for tensor, step, inputs in steps:
                tensors[tensor] = step(*(tensors[i] for i in inputs))
            return [tensors[i] for i in wanted]

        results = np.concatenate([result.cpu().numpy().ravel() for result in forward()])
        lanes = [(torch.cuda.Stream(), torch.cuda.CUDAGraph()) for _ in range(4)]
        for stream, graph in lanes:
            with torch.cuda.graph(graph, stream=stream):
                forward()
        for count in (1, 4):
            def run(frame):
                stream, graph = lanes[frame % count]
                stream.synchronize()
                torch.cuda.set_stream(stream)
                graph.replay()
            best[str(count)] = min(best.get(str(count), np.inf), median_us(run, 200, torch.cuda.synchronize))
        torch.cuda.set_stream(torch.cuda.default_stream())
    return "PyTorch on cuDNN, captured", best, results


def main(peer_program, network, processor, file):
    planes = sample_input(network)
    with tempfile.NamedTemporaryFile() as floats:
        planes.tofile(floats.name)
        ours = json.loads(subprocess.check_output([peer_program, network, *map(str, SIZES[network]), processor,
                                                   floats.name]))
    try:
        if processor == "cuda":
            name, us, results = pytorch(ours, planes)
        elif network == "person":
            name, us, results = litert(file, planes)
        else:
            name, us, results = onnx_runtime(file, planes, [output["name"] for output in ours["outputs"]])
    except ModuleNotFoundError as error:
        return {"skipped": f"Python lacks {error.name}"}
    return {"reelay": ours["us"], "kernels": ours["kernels"], "peer": name, "peer_us": us,
            "difference": float(abs(results - np.array(ours["results"], "f4")).max())}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))

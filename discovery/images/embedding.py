"""A pretrained ResNet on the CPU, for `--image-model`.

The published weights are wired into an ONNX graph here, which spares the user gigabytes of PyTorch.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageOps

from holdsup.core.errors import HoldsupError
from holdsup.core.study.table import Array
from holdsup.discovery.images.gallery import Picture

WEIGHTS = "model.safetensors"
SIDE = 224
#: ImageNet's, which the weights were trained with.
_MEAN, _SPREAD = np.array([0.485, 0.456, 0.406], "f4"), np.array([0.229, 0.224, 0.225], "f4")


class Embedder:
    def __init__(self, model: str, *, may_download: bool) -> None:
        """`model` is a timm ResNet's name on the Hugging Face hub, or a folder with its model.safetensors."""
        try:
            import onnx  # noqa: F401
            import onnxruntime
            from safetensors.numpy import load_file
        except ImportError as error:
            raise HoldsupError("--image-model needs holdsup installed with its extra, [vision]") from error
        path = _weights_file(model, may_download)
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(_Wiring(load_file(path)).resnet())
            self.width = self._run(np.zeros((1, SIDE, SIDE, 3), "f4")).shape[1]
        except Exception as error:  # Each of the three libraries has errors of its own.
            raise HoldsupError(f"{model} is not a plain ResNet, such as timm/resnet18.a1_in1k") from error
        self.recipe = f"resnet {SIDE} {hashlib.sha256(path.read_bytes()).hexdigest()}"

    def __call__(self, pictures: Sequence[Picture]) -> list[Array]:
        squares = [ImageOps.fit(picture.pixels(2 * SIDE), (SIDE, SIDE)) for picture in pictures]
        return list(self._run((np.array(squares, "f4") / 255 - _MEAN) / _SPREAD))

    def _run(self, pixels: Array) -> Array:
        pooled = self._session.run(None, {"pixels": np.ascontiguousarray(pixels.transpose(0, 3, 1, 2))})[0]
        return np.asarray(pooled.reshape(len(pixels), -1))


@dataclass(frozen=True)
class _Wiring:
    weights: Mapping[str, Array]
    nodes: list[Any] = field(default_factory=list)

    def resnet(self) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        flow = self._add("Relu", self._convolve("pixels", "conv1", "bn1", 2))
        flow = self._add("MaxPool", flow, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for layer in range(1, 5):
            blocks = {int(name.split(".")[1]) for name in self.weights if name.startswith(f"layer{layer}.")}
            for block in sorted(blocks):
                flow = self._block(flow, f"layer{layer}.{block}", 2 if layer > 1 and not block else 1)
        pooled = self._add("GlobalAveragePool", flow)
        used = sorted({name for node in self.nodes for name in node.input} & self.weights.keys())
        given, made = (
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, None)] for n in ("pixels", pooled)
        )
        constants = [numpy_helper.from_array(self.weights[name], name) for name in used]
        graph = helper.make_graph(self.nodes, "resnet", given, made, constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())

    def _block(self, entry: str, name: str, stride: int) -> str:
        """Two convolutions, or the three of a bottleneck, beside a shortcut."""
        strides = (1, stride, 1) if f"{name}.conv3.weight" in self.weights else (stride, 1)
        flow = entry
        for n, step in enumerate(strides, 1):
            flow = self._convolve(flow, f"{name}.conv{n}", f"{name}.bn{n}", step)
            flow = self._add("Relu", flow) if n < len(strides) else flow
        if f"{name}.downsample.0.weight" in self.weights:
            entry = self._convolve(entry, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self._add("Relu", self._add("Add", flow, entry))

    def _convolve(self, flow: str, kernel: str, norm: str, stride: int) -> str:
        padding = self.weights[f"{kernel}.weight"].shape[-1] // 2
        flow = self._add("Conv", flow, f"{kernel}.weight", strides=[stride] * 2, pads=[padding] * 4)
        statistics = (f"{norm}.{part}" for part in ("weight", "bias", "running_mean", "running_var"))
        return self._add("BatchNormalization", flow, *statistics)

    def _add(self, operation: str, *inputs: str, **attributes: Any) -> str:
        from onnx import helper

        output = f"step {len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))
        return output


def _weights_file(model: str, may_download: bool) -> Path:
    if Path(model).is_dir():
        if not Path(model, WEIGHTS).is_file():
            raise HoldsupError(f"the model folder {model} has no {WEIGHTS}")
        return Path(model, WEIGHTS)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, WEIGHTS, local_files_only=not may_download))
    except (OSError, ValueError) as error:
        advice = "" if may_download else f"; fetch it first with `hf download {model} {WEIGHTS}`"
        raise HoldsupError(f"cannot get the weights of the model {model}{advice}") from error

"""A small sentence model on the CPU, for `--relevance-model`."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from holdsup.audit.relevance.comparison import Embed
from holdsup.core.errors import HoldsupError

MOST_TOKENS = 128


@cache
def load_embedder(model: str, *, may_download: bool) -> Embed:
    """`model` is a name on the Hugging Face hub, or a folder with tokenizer.json and onnx/model.onnx."""
    try:
        import onnxruntime
        from tokenizers import Tokenizer
    except ImportError as error:
        raise HoldsupError("--relevance-model needs holdsup installed with its extra, [relevance]") from error
    tokenizer = Tokenizer.from_file(_file(model, "tokenizer.json", may_download))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(_file(model, "onnx/model.onnx", may_download))

    @cache
    def embed(text: str) -> NDArray[np.float32]:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, {given.name: inputs[given.name] for given in session.get_inputs()})[0][
            0
        ].mean(0)
        unit: NDArray[np.float32] = mean / np.linalg.norm(mean)
        return unit

    return embed


def _file(model: str, name: str, may_download: bool) -> str:
    if Path(model).is_dir():
        if not Path(model, name).is_file():
            raise HoldsupError(f"the model folder {model} has no {name}")
        return str(Path(model, name))
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model, name, local_files_only=not may_download)
    except (OSError, ValueError) as error:
        advice = (
            ""
            if may_download
            else f"; fetch it first with `hf download {model} tokenizer.json onnx/model.onnx`"
        )
        raise HoldsupError(f"cannot get {name} of the model {model}{advice}") from error

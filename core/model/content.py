"""What goes into a request: text, images and tools."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Schema = Mapping[str, Any]


@dataclass(frozen=True)
class Image:
    data: bytes
    media_type: str = "image/png"


Prompt = str | Sequence[str | Image]


class ToolError(Exception):
    """Raised by a tool to turn a call down. The model reads the message, and may try again."""


@dataclass(frozen=True)
class Tool:
    """`run` gets the model's arguments by keyword, once they fit `schema`."""

    name: str
    description: str
    schema: Schema
    run: Callable[..., Prompt]


def blocks(prompt: Prompt) -> list[Json]:
    return [_block(part) for part in ([prompt] if isinstance(prompt, str) else prompt)]


def _block(part: str | Image) -> Json:
    if isinstance(part, str):
        # The service turns down blank text, and half a surrogate pair cannot be sent at all.
        text = part.encode("utf-8", "replace").decode()
        return {"type": "text", "text": text if text.strip() else "(empty)"}
    data = base64.b64encode(part.data).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": data}}


def misfit(value: object, schema: Schema) -> str | None:
    """How the value departs from the schema, if it does. The service itself enforces no bounds."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(schema).iter_errors(value))
    return f"{error.json_path}: {error.message[:200]}" if error else None

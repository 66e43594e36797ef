"""What goes into a request: text, images and tools."""

import base64
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from holdsup.core.errors import DamagedFileError

#: The API's limits on an image: the side where a request has many, and the bytes that make 5 MB in base64.
LONGEST_SIDE, LARGEST_IMAGE = 2000, 3_700_000
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")

Json = dict[str, Any]
Schema = Mapping[str, Any]


@dataclass(frozen=True)
class Image:
    data: bytes
    media_type: str = "image/png"

    def within_limits(self) -> "Image":
        """Of a type and size that the services take, and named as what it is."""
        from PIL import Image as Pillow

        try:
            with Pillow.open(io.BytesIO(self.data)) as picture:
                is_small = max(picture.size) <= LONGEST_SIDE and len(self.data) <= LARGEST_IMAGE
                if is_small and picture.format in _IMAGE_FORMATS:
                    return Image(self.data, Pillow.MIME[picture.format])
                shown = picture.convert("RGBA")
        except (OSError, ValueError, Pillow.DecompressionBombError) as error:
            raise DamagedFileError("it is not an image that can be read") from error
        shown.thumbnail((LONGEST_SIDE * 3 // 4,) * 2)
        on_white, saved = Pillow.alpha_composite(Pillow.new("RGBA", shown.size, "white"), shown), io.BytesIO()
        on_white.convert("RGB").save(saved, "JPEG", quality=90)
        return Image(saved.getvalue(), "image/jpeg")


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

    def call(self, arguments: object) -> Prompt:
        schema = {"additionalProperties": False, **self.schema}
        if (problem := misfit(arguments, schema)) or not isinstance(arguments, dict):
            raise ToolError(f"the arguments do not fit the schema ({problem})")
        return self.run(**arguments)


def blocks(prompt: Prompt) -> list[Json]:
    return [_block(part) for part in ([prompt] if isinstance(prompt, str) else prompt)]


def _block(part: str | Image) -> Json:
    if isinstance(part, str):
        # The service turns down blank text, and half a surrogate pair cannot be sent at all.
        text = part.encode("utf-8", "replace").decode()
        return {"type": "text", "text": text if text.strip() else "(empty)"}
    image = part.within_limits()
    data = base64.b64encode(image.data).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": data}}


def text_of(content: Iterable[Json]) -> str:
    return "".join(block["text"] for block in content if block["type"] == "text")


def mend_case(value: Any, schema: Schema) -> None:
    """Spell each member of an enum as the schema does. Structured output does not guarantee its case."""
    from jsonschema import Draft202012Validator

    errors: list[Any] = list(Draft202012Validator(schema).iter_errors(value))
    for error in errors:
        errors += error.context
        if error.validator in ("enum", "const") and isinstance(error.instance, str) and error.absolute_path:
            allowed = error.validator_value if error.validator == "enum" else [error.validator_value]
            *path, last = error.absolute_path
            for member in allowed:
                if isinstance(member, str) and member.casefold() == error.instance.casefold():
                    reduce(getitem, path, value)[last] = member


def misfit(value: object, schema: Schema) -> str | None:
    """How the value departs from the schema, if it does. The service itself enforces no bounds."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(schema).iter_errors(value))
    return f"{error.json_path}: {error.message[:200]}" if error else None

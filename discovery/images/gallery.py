"""The pictures that a column names, upright and in plain RGB however they were saved."""

import hashlib
import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from holdsup.core.errors import HoldsupError
from holdsup.core.study.table import Column, Kind

#: Pillow reads others too, some by starting another program, which a stranger's file must not cause.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "PPM")
BACKDROP = (255, 255, 255, 255)


class UnreadableError(Exception):
    """The file is no picture, or a damaged one."""


@dataclass(frozen=True, slots=True)
class Picture:
    path: Path
    #: Of the file's content.
    digest: str

    def pixels(self, side: int) -> Image.Image:
        """No longer than `side` either way."""
        try:
            with Image.open(self.path, formats=FORMATS) as stored:
                stored.draft(None, (2 * side, 2 * side))
                image = _as_rgb(ImageOps.exif_transpose(stored))
        except Exception as error:  # Each decoder has errors of its own.
            raise UnreadableError(str(error)) from error
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
        return image

    def jpeg(self, side: int) -> bytes:
        """A fresh encoding, so that the file's metadata (a place, an owner) goes no further."""
        image, encoded = self.pixels(side), io.BytesIO()
        image.info.clear()
        image.save(encoded, "JPEG", quality=85)
        return encoded.getvalue()


def find_pictures(column: Column, base: Path) -> list[Picture | None]:
    """One for each row. A relative path starts at `base`, or else at the working folder."""
    if column.kind is not Kind.CATEGORY:
        raise HoldsupError(f"the column {column.name!r} holds {column.kind}s, not the paths of images")
    warnings.filterwarnings("ignore", module=r"PIL\.")
    found = {name: _picture(base / name) or _picture(Path(name)) for name in column.levels}
    return [found.get(name) for name in column.texts()]


def _picture(path: Path) -> Picture | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return Picture(path, hashlib.file_digest(file, "sha256").hexdigest())
    except (OSError, ValueError):
        return None


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys to white.
        values = np.nan_to_num(np.asarray(image, float))
        white = 1 if image.mode == "F" and values.max() <= 1 else max(65535, values.max())
        image = Image.fromarray(np.clip(values * 255 / white, 0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image.convert("RGBA"))
    return image.convert("RGB")

"""Name one path from another."""

import os
from pathlib import Path


def relative(path: str | Path, start: str | Path = ".") -> str:
    """The way from `start` to `path`, with "/", or the whole path if it is on another Windows drive."""
    try:
        way = os.path.relpath(path, start)
    except ValueError:
        way = os.path.abspath(path)  # noqa: PTH100 (`Path.resolve` would follow links)
    return way.replace(os.path.sep, "/")

"""Where what can be made again is kept between runs: indexes, services' answers, unfinished batches."""

import os
from pathlib import Path


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdsup"

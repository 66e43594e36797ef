"""The services' answers, on disk. A failure is not an answer, and is never kept."""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from holdsup.audit.references.model import Work
from holdsup.core.errors import HoldsupError
from holdsup.core.files import write_text
from holdsup.core.storage import cache_folder
from holdsup.core.stored import rebuild

DAY = 24 * 3600
#: Papers get published and retracted, so no answer is kept for good; and a new one is listed within days.
KEPT_FOR, EMPTY_KEPT_FOR = 14 * DAY, DAY


def _path(service: str, question: str) -> Path:
    digest = hashlib.sha256(json.dumps([service, question]).encode()).hexdigest()
    return cache_folder() / "answers" / f"{digest[:32]}.json"


def recall(service: str, question: str) -> list[Work] | None:
    path = _path(service, question)
    try:
        works = rebuild(list[Work], json.loads(path.read_bytes()))
        age = time.time() - path.stat().st_mtime
    except (OSError, ValueError):
        return None
    return works if age < (KEPT_FOR if works else EMPTY_KEPT_FOR) else None


def remember(service: str, question: str, works: Sequence[Work]) -> None:
    with suppress(HoldsupError):  # A cache that cannot be written only costs time.
        write_text(_path(service, question), json.dumps([asdict(work) for work in works]))

"""Put the paper, code and results in the run's folder, and lose nothing that the user did there."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.files import write_bytes, write_text
from holdsup.core.records.contents import sha256
from holdsup.discovery.improve.project.files import Files
from holdsup.discovery.improve.settings import WORKINGS

VERSION = 1
#: Where a new version goes when the user has edited the files that it would replace.
ASIDE = WORKINGS / "unpublished"


def publish(files: Files, out: Path, part: str) -> list[str]:
    """Replace the files last published as this `part`. Returns the user's files that stood in the way.

    If there are any, all of the part goes to `ASIDE`, since half of a new version would match nothing.
    """
    ledger = out / WORKINGS / f"published-{part}.json"
    before = _hashes(ledger)
    now = {name: [sha256(content)] for name, content in files.items()}
    changed = sorted(name for name in {*before, *now} if before.get(name) != now.get(name))
    ours = {name: [*before.get(name, ()), *now.get(name, ())] for name in {*before, *now}}
    if edited := [name for name in changed if _is_edited(out / name, ours[name])]:
        shutil.rmtree(out / ASIDE / part, ignore_errors=True)
        for name, content in files.items():
            write_bytes(out / ASIDE / part / name, content)
        return edited
    # Until the end, either version of a file is ours, so that a run that is killed here can resume.
    _save(ledger, ours)
    for name, content in files.items():
        if name in changed or not (out / name).exists():
            write_bytes(out / name, content)
    for name in before.keys() - now.keys():
        (out / name).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (out / folder).rmdir()
    _save(ledger, now)
    return []


def _is_edited(path: Path, ours: list[str]) -> bool:
    return path.is_symlink() or (path.exists() and not (path.is_file() and sha256(path.read_bytes()) in ours))


def _save(ledger: Path, hashes: dict[str, list[str]]) -> None:
    write_text(ledger, json.dumps({"schema_version": VERSION, "files": hashes}, indent=1, sort_keys=True))


def _hashes(ledger: Path) -> dict[str, list[str]]:
    if not ledger.exists():
        return {}
    try:
        stored = json.loads(ledger.read_bytes())
        if stored["schema_version"] > VERSION:
            raise HoldsupError(f"{ledger} was written by a newer holdsup")
        inside = ledger.parents[len(WORKINGS.parts)].resolve()
        return {
            name: list(hashes)
            for name, hashes in stored["files"].items()
            if (inside / name).parent.resolve().is_relative_to(inside)
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise HoldsupError(f"{ledger} is damaged; delete it, and every file here counts as yours") from error

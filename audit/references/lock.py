"""`holdsup.lock`: the entries of a folder's bibliographies as they were when last verified."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import Folder
from holdsup.audit.references.judgement import Judgement
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.report import NotChecked, Verdict
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import write_text
from holdsup.core.stored import rebuild

NAME = "holdsup.lock"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Locked:
    key: str
    sha256: str
    #: What it was verified against. The others are listed only so that they do not count as added later.
    record: Work | None


def fingerprint(entry: Entry) -> str:
    """Of the fields as written, so that it outlives changes to how they are interpreted."""
    return hashlib.sha256(json.dumps(sorted(entry.fields.items())).encode()).hexdigest()


def lock_name(entry: Entry) -> str:
    return PurePosixPath(entry.location.file).with_name(NAME).as_posix()


def _file_name(entry: Entry) -> str:
    return PurePosixPath(entry.location.file).name


class Locks:
    """The lock files beside the given entries."""

    def __init__(self, folder: Folder, entries: Iterable[Entry]) -> None:
        self._folder = folder
        self._locks: dict[str, dict[str, list[Locked]]] = {}
        self.unread: list[NotChecked] = []
        for name in dict.fromkeys(map(lock_name, entries)):
            if folder.has_file(folder.root / name):
                try:
                    self._locks[name] = _parse(folder.read(folder.root / name).text)
                except DamagedFileError as error:
                    self.unread.append(NotChecked(name, f"this lock was not used: {error}"))

    def record_of(self, entry: Entry) -> Work | None:
        """What the entry was verified against, if it has not changed since."""
        same = self._same(entry)
        return same.record if same else None

    def change_of(self, entry: Entry) -> str:
        """ "added", "changed", or empty if it is as locked or there is no lock."""
        if lock_name(entry) not in self._locks or self._same(entry):
            return ""
        return "changed" if self._namesakes(entry) else "added"

    def _namesakes(self, entry: Entry) -> list[Locked]:
        listed = self._locks.get(lock_name(entry), {}).get(_file_name(entry), [])
        return [locked for locked in listed if locked.key == entry.key]

    def _same(self, entry: Entry) -> Locked | None:
        return next(
            (locked for locked in self._namesakes(entry) if locked.sha256 == fingerprint(entry)), None
        )

    def write(self, judgements: Sequence[Judgement], uncited: Sequence[Entry]) -> list[Path]:
        """Lock these entries. What a lock says of other files in its folder is kept."""
        if self.unread:
            raise HoldsupError(f"{self.unread[0].subject}: {self.unread[0].reason}; delete it to lock afresh")
        records = {j.entry: j.record if _is_sound(j) else None for j in judgements}
        records |= {entry: self.record_of(entry) for entry in uncited}
        fresh: dict[str, dict[str, list[Locked]]] = defaultdict(lambda: defaultdict(list))
        for entry, record in records.items():
            fresh[lock_name(entry)][_file_name(entry)].append(Locked(entry.key, fingerprint(entry), record))
        for name, files in fresh.items():
            path = self._folder.root / name
            if path.is_symlink():
                raise HoldsupError(f"{name} is a link, so it was not written")
            write_text(path, _render(self._locks.get(name, {}) | files))
        return [self._folder.root / name for name in fresh]


def _is_sound(judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.SUPPORTED and not judgement.retracted_by


def _parse(text: str) -> dict[str, list[Locked]]:
    try:
        stored = json.loads(text)
        if stored["version"] > VERSION:
            raise DamagedFileError("a later release of holdsup wrote it")
        return rebuild(dict[str, list[Locked]], stored["files"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DamagedFileError("it is not a valid lock file") from error


def _render(files: Mapping[str, list[Locked]]) -> str:
    listed = {file: [asdict(e) for e in sorted(files[file], key=lambda e: e.key)] for file in sorted(files)}
    return json.dumps({"version": VERSION, "files": listed}, indent=1, ensure_ascii=False) + "\n"

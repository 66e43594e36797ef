"""Find saved splits: which examples went to training, validation and test."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from holdsup.audit.folder import Folder
from holdsup.audit.provenance.columns import SUFFIXES, Column, Item, Sheet, read_sheets
from holdsup.audit.report import NotChecked
from holdsup.audit.vocabulary import CONTAINERS, REPLICATES
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError

FEWEST_MEMBERS = 5
_ROLES = {
    **dict.fromkeys(meaning_of("train training"), "training"),
    **dict.fromkeys(meaning_of("validation dev"), "validation"),
    **dict.fromkeys(meaning_of("test heldout holdout"), "test"),
}
_FILE = re.compile(r"split|fold(?!er)|partition|indices|idx|(?<![a-z])(?:ids|index)(?![a-z])", re.IGNORECASE)
_IDENTIFIERS = meaning_of("id ids idx idxs index indices uid uuid file filename path")
_SAYS_NOTHING = _IDENTIFIERS | CONTAINERS | meaning_of("split set partition subset sample example")
_SPLIT_COLUMNS = meaning_of("split set partition subset")
_RUN_COLUMNS = REPLICATES | meaning_of("dataset task run method model")
#: Lists that sit beside the members, and that parts share with good reason.
_NOT_MEMBERS = meaning_of("y label class target seed size count length feature column token year step epoch")


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    role: str
    file: str
    members: frozenset[Item]


@dataclass(frozen=True, slots=True, eq=False)
class Splits:
    #: The parts of each split, by role.
    splits: tuple[dict[str, Part], ...]
    not_checked: tuple[NotChecked, ...]


def read_splits(folder: Folder) -> Splits:
    splits: dict[object, dict[str, Part]] = defaultdict(dict)
    skipped = []
    for path in folder.files:
        name = folder.name_of(path)
        is_named = _FILE.search(path.stem) or (
            _FILE.search(str(PurePosixPath(name).parent)) and _role(path.stem)
        )
        if not is_named or path.suffix.lower() not in SUFFIXES:
            continue
        try:
            for sheet in read_sheets(folder, path):
                for split, part in _parts(sheet):
                    splits[split][part.role] = part
        except DamagedFileError as error:
            skipped.append(NotChecked(name, f"it was not checked for overlapping splits: {error}"))
    return Splits(tuple(parts for parts in splits.values() if len(parts) > 1), tuple(skipped))


def _role(name: str) -> str | None:
    """None also for a name such as `train_val`, which may hold two parts by design."""
    roles = {_ROLES[word] for word in meaning_of(name) if word in _ROLES}
    return roles.pop() if len(roles) == 1 else None


def _parts(sheet: Sheet) -> Iterator[tuple[object, Part]]:
    """Each part with the key that it shares with the other parts of its split."""
    path = PurePosixPath(sheet.file)
    for names, column in _lists(sheet):
        members = tuple(member for member in column if member is not None)
        names = (path.stem, *sheet.keys, *names)
        roles = [role for name in names if (role := _role(name))]
        if roles and not meaning_of(names[-1]) & _NOT_MEMBERS and _identify(members):
            rest = (meaning_of(name) - _SAYS_NOTHING - frozenset(_ROLES) for name in names)
            yield (path.parent, *filter(None, rest)), Part(roles[-1], sheet.file, frozenset(members))


def _lists(sheet: Sheet) -> Iterator[tuple[tuple[str, ...], Column]]:
    """Lists named for their part, or a column of identifiers cut up by a column that names the parts."""
    columns = sheet.columns
    marker = next((name for name in columns if meaning_of(name) and meaning_of(name) <= _SPLIT_COLUMNS), None)
    for name, column in columns.items():
        is_identifier = bool(meaning_of(name) & _IDENTIFIERS)
        if marker is None and (_role(name) or not name):
            yield ((name,) if name or len(columns) > 1 else ()), column
        elif is_identifier and meaning_of(name) <= _SAYS_NOTHING | meaning_of("image row"):
            telling = [key for key in columns if meaning_of(key) and meaning_of(key) <= _RUN_COLUMNS]
            groups = defaultdict(list)
            cells = zip(column, *(columns[key] for key in (*telling, *filter(None, [marker]))), strict=False)
            for member, *labels in cells:
                groups[(name, *(_role(str(label)) or str(label) for label in labels))].append(member)
            yield from ((names, tuple(members)) for names, members in groups.items())


def _identify(members: Column) -> bool:
    """Identifiers are names or whole numbers that hardly repeat, unlike labels and measurements."""
    are_whole = all(isinstance(m, str) or (isinstance(m, float) and m.is_integer()) for m in members)
    return are_whole and len(members) >= FEWEST_MEMBERS and len(set(members)) > len(members) / 2

"""Read the user's folder, which is never written to: its code, its data, and how it is scored."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.core.records.contents import is_source
from holdsup.discovery.improve.project.documents import Documents, read_documents
from holdsup.discovery.improve.project.files import Files, entries, is_data, read_bytes, walk
from holdsup.discovery.improve.settings import Settings
from holdsup.discovery.improve.templating import fill

MANIFEST, METHOD, RUNNER = "improve.toml", "proposed_method.py", "run.py"
PREPARE, PLOT, EVALUATOR = "prepare.py", "plot.py", "evaluate.py"
PAPER, DATA, HIDDEN = "paper", "data", "hidden"
LARGEST_CODE = 16 * 2**20
#: Data up to these bounds is copied for each run, which may then overwrite it. The rest is read in place.
MOST_COPIED_BYTES, MOST_COPIED_IN_A_FOLDER = 256 * 2**20, 200
_FIELDS = {"metric": str, "higher_is_better": bool, "name": str, "task": str, "cite": list}


@dataclass(frozen=True, slots=True, eq=False)
class Project:
    folder: Path
    metric: str
    higher_is_better: bool
    #: The user's own command. Without one, `baseline.py` predicts and `evaluate.py` scores.
    command: str | None
    name: str
    task: str
    cite: tuple[str, ...]
    #: Without `prepare.py`, from which hidden labels could be worked out.
    code: Files
    prepare: bytes | None
    executables: frozenset[str]
    #: The rest of what a run gets, by its path within the project.
    copied: Mapping[str, Path]
    linked: Mapping[str, Path]
    documents: Documents

    @property
    def data(self) -> dict[str, Path]:
        return {**self.copied, **self.linked}

    @property
    def holds_out(self) -> bool:
        return self.command is None or "{split}" in self.command


def read_project(folder: Path, out: Path, settings: Settings) -> Project:
    if not folder.is_dir():
        raise HoldsupError(f"no such folder: {folder}")
    manifest = _manifest(folder / MANIFEST)
    given = {"metric": settings.metric, "higher_is_better": settings.higher_is_better}
    manifest |= {key: value for key, value in given.items() if value is not None}
    if missing := [*_missing(folder, manifest, settings), *settings.missing()]:
        raise HoldsupError(f"{folder} cannot be improved yet. It needs: {'; '.join(missing)}")
    root, predicts = folder.resolve(), not settings.run
    apart = {path.resolve() for path in (out, settings.ideas) if path} | {root / MANIFEST}
    apart |= {root / name for name in (PAPER, DATA, HIDDEN, "ideas") if predicts}
    code, data, linked = {}, {}, {}
    for path in _contents(root, apart):
        name = path.relative_to(root).as_posix()
        if path.is_symlink() and predicts:  # It could lead to the labels.
            continue
        if path.is_symlink() or path.is_dir():
            linked[name] = path
        elif (size := path.stat().st_size) > LARGEST_CODE or (is_data(name, size) and not predicts):
            data[name] = path
        else:
            code[name] = read_bytes(path)
    copied = _smallest(data)
    return Project(
        root,
        manifest["metric"],
        manifest["higher_is_better"],
        settings.run,
        manifest.get("name", ""),
        manifest.get("task", ""),
        tuple(map(str, manifest.get("cite", ()))),
        {n: c for n, c in code.items() if n != PREPARE} | {RUNNER: fill(RUNNER).encode()}
        if predicts
        else code,
        code.get(PREPARE) if predicts else None,
        frozenset(name for name in code if os.access(root / name, os.X_OK)),
        copied,
        linked | {name: path for name, path in data.items() if name not in copied},
        read_documents(root / PAPER, code),
    )


def _missing(folder: Path, manifest: Mapping[str, Any], settings: Settings) -> Iterator[str]:
    absent = [name for name in ("baseline.py", EVALUATOR) if not (folder / name).is_file()]
    if not settings.run and absent:
        yield f'--run COMMAND, such as "python train.py --seed {{seed}}" (or else {" and ".join(absent)})'
    elif not settings.run:
        for name in (METHOD, RUNNER):
            if (folder / name).exists():
                yield f"you to rename {name}, since holdsup writes a file of that name beside your code"
    if not manifest.get("metric"):
        yield f"--metric NAME (or metric in {MANIFEST})"
    if "higher_is_better" not in manifest:
        yield f"--maximize or --minimize (or higher_is_better in {MANIFEST})"
    for pattern in settings.protect:
        if (
            Path(pattern).is_absolute()
            or not pattern.strip("./")
            or not any(folder.rglob(pattern.rstrip("/")))
        ):
            yield f"a path within it for --protect (nothing matches {pattern})"


def _contents(folder: Path, apart: set[Path]) -> Iterator[Path]:
    """Its files and links. A folder of very many files, none of them code, stands for them all."""
    for path in entries(folder, apart):
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            names = [file.name for file in walk(path, apart)]
            if len(names) > MOST_COPIED_IN_A_FOLDER and not any(map(is_source, names)):
                yield path
            else:
                yield from _contents(path, apart)


def _smallest(data: Mapping[str, Path]) -> dict[str, Path]:
    kept, room = {}, MOST_COPIED_BYTES
    for size, name in sorted((path.stat().st_size, name) for name, path in data.items()):
        if (room := room - size) >= 0:
            kept[name] = data[name]
    return dict(sorted(kept.items()))


def _manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = tomllib.loads(read_text(path)) if path.exists() else {}
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error
    except tomllib.TOMLDecodeError as error:
        raise HoldsupError(f"{path} is not valid TOML: {error}") from error
    for key, value in manifest.items():
        if key not in _FIELDS:
            raise HoldsupError(f"{path}: unknown key {key}; the keys are {', '.join(_FIELDS)}")
        if not isinstance(value, _FIELDS[key]):
            raise HoldsupError(f"{path}: {key} must be a {_FIELDS[key].__name__}, not {value!r}")
    return manifest

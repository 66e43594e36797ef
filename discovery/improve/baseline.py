"""Read the user's folder: its paper, its code, and what it keeps from the agent."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.core.records.contents import is_tooling
from holdsup.discovery.improve.wording import fill

#: Contents by their path, relative to a node or to `code/`.
Files = Mapping[str, bytes]

MANIFEST, METHOD, RUNNER, PREPARE, PLOT = (
    "improve.toml",
    "proposed_method.py",
    "run.py",
    "prepare.py",
    "plot.py",
)
PAPER, DATA, HIDDEN = "paper", "data", "hidden"
LARGEST_FILE = 16 * 2**20
_BYLINE = re.compile(r"\\(?:title|author|affil\w*|institute|email)\s*(?:\[[^\]]*\])?\s*\{")
_FIELDS = {"metric": str, "higher_is_better": bool, "name": str, "task": str, "cite": list}


@dataclass(frozen=True, slots=True, eq=False)
class Baseline:
    folder: Path
    metric: str
    higher_is_better: bool
    name: str
    task: str
    cite: tuple[str, ...]
    #: With the runner, and without `prepare.py`, from which the labels could be worked out.
    code: Files
    prepare: bytes | None
    #: The text of the paper's LaTeX, bibliography, styles and lock, by path within `paper/`.
    paper: Mapping[str, str]
    #: The paper's main file.
    main: str

    @property
    def preamble(self) -> str:
        """Without the byline, since the baseline's authors did not write the new paper."""
        text = re.sub(r"(?<!\\)%.*", "%", self.paper[self.main]).partition("\\begin{document}")[0]
        while byline := _BYLINE.search(text):
            text = text[: byline.start()] + _after_group(text[byline.end() :])
        return text.strip()


def read_baseline(folder: Path, leaving_out: list[Path]) -> Baseline:
    if not folder.is_dir():
        raise HoldsupError(f"no such folder: {folder}")
    for name in (MANIFEST, "baseline.py", "evaluate.py"):
        if not (folder / name).is_file():
            raise HoldsupError(f"{folder} has no {name}, which a baseline needs")
    for name in (METHOD, RUNNER):
        if (folder / name).exists():
            raise HoldsupError(f"rename {folder / name}: holdsup writes a file of that name beside your code")
    manifest = _manifest(folder / MANIFEST)
    apart = [*leaving_out, *(folder / name for name in (PAPER, DATA, HIDDEN, "ideas", MANIFEST))]
    code = {**read_files(folder, apart), RUNNER: fill("run.py").encode()}
    prepare = code.pop(PREPARE, None)
    paper = _paper(folder / PAPER)
    whole = [name for name, text in paper.items() if name.endswith(".tex") and "\\begin{document}" in text]
    if not whole:
        raise HoldsupError(f"{folder / PAPER} has no LaTeX file with \\begin{{document}}")
    return Baseline(
        folder.resolve(),
        manifest["metric"],
        manifest["higher_is_better"],
        manifest.get("name") or "the published method",
        manifest.get("task") or "the task of the original paper",
        tuple(map(str, manifest.get("cite", ()))),
        code,
        prepare,
        paper,
        max(whole, key=lambda name: ("{standalone}" not in paper[name], -name.count("/"), len(paper[name]))),
    )


def read_files(folder: Path, apart: list[Path]) -> dict[str, bytes]:
    files = {}
    for path in _walk(folder, {path.resolve() for path in apart}):
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise HoldsupError(f"{path} is too large to copy into every node: move it to {DATA}/")
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
        except OSError as error:
            raise HoldsupError(f"cannot read {path}: {error.strerror}") from error
    return files


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _walk(folder: Path, apart: set[Path]) -> Iterator[Path]:
    """Links are passed over, since one could lead to the labels. So are the folders of earlier runs."""
    for parent, folders, names in os.walk(folder):
        inner = [Path(parent, name) for name in sorted(folders)]
        folders[:] = [
            path.name
            for path in inner
            if not (is_tooling(path) or path.resolve() in apart or (path / ".holdsup/improve").exists())
        ]
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.is_file() and not path.is_symlink() and path.resolve() not in apart:
                yield path


def _paper(folder: Path) -> dict[str, str]:
    sources = (".tex", ".bib", ".sty", ".cls", ".bst", ".lock")
    paths = [path for path in _walk(folder, set()) if path.suffix in sources]
    return {path.relative_to(folder).as_posix(): _text(path) for path in paths}


def _after_group(text: str) -> str:
    """What follows the brace that closes the open group."""
    depth = 1
    for token in re.finditer(r"\\.|[{}]", text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return text[token.end() :]
    return ""


def _text(path: Path) -> str:
    try:
        return read_text(path)
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error


def _manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = tomllib.loads(_text(path))
    except tomllib.TOMLDecodeError as error:
        raise HoldsupError(f"{path} is not valid TOML: {error}") from error
    for key, value in manifest.items():
        if key not in _FIELDS:
            raise HoldsupError(f"{path}: unknown key {key}; the keys are {', '.join(_FIELDS)}")
        if not isinstance(value, _FIELDS[key]):
            raise HoldsupError(f"{path}: {key} must be a {_FIELDS[key].__name__}, not {value!r}")
    if missing := [key for key in ("metric", "higher_is_better") if key not in manifest]:
        raise HoldsupError(f"{path} must set {' and '.join(missing)}")
    return manifest

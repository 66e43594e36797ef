"""Find the paper in a package, and read it."""

import glob
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.paper.document import Paper
from holdsup.core.errors import DamagedFileError, HoldsupError

_LATEX = (".tex", ".ltx")
_MARKDOWN = (".md", ".markdown")
_PAPER_NAMES = re.compile(r"paper|manuscript|article|report|main|write_?-?up|thesis", re.IGNORECASE)
_OTHER_NAMES = re.compile(
    r"readme|proposal|plan|notes?\b|idea|review|task|todo|changelog|licen[cs]e|contributing|draft|backup|old\b",
    re.IGNORECASE,
)


def named_papers(root: Path, patterns: Sequence[str | Path]) -> list[Path]:
    """The files that the user named. A relative name or glob is tried in the package, then where we are."""
    papers: dict[Path, Path] = {}
    for pattern in patterns:
        for base in (root, Path.cwd()):
            literal = base / pattern
            matches = glob.glob(str(pattern), root_dir=base, recursive=True)  # noqa: PTH207 (absolute globs)
            found = [literal] if literal.is_file() else [base / name for name in sorted(matches)]
            if found := [path for path in found if path.is_file()]:
                break
        else:
            raise HoldsupError(f"no such paper: {pattern}")
        readable = [path for path in found if path.suffix.lower() in _LATEX + _MARKDOWN]
        if not readable:
            raise HoldsupError(f"cannot read {pattern}: a paper must be LaTeX (.tex) or Markdown (.md)")
        papers |= {path.resolve(): path for path in readable}
    return list(papers.values())


def find_paper(folder: Folder) -> tuple[Path, list[Path]]:
    """The file most like a finished paper, and any others that could have been meant."""
    candidates = (path for path in folder.files if path.suffix.lower() in _LATEX + _MARKDOWN)
    scored = [(score, path) for path in candidates if (score := _likeness(folder, path)) is not None]
    if not scored:
        raise HoldsupError(f"no LaTeX or Markdown paper in {folder.root}; name one with --paper")
    scored.sort(key=lambda entry: -entry[0])
    return scored[0][1], [path for score, path in scored[1:] if score > scored[0][0] - 1]


def _likeness(folder: Folder, path: Path) -> float | None:
    try:
        text = folder.read(path).text
    except DamagedFileError:
        return None
    is_latex = path.suffix.lower() in _LATEX
    is_whole = "\\begin{document}" in text and not re.search(r"\{(?:standalone|subfiles)\}", text)
    depth = folder.name_of(path).count("/")
    return (
        (4 if is_whole else -4) * is_latex
        + 3 * bool(_PAPER_NAMES.search(path.stem))
        - 3 * bool(_OTHER_NAMES.search(path.stem))
        + 1.5 * bool(re.search(r"\{abstract\}|^\W*abstract\b", text, re.IGNORECASE | re.MULTILINE))
        + 1.5 * bool(re.search(r"\\input|\\include\b|\\begin\{tabular|\| *:?--", text))
        + min(len(re.findall(r"\d\.\d", text)), 50) / 50
        - 0.3 * depth
    )


def read_paper(folder: Folder, path: Path) -> Paper:
    read: Callable[[Folder, Path], Paper]
    # Each parser takes a tenth of a second to import, and a paper needs only one.
    if path.suffix.lower() in _LATEX:
        from holdsup.audit.paper.latex.reader import read_latex as read
    else:
        from holdsup.audit.paper.markdown import read_markdown as read
    try:
        if not folder.read(path).text.strip():
            raise DamagedFileError("it is empty")
        return read(folder, path)
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read the paper {folder.name_of(path)}: {error}") from error

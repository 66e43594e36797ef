"""Find the paper in a package, and read it."""

import glob
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.folder import Folder, Source
from holdsup.audit.paper.document import Paper
from holdsup.audit.report import NotChecked
from holdsup.core.errors import DamagedFileError, HoldsupError

#: A source that scores this much is the paper, and no rendered file is opened to compare it with.
CONVINCING = 2.5
_LATEX = (".tex", ".ltx")
_MARKDOWN = (".md", ".markdown")
_QUARTO = (".qmd", ".rmd")
_RENDERED = (".ipynb", ".docx", ".pdf")
SUFFIXES = _LATEX + _MARKDOWN + _QUARTO + _RENDERED
_FORMATS = "LaTeX, Markdown, Quarto, R Markdown, Jupyter, DOCX or PDF"
#: Folders of figures and of other people's papers, and Word's lock files.
_NOT_OURS = re.compile(
    r"(?:^|/)(?:(?:fig|plot|image|related|literature|ref|papers)[^/]*/|~\$)", re.IGNORECASE
)
_RUNNING_TEXT = r"(?:\b[a-z]{1,20} ){4}"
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
        readable = [path for path in found if path.suffix.lower() in SUFFIXES]
        if not readable:
            raise HoldsupError(f"cannot read {pattern}: a paper must be {_FORMATS}")
        papers |= {path.resolve(): path for path in readable}
    return list(papers.values())


@dataclass(frozen=True, slots=True)
class Search:
    root: Path
    #: The documents that present themselves as the paper or the final report.
    finished: list[Path]
    #: What stands in for them, such as a README.
    stand_ins: list[Path]
    passed_over: list[NotChecked]

    def papers(self) -> list[Path]:
        if not self.finished and not self.stand_ins:
            raise HoldsupError(f"no paper ({_FORMATS}) in {self.root}; name one with --paper")
        return [*self.finished, *self.stand_ins]


def find_papers(folder: Folder, also: Sequence[Path] = ()) -> Search:
    scored = _scored(folder, _LATEX + _MARKDOWN + _QUARTO)
    if not any(score >= CONVINCING for score, _ in scored):
        scored += _scored(folder, _RENDERED)
    ranked = [path for _, path in sorted(scored, key=lambda entry: -entry[0])]
    own = folder.root / "report.md" if (folder.root / "claims.json").is_file() else None
    finished = [path for score, path in scored if score >= CONVINCING and path != own]
    stand_ins = [] if finished else ranked[:1]
    found = {path.resolve() for path in (*finished, *stand_ins)}
    return Search(folder.root, [*finished, *(p for p in also if p.resolve() not in found)], stand_ins, [])


def find_paper(folder: Folder) -> tuple[Path, list[Path]]:
    first, *others = find_papers(folder).papers()
    return first, others


def _scored(folder: Folder, suffixes: tuple[str, ...]) -> list[tuple[float, Path]]:
    candidates = [path for path in folder.files if path.suffix.lower() in suffixes]
    wanted = (path for path in candidates if not _has_a_better_twin(folder, path))
    return [(score, path) for path in wanted if (score := _likeness(folder, path)) is not None]


def _has_a_better_twin(folder: Folder, path: Path) -> bool:
    """paper.pdf beside paper.docx is the same paper."""
    suffix = path.suffix.lower()
    better = () if suffix in _LATEX + _MARKDOWN else SUFFIXES[: SUFFIXES.index(suffix)]
    return any(folder.has_file(path.with_suffix(other.replace("rmd", "Rmd"))) for other in better)


def _likeness(folder: Folder, path: Path) -> float | None:
    name, suffix = folder.name_of(path), path.suffix.lower()
    if suffix in _RENDERED and _NOT_OURS.search(name):
        return None
    try:
        text = prose_of(folder, path).text
    except DamagedFileError:
        # If it is named as the paper, the user should hear why it cannot be read.
        return -9 if _PAPER_NAMES.search(path.stem) else None
    if suffix in _RENDERED and not _PAPER_NAMES.search(path.stem) and not re.search(_RUNNING_TEXT, text):
        return None
    is_whole = "\\begin{document}" in text and not re.search(r"\{(?:standalone|subfiles)\}", text)
    return (
        (4 if is_whole else -4) * (suffix in _LATEX)
        + 3 * bool(_PAPER_NAMES.search(path.stem))
        - 3 * bool(_OTHER_NAMES.search(path.stem))
        + 1.5 * bool(re.search(r"\{abstract\}|^[^\w\n]*abstract\b", text, re.IGNORECASE | re.MULTILINE))
        + 1.5 * bool(re.search(r"\\input|\\include\b|\\begin\{tabular|\| *:?--", text))
        + min(len(re.findall(r"\d\.\d", text)), 50) / 50
        - 0.3 * name.count("/")
    )


def prose_of(folder: Folder, path: Path) -> Source:
    """What the author wrote, as text."""
    match path.suffix.lower():
        case ".ipynb":
            from holdsup.audit.paper.notebook import notebook_prose

            return notebook_prose(folder, path)
        case ".docx":
            from holdsup.audit.paper.docx import docx_text

            return docx_text(folder, path)
        case ".pdf":
            from holdsup.audit.paper.pdf.reader import read_pdf

            return read_pdf(folder, path).sources[0]
    return folder.read(path)


def read_paper(folder: Folder, path: Path) -> Paper:
    read: Callable[[Folder, Path], Paper]
    # Each parser takes a tenth of a second to import, and a paper needs only one.
    match path.suffix.lower():
        case ".tex" | ".ltx":
            from holdsup.audit.paper.latex.reader import read_latex as read
        case ".qmd" | ".rmd":
            from holdsup.audit.paper.quarto import read_quarto as read
        case ".ipynb":
            from holdsup.audit.paper.notebook import read_notebook as read
        case ".docx":
            from holdsup.audit.paper.docx import read_docx as read
        case ".pdf":
            from holdsup.audit.paper.pdf.reader import read_pdf as read
        case _:
            from holdsup.audit.paper.markdown import read_markdown as read
    try:
        paper = read(folder, path)
        if not any(source.text.strip() for source in paper.sources):
            raise DamagedFileError("it has no Markdown cells" if path.suffix == ".ipynb" else "it is empty")
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read the paper {folder.name_of(path)}: {error}") from error
    return paper

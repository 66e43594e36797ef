"""Find the papers in a package, and read them."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from holdsup.audit.folder import MOST_FILES, Folder, Source
from holdsup.audit.own_output import is_discovery_run, is_own_output
from holdsup.audit.paper.document import Cell, Paper, Passage
from holdsup.audit.paper.roles import Role, numbers_in, role_by_name, role_of
from holdsup.audit.report import NotChecked
from holdsup.core.errors import DamagedFileError, HoldsupError

#: Restatements are sought among all pairs of a paper's numbers.
MOST_NUMBERS = 10_000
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
_VERSION = re.compile(r"(.*[^a-z])v(\d{1,4})(?!\d)[^/]*", re.IGNORECASE)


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
    #: A summary or a README, where none of those reports a result.
    stand_ins: list[Path]
    passed_over: list[NotChecked]

    def papers(self) -> list[Path]:
        if not self.finished and not self.stand_ins:
            first = min(self.passed_over, key=lambda item: item.is_remark, default=None)
            why = f" ({first.subject}: {first.reason})" if first else "; name one with --paper"
            raise HoldsupError(f"no paper ({_FORMATS}) in {self.root}{why}")
        return [*self.finished, *self.stand_ins]


@dataclass(frozen=True, slots=True, eq=False)
class _Document:
    path: Path
    name: str
    role: Role
    text: str = ""
    #: Why it could not be read.
    damage: str = ""

    @property
    def has_inputs(self) -> bool:
        return bool(re.search(r"\\(?:input|include|import|subfile)\b", self.text))

    @property
    def has_results(self) -> bool:
        return self.has_inputs or numbers_in(self.text) > 0

    @property
    def depth(self) -> int:
        return self.name.count("/")


def find_papers(folder: Folder, also: Sequence[Path] = ()) -> Search:
    """Every finished document is audited, so that a sound one cannot cover for a false one."""
    paths = [path for path in folder.files if _may_be_a_paper(folder, path)]
    documents = _opened(folder, (path for path in paths if path.suffix.lower() not in _RENDERED))
    rendered = [path for path in paths if path.suffix.lower() in _RENDERED]
    if _has_a_paper(documents):
        sources = [d.path for d in documents if d.role is Role.PAPER and d.has_results]
        documents += [found for path in rendered for found in _beside(folder, path, sources)]
    else:
        documents += _opened(folder, (*rendered, *_hidden_latex(folder)))
    documents.sort(key=lambda d: (SUFFIXES.index(d.path.suffix.lower()), d.depth, d.name))
    papers = [document for document in documents if document.role is Role.PAPER and document.text]
    repeats = {paper.name: why for paper in papers if (why := _repetition(paper, papers))}
    finished = [paper.path for paper in papers if paper.name not in repeats]
    stand_ins = [] if _has_a_paper(papers) else [document.path for document in _stand_ins(documents)]
    finished += [path for path in also if path.resolve() not in map(Path.resolve, (*finished, *stand_ins))]
    chosen = {path.resolve() for path in (*finished, *stand_ins)}
    passed_over = [
        NotChecked(
            other.name,
            other.damage or f"{repeats.get(other.name, other.role)}; --paper audits it",
            is_remark=not (other.damage and other.role is Role.PAPER),
        )
        for other in documents
        if other.path.resolve() not in chosen
    ]
    return Search(folder.root, finished, stand_ins, passed_over)


def _may_be_a_paper(folder: Folder, path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in SUFFIXES and not (suffix in _RENDERED and _NOT_OURS.search(folder.name_of(path)))


def _hidden_latex(folder: Folder) -> Iterator[Path]:
    for hidden in sorted(folder.root.glob(".*")):
        if hidden.name != ".git" and hidden.is_dir() and folder.holds(hidden):
            yield from (path for path in islice(folder.walk(hidden), MOST_FILES) if path.suffix in _LATEX)


def _opened(folder: Folder, paths: Iterable[Path]) -> list[_Document]:
    """The documents among them: no figure, and nothing that a LaTeX paper may include."""
    documents = []
    for path in paths:
        name, suffix = folder.name_of(path), path.suffix.lower()
        try:
            text = prose_of(folder, path).text
        except DamagedFileError as error:
            documents.append(_Document(path, name, role_by_name(name), damage=str(error)))
            continue
        is_ours = is_own_output(text) or (path.name == "report.md" and is_discovery_run(path.parent))
        role = Role.OURS if is_ours else role_of(name, text)
        if suffix in _LATEX:
            is_document = not re.search(r"\{(?:standalone|subfiles)\}", text)
        else:
            is_document = (
                suffix not in _RENDERED or role is Role.PAPER or bool(re.search(_RUNNING_TEXT, text))
            )
        if not text.strip():
            documents.append(_Document(path, name, Role.OTHER, damage="it has no text"))
        elif is_document:
            documents.append(_Document(path, name, role, text))
    latex = [document for document in documents if document.path.suffix.lower() in _LATEX]
    parts = [document for document in latex if "\\begin{document}" not in document.text]
    may_be_included = any(document.has_inputs for document in latex if document not in parts)
    return [document for document in documents if not (may_be_included and document in parts)]


def _beside(folder: Folder, path: Path, sources: Sequence[Path]) -> list[_Document]:
    """Opening a PDF is slow, so beside a paper one is opened only if its name says that it is another."""
    name = folder.name_of(path)
    is_named = role_by_name(name) is Role.PAPER
    is_typeset = is_named and path.suffix.lower() == ".pdf" and "report" not in path.stem.lower()
    if any(source.stem == path.stem or (is_typeset and source.suffix in _LATEX) for source in sources):
        return [_Document(path, name, Role.RENDERING)]
    return _opened(folder, [path]) if is_named else [_Document(path, name, Role.OTHER)]


def _has_a_paper(documents: Iterable[_Document]) -> bool:
    """A stub that is named like a paper must not end the search."""
    return any(document.role is Role.PAPER and document.has_results for document in documents)


def _repetition(paper: _Document, papers: Sequence[_Document]) -> str:
    """Why another of the papers speaks for this one, if one does."""
    version = _VERSION.fullmatch(paper.name)
    for other in (other for other in papers if other.has_results):
        later = _VERSION.fullmatch(other.name) if other.path.suffix == paper.path.suffix else None
        if version and later and version[1] == later[1] and int(version[2]) < int(later[2]):
            return f"{other.name} is a later version"
        if "report" in paper.path.stem.lower() and paper.depth > other.depth + 1:
            return f"it is taken for the report of one step, far below {other.name}"
    for other in (other for other in papers[: papers.index(paper)] if other.has_results):
        if paper.path.suffix.lower() in _RENDERED and paper.path.stem == other.path.stem:
            return Role.RENDERING
        if paper.text == other.text and not paper.has_inputs:
            return f"it is a copy of {other.name}"
    return ""


def _stand_ins(documents: Sequence[_Document]) -> list[_Document]:
    """The topmost summaries with results; or else the README, and whatever has the most numbers."""

    def topmost(role: Role) -> list[_Document]:
        fit = [document for document in documents if document.role is role and document.has_results]
        return [d for d in fit if d.depth == min(other.depth for other in fit)]

    others = [d for d in documents if d.role in (Role.SUMMARY, Role.README, Role.OTHER) and d.text]
    fullest = sorted(others, key=lambda document: -numbers_in(document.text))[:1]
    return topmost(Role.SUMMARY) or list(dict.fromkeys((*topmost(Role.README)[:1], *fullest)))


def prose_of(folder: Folder, path: Path) -> Source:
    """What the author wrote, as text."""
    match path.suffix.lower():
        case ".ipynb":
            from holdsup.audit.paper.markdown.notebook import notebook_prose

            return notebook_prose(folder, path)
        case ".docx":
            from holdsup.audit.paper.markdown.docx import docx_text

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
            from holdsup.audit.paper.markdown.quarto import read_quarto as read
        case ".ipynb":
            from holdsup.audit.paper.markdown.notebook import read_notebook as read
        case ".docx":
            from holdsup.audit.paper.markdown.docx import read_docx as read
        case ".pdf":
            from holdsup.audit.paper.pdf.reader import read_pdf as read
        case _:
            from holdsup.audit.paper.markdown.reader import read_markdown as read
    try:
        paper = read(folder, path)
        if not any(source.text.strip() for source in paper.sources):
            raise DamagedFileError("it has no Markdown cells" if path.suffix == ".ipynb" else "it is empty")
        parts: list[Passage | Cell] = [c for table in paper.tables for row in table.rows for c in row.cells]
        if sum(numbers_in(part.text.string) for part in (*paper.passages, *parts)) > MOST_NUMBERS:
            raise DamagedFileError(f"it prints over {MOST_NUMBERS:,} results; move raw data to a result file")
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read the paper {folder.name_of(path)}: {error}") from error
    return paper

"""What a reviewer may see of a package. Secrets, and whatever would instruct it, are kept back."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path, PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.folder import Source
from holdsup.audit.own_output import is_own_output
from holdsup.audit.paper.instructions import find_instructions
from holdsup.audit.sources.selection import Selector
from holdsup.core.errors import DamagedFileError
from holdsup.core.model import Image, ToolError, steers_agents

IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".pdf"})
CODE = frozenset(
    (
        *(".py", ".ipynb", ".r", ".rmd", ".jl", ".m", ".do", ".sh", ".sbatch", ".slurm", ".sql", ".lean"),
        *(".c", ".cc", ".cpp", ".cu", ".h", ".hpp", ".rs", ".go", ".java", ".js", ".ts"),
    )
)
_PROSE = (".tex", ".md", ".qmd", ".rst", ".txt")
_TEXTS = CODE | {
    *(*_PROSE, ".bib", ".bbl", ".log", ".out", ".svg"),
    *(".json", ".jsonl", ".csv", ".tsv", ".yaml", ".yml", ".toml", ".cfg", ".ini"),
}
ALL_CODE = "(all code)"
_SECRET_WORDS = "secret|credential|passw|api_?key|kaggle"
_SECRET_FILE = re.compile(rf"{_SECRET_WORDS}|(?<![a-z])(?:tokens?|keys?|env|auth)(?![a-z])")
#: Research code is often about tokens, keys and environments, and a review that lacks it is blind.
_SECRET_CODE = re.compile(rf"{_SECRET_WORDS}|(?<![a-z])(?:tokens?|keys?|auth)\.|env\.sh")
_SECRET = re.compile(
    r"\b(?:sk-|hf_|gh[pousr]_|xox[bap]-|AKIA|AIza)[\w-]{16,}"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY(?s:.*?)(?:-----END[A-Z -]*|\Z)"
    r"""|(?P<name>(?i:key|token|secret|password)["']?\s*[:=]\s*["']?)(?=[\w/+-]*[A-Za-z])(?![\d.]+e[-+]?\d+\b)[\w/+-]{12,}"""
    r"|(?<=://)[^\s/:]+:[^\s/@]+(?=@)"
)


def without_secrets(text: str) -> str:
    """Every line keeps its number."""
    return _SECRET.sub(lambda found: _withheld(found[0], found["name"] or ""), text)


def _withheld(whole: str, name: str) -> str:
    return name + "[withheld]" + "\n" * whole[len(name) :].count("\n")


class Files:
    """Only files of known kinds can be reached, and only by the names in `paths`."""

    def __init__(self, case: Case) -> None:
        self._case, self._folder = case, case.folder
        self.paper = {source.name: source for source in case.paper.sources}
        self._digests: dict[str, str] = {}

    @cached_property
    def paths(self) -> dict[str, Path]:
        folder = self._folder
        found = {folder.name_of(p): p for p in folder.files if p.suffix.lower() in _TEXTS | IMAGES}
        found |= {name: folder.root / name for name in self._case.results.files}
        offered = {name: path for name, path in found.items() if path.is_file() and _may_show(name, path)}
        return dict(sorted((offered | {name: folder.root / name for name in self.paper}).items()))

    @cached_property
    def kept_back(self) -> frozenset[str]:
        return frozenset(
            name for name, path in self._case.results.store.paths.items() if _is_secret(name, path)
        )

    @cached_property
    def selector(self) -> Selector:
        """For a reviewer's sources, which must not read what is kept back."""
        whole = self._case.checked.workspace.evaluator.selector
        values = tuple(result for result in whole.results.values if result.file not in self.kept_back)
        return Selector(replace(whole.results, values=values), whole.papers | self.kept_back)

    def is_image(self, name: str) -> bool:
        return name in self.paths and name not in self.paper and PurePosixPath(name).suffix.lower() in IMAGES

    def is_prose(self, name: str) -> bool:
        """Papers, notes and plans are their author's words, and no evidence for a value."""
        suffix, results = PurePosixPath(name).suffix.lower(), self._case.results
        is_worded = suffix in _PROSE and name not in results.files
        return is_worded or name in self.paper or name in results.not_evidence

    def matching(self, glob: str, among: Iterable[str] | None = None) -> list[str]:
        """`*` matches across folders, and a folder's name matches all that is in it."""
        glob = glob.removeprefix("./").replace("**/", "*").rstrip("/")
        names = self.paths if among is None else sorted(among)
        return [name for name in names if fnmatch(name, glob) or fnmatch(name, f"{glob}/*")]

    def source(self, name: str) -> Source:
        if name in self.kept_back and name not in self.paths:
            raise ToolError(f"{name} is kept back, since it is named like a secret")
        if name not in self.paths:
            from rapidfuzz.process import extractOne

            nearest = extractOne(name, list(self.paths))
            raise ToolError(f"{name} is not a file of the package; the nearest is {nearest and nearest[0]}")
        try:
            return self.paper.get(name) or self._folder.read(self.paths[name])
        except DamagedFileError as error:
            raise ToolError(f"{name} cannot be read as text: {error}") from error

    def lines(self, name: str) -> list[str]:
        """As a reviewer is shown them: without secrets, and without the lines that address it."""
        source = self.source(name)
        places = [source.locate(start, end) for start, end, _ in find_instructions(source)]
        withheld = {line for place in places for line in range(place.line, place.end_line + 1)}
        lines = enumerate(without_secrets(source.text).split("\n"), 1)
        return ["[withheld]" if number in withheld else line for number, line in lines]

    def hits(self, words: Sequence[str], names: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """The file, line and column of each line that holds one of the words, in any case."""
        wanted = re.compile("|".join(map(re.escape, words)), re.IGNORECASE)
        for name in names:
            source, last = self.source(name), 0
            for found in wanted.finditer(source.text):
                if (place := source.locate(*found.span())).line > last:
                    last = place.line
                    yield name, place.line, place.column

    def searchable(self, glob: str) -> list[str]:
        """The text files that a glob matches, the paper aside."""
        names = []
        for name in self.matching(glob):
            with suppress(ToolError):
                if name not in self.paper and not self.is_image(name) and self.source(name):
                    names.append(name)
        return names

    def image(self, name: str, page: int = 1) -> Image:
        if not (self.is_image(name) or (name in self.paper and name.lower().endswith(".pdf"))):
            raise ToolError(f"{name} is not an image or a PDF of the package")
        data = self.paths[name].read_bytes()
        try:
            return Image(_rendered(data, page) if name.lower().endswith(".pdf") else data).within_limits()
        except DamagedFileError as error:
            raise ToolError(f"{name} cannot be shown: {error}") from error

    def pages_with(self, caption: str) -> Iterator[tuple[str, int]]:
        """The page of the compiled paper that has a caption."""
        from rapidfuzz.fuzz import partial_ratio

        for name, pages in self._compiled.items():
            scores = [partial_ratio(caption[:200], text) for text in pages]
            if max(scores, default=0) > 75:
                yield name, scores.index(max(scores)) + 1

    @cached_property
    def _compiled(self) -> dict[str, list[str]]:
        import pypdfium2

        found, stems = {}, (PurePosixPath(self._case.paper.file).stem, self._folder.root.name, "paper")
        for name in (n for n in self.matching("*.pdf") if PurePosixPath(n).stem in stems):
            with suppress(pypdfium2.PdfiumError):
                pages = islice(pypdfium2.PdfDocument(self.paths[name].read_bytes()), 100)
                found[name] = [page.get_textpage().get_text_range() for page in pages]
        return found

    def digest(self, glob: str) -> str:
        """Of a file, or with `ALL_CODE` of every script. Line endings and withheld secrets make no odds."""
        if glob not in self._digests:
            if glob == ALL_CODE:
                scripts = [name for name in self.paths if PurePosixPath(name).suffix.lower() in CODE]
                content = "".join(name + self.digest(name) for name in scripts).encode()
            elif glob not in self.paths:
                return ""
            else:
                content = self.shareable(glob)
            self._digests[glob] = sha256(content.replace(b"\r\n", b"\n").rstrip()).hexdigest()[:16]
        return self._digests[glob]

    def shareable(self, name: str) -> bytes:
        """The file as an agent may have it."""
        with suppress(ToolError):
            if name not in self.paper and PurePosixPath(name).suffix.lower() in _TEXTS:
                return without_secrets(self.source(name).text).encode("utf-8", "replace")
        return self.paths[name].read_bytes()


def _is_secret(name: str, path: Path) -> bool:
    real = path.resolve()
    pattern = _SECRET_CODE if real.suffix.lower() in CODE else _SECRET_FILE
    return bool(pattern.search(f"{name} {real.name}".lower())) or real.name.startswith(".")


def _may_show(name: str, path: Path) -> bool:
    if _is_secret(name, path) or steers_agents(PurePosixPath(name)):
        return False
    # A saved review or report holds every word that it found absent, and is no evidence.
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return not is_own_output(file.read(1000))
    return False


def _rendered(pdf: bytes, page: int) -> bytes:
    import pypdfium2

    try:
        shown, saved = pypdfium2.PdfDocument(pdf)[page - 1], io.BytesIO()
        shown.render(scale=1500 / max(shown.get_size())).to_pil().save(saved, "PNG")
    except (pypdfium2.PdfiumError, IndexError) as error:
        raise DamagedFileError(f"it has no page {page} that can be read") from error
    return saved.getvalue()

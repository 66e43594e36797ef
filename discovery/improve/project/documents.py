"""What a project says of itself: its paper, its README and its references. It may have none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.discovery.improve.project.files import Files, as_text, walk
from holdsup.discovery.improve.templating import one_line

_PAPER_FILES = (".tex", ".bib", ".sty", ".cls", ".bst", ".lock")
_PLAIN_PREAMBLE = "\\documentclass{article}\n\\usepackage[margin=3cm]{geometry}\n\\date{}"
_BYLINE = re.compile(r"\\(?:title|author|affil\w*|institute|email)\s*(?:\[[^\]]*\])?\s*\{")
_ENTRY = re.compile(r"@(?:article|inproceedings|book|incollection|misc|phdthesis|techreport)\s*\{", re.I)
FEWEST_WORDS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Documents:
    #: The text of the LaTeX, bibliographies, styles and locks, by path within `paper/`.
    paper: Mapping[str, str]
    #: The paper's main file, or nothing.
    main: str
    readme: str

    @property
    def preamble(self) -> str:
        """Without the byline, since the baseline's authors did not write the new paper."""
        if not self.main:
            return _PLAIN_PREAMBLE
        text = re.sub(r"(?<!\\)%.*", "%", self.paper[self.main]).partition("\\begin{document}")[0]
        while byline := _BYLINE.search(text):
            text = text[: byline.start()] + text[_end_of_group(text, byline.end()) :]
        return text.strip()

    @property
    def opening(self) -> str:
        """The README's first paragraph of prose, as plain text."""
        from markdown_it import MarkdownIt

        tokens = MarkdownIt().parse(self.readme)
        for opener, inline in pairwise(tokens):
            if opener.type == "paragraph_open" and not opener.level:
                kinds = ("text", "code_inline", "softbreak")
                text = one_line("".join(t.content or " " for t in inline.children or () if t.type in kinds))
                if len(text.split()) >= FEWEST_WORDS and text.endswith("."):
                    return re.sub(r" ([.,;)])", r"\1", text)
        return ""


def read_documents(folder: Path, code: Files) -> Documents:
    paths = [path for path in walk(folder) if path.suffix in _PAPER_FILES] if folder.is_dir() else []
    paper = {path.relative_to(folder).as_posix(): _text(path) for path in paths}
    whole = [name for name, text in paper.items() if name.endswith(".tex") and "\\begin{document}" in text]
    main = max(
        whole, key=lambda n: ("{standalone}" not in paper[n], -n.count("/"), len(paper[n])), default=""
    )
    readme = next((as_text(code[name]) for name in code if name.lower().startswith("readme")), "")
    if not any(name.endswith(".bib") for name in paper):
        elsewhere = [readme, *(as_text(code[name]) for name in code if name.endswith(".bib"))]
        if found := {_key(entry): entry for text in elsewhere for entry in _entries(text)}:
            paper["references.bib"] = "\n\n".join(found.values()) + "\n"
    return Documents(paper, main, readme)


def _entries(text: str) -> list[str]:
    return [text[start.start() : _end_of_group(text, start.end())] for start in _ENTRY.finditer(text)]


def _key(entry: str) -> str:
    return entry.partition("{")[2].partition(",")[0].strip()


def _end_of_group(text: str, start: int) -> int:
    """The place after the brace that closes the group which is open at `start`."""
    depth = 1
    for token in re.finditer(r"\\.|[{}]", text[start:]):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return start + token.end()
    return len(text)


def _text(path: Path) -> str:
    try:
        return read_text(path)
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error

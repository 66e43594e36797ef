"""Read a LaTeX paper."""

import re
from pathlib import Path

from holdsup.audit.folder import Damage, Folder
from holdsup.audit.paper.document import CrossReference, Figure, Paper
from holdsup.audit.paper.latex.layout import Layout
from holdsup.audit.paper.latex.macros import take_definitions
from holdsup.audit.paper.latex.masking import HIDDEN, group_end
from holdsup.audit.paper.latex.repair import repair
from holdsup.audit.paper.latex.splicing import Spliced, splice
from holdsup.audit.paper.latex.tokens import Token, Tokeniser
from holdsup.audit.report import Location

_IMAGE_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg")


def read_latex(folder: Folder, path: Path) -> Paper:
    spliced = splice(folder, path)
    text, macros = take_definitions(spliced.text)
    start, end = _body(text)
    body, typos = repair(text[start:end])
    tokeniser = Tokeniser(macros)
    tokens = list(tokeniser.tokens(body))

    def locate(first: int, last: int) -> Location:
        return spliced.locate(start + first, start + last)

    if tokeniser.runaway:
        typos.append((*tokeniser.runaway, "this macro expands without end"))
    layout = Layout(locate)
    layout.set(iter(tokens))
    references = tuple(
        CrossReference(label.strip(), locate(*token.span))
        for token in tokens
        if token.kind == "reference"
        for label in token.value.split(",")
    )
    search_path = _search_path(text, folder, path)
    figures = tuple(
        Figure(token.value, locate(*token.span), _exists(token.value, search_path, folder))
        for token in tokens
        if token.kind == "includegraphics"
    )
    return Paper(
        file=folder.name_of(path),
        title=_title(text, tokeniser),
        passages=tuple(layout.passages),
        tables=tuple(layout.tables),
        figures=figures,
        references=references,
        labels=_labels(spliced, tokens),
        damage=(*spliced.damage, *(Damage(locate(first, last), what) for first, last, what in typos)),
        swallowed=tuple(spliced.swallowed),
    )


def _body(text: str) -> tuple[int, int]:
    """The span of the document environment. A fragment without one is all body."""
    opening = re.search(r"\\begin\{document\}", text)
    closing = text.find("\\end{document}")
    return opening.end() if opening else 0, closing if closing >= 0 else len(text)


def _title(text: str, tokeniser: Tokeniser) -> str:
    command = re.search(r"\\(?:icml)?title\s*(?:\[[^\]]*\])?\s*(?=\{)", text)
    end = command and group_end(text, command.end())
    if not command or not end:
        return ""
    tokens = tokeniser.tokens(repair(text[command.end() : end])[0])
    return "".join(token.value if token.kind == "text" else " " for token in tokens).strip()


def _labels(spliced: Spliced, tokens: list[Token]) -> frozenset[str] | None:
    """Labels also stand in equations and listings, which are masked before parsing."""
    if spliced.damage or "\\externaldocument" in spliced.text:
        return None
    written = re.findall(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}", spliced.text)
    options = re.findall(r"\blabel\s*=\s*\{?([^,\]{}\s]+)", spliced.unmasked)
    expanded = [token.value for token in tokens if token.kind == "label"]
    return frozenset(label.replace(HIDDEN, "").strip() for label in (*written, *options, *expanded))


def _search_path(text: str, folder: Folder, paper: Path) -> list[Path]:
    declared = re.search(r"\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)", text)
    places = re.findall(r"\{([^{}]*)\}", declared[1]) if declared else []
    return [paper.parent, folder.root, *(paper.parent / place for place in places)]


def _exists(name: str, search_path: list[Path], folder: Folder) -> bool:
    return any(
        folder.has_file(base / f"{name}{suffix}") for base in search_path for suffix in _IMAGE_SUFFIXES
    )

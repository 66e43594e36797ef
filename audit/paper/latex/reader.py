"""Read a LaTeX paper."""

import re
from pathlib import Path

from holdsup.audit.folder import Damage, Folder
from holdsup.audit.paper.document import CrossReference, Paper, Pointer
from holdsup.audit.paper.figures import find_figure
from holdsup.audit.paper.latex.layout import Layout
from holdsup.audit.paper.latex.macros import take_definitions
from holdsup.audit.paper.latex.masking import HIDDEN, group_end, hide, listing_spans
from holdsup.audit.paper.latex.numbering import numbered_in
from holdsup.audit.paper.latex.repair import repair
from holdsup.audit.paper.latex.splicing import Spliced, splice
from holdsup.audit.paper.latex.tokens import Token, Tokeniser
from holdsup.audit.paper.text import verbatim
from holdsup.audit.report import NotChecked

_COMMAND = re.compile(r"\\([a-zA-Z]+)")
_COMPUTED_INPUT = re.compile(r"\\(?:input|include)\s*\{[^{}]*\\[^{}]*\}")


def read_latex(folder: Folder, path: Path) -> Paper:
    spliced = splice(folder, path)
    text, macros = take_definitions(spliced.text)
    body, typos = repair(_printed_part(text))
    tokeniser = Tokeniser(macros)
    tokens = list(tokeniser.tokens(body))
    locate = spliced.locate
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
    file = folder.name_of(path)
    figures = tuple(
        find_figure(folder, file, token.value, locate(*token.span))
        for token in tokens
        if token.kind == "includegraphics"
    )
    computed_inputs = (
        NotChecked(match[0], "an input whose name is made by a macro is not followed")
        for match in _COMPUTED_INPUT.finditer(body)
    )
    return Paper(
        file=file,
        title=_title(text, tokeniser),
        passages=tuple(layout.passages),
        tables=tuple(layout.tables),
        figures=figures,
        references=references,
        labels=_labels(spliced, tokens),
        damage=(*spliced.damage, *(Damage(locate(first, last), what) for first, last, what in typos)),
        swallowed=tuple(spliced.swallowed),
        not_checked=(*spliced.not_checked, *computed_inputs),
        sources=tuple(spliced.sources),
        listings=tuple(verbatim(s, *span) for s in spliced.sources for span in listing_spans(s.text)),
        pointers={t.span[0]: _pointer(t, body) for t in tokens if t.kind in ("citation", "reference")},
        numbered=numbered_in(text),
    )


def _pointer(token: Token, body: str) -> Pointer:
    command = _COMMAND.match(body, token.span[0])
    keys = tuple(key.strip() for key in token.value.split(","))
    return Pointer(command[1] if command else "", keys, token.kind == "citation")


def _printed_part(text: str) -> str:
    """The text with its preamble masked, but for the abstract, which some classes put there."""
    text = text.partition("\\end{document}")[0]
    preamble, opening, body = text.partition("\\begin{document}")
    if not opening:  # A fragment is all body.
        return text
    start, end = _abstract_span(preamble)
    return hide(preamble[:start]) + preamble[start:end] + hide(preamble[end:] + opening) + body


def _abstract_span(preamble: str) -> tuple[int, int]:
    if environment := re.search(r"\\begin\{abstract\}.*?\\end\{abstract\}", preamble, re.DOTALL):
        return environment.span()
    if command := re.search(r"\\abstract\s*(?=\{)", preamble):
        return command.start(), group_end(preamble, command.end()) or command.start()
    return 0, 0


def _title(text: str, tokeniser: Tokeniser) -> str:
    command = re.search(r"\\(?:icml)?title\s*(?:\[[^\]]*\])?\s*(?=\{)", text)
    end = command and group_end(text, command.end())
    if not command or not end:
        return ""
    tokens = tokeniser.tokens(repair(text[command.end() : end])[0])
    return "".join(token.value if token.kind == "text" else " " for token in tokens).strip()


def _labels(spliced: Spliced, tokens: list[Token]) -> frozenset[str] | None:
    """Labels also stand in equations and listings, which are masked before parsing."""
    if spliced.damage or _COMPUTED_INPUT.search(spliced.text) or "\\externaldocument" in spliced.text:
        return None
    written = re.findall(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}", spliced.text)
    options = re.findall(r"\blabel\s*=\s*\{?([^,\]{}\s]+)", spliced.unmasked)
    expanded = [token.value for token in tokens if token.kind == "label"]
    return frozenset(label.replace(HIDDEN, "").strip() for label in (*written, *options, *expanded))

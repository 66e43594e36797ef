"""Flatten pylatexenc's tree into a stream of text and marks, expanding the paper's own macros."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pylatexenc import latexwalker

from holdsup.audit.paper.latex import commands
from holdsup.audit.paper.latex.macros import Macro
from holdsup.audit.paper.latex.masking import HIDDEN
from holdsup.audit.paper.latex.repair import MATHS_SHIFT, repair
from holdsup.audit.paper.symbols import SYMBOLS
from holdsup.audit.paper.text import CITATION, REFERENCE

DEEPEST_EXPANSION = 8
#: Characters of macro bodies and arguments, counted at each use.
MOST_EXPANDED = 500_000

Node = Any
Span = tuple[int, int]

_PIECES = re.compile(rf"#\d|---?|``|''|~|\n[ \t]*\n\s*|{MATHS_SHIFT}|{HIDDEN}+")
#: Commands in which a row break only starts a new line of one cell.
_STACKS = frozenset({"makecell", "shortstack", "thead", "multirow", "parbox"})
_LIGATURES = {"--": "–", "---": "—", "``": '"', "''": '"', "~": " "}
#: It starts inside a word that follows a word, so it is no argument that lacks its braces.
#: The same goes for the rest of a masked stretch.
_RUNNING_TEXT = re.compile(rf"(?<=[\w,.] \w\w\w)[A-Za-z0-9 ,.;:()]*[A-Za-z0-9,.]|(?<={HIDDEN * 9}){HIDDEN}+")
_MIDRULE = re.compile(r"\\cmidrule\s*(?:\[[^\]]*\])?\s*(?:\([^)]*\))?\s*\{[^{}]*\}")
_LENGTH = r"[-+]?(?:\d+\.?\d*|\.\d+)\s?(?:pt|em|ex|cm|mm|in|bp|pc|sp|mu|fil+|\\[a-z]+)"
#: TeX's own way to set a length or a penalty, without braces: `\itemsep0pt`, `\vskip -2mm plus 1fil`.
_ASSIGNMENT = re.compile(
    r"\\(?:[a-z]*(?:sep|skip|indent|kern|margin|width|height)|hsize|emergencystretch|raise|lower)"
    rf"\s*=?\s*{_LENGTH}(?:\s*(?:plus|minus)\s*{_LENGTH})*"
    r"|\\(?:[a-z]*(?:penalty|badness|tolerance)|looseness)\s*=?\s*-?\d+"
)


@dataclass(frozen=True, slots=True)
class Token:
    """Text (`kind` is "text") or a mark of structure, such as "row", "begin" or "heading"."""

    kind: str
    value: str
    span: Span
    #: Where the command that made it bold stands.
    bold: Span | None = None


@dataclass(frozen=True, slots=True)
class _Scope:
    bold: Span | None = None
    #: Inside a macro's body: where the macro was used, and its arguments with their own scope.
    use: Span | None = None
    arguments: tuple[Node, ...] = ()
    caller: "_Scope | None" = None
    depth: int = 0


class _Walker(latexwalker.LatexWalker):  # type: ignore[misc]
    """pylatexenc makes a token of each character. Running text can go in one."""

    def get_token(self, pos: int, *more: Any, **named: Any) -> Any:
        if run := _RUNNING_TEXT.match(self.s, pos):
            return latexwalker.LatexToken(tok="char", arg=run[0], pos=pos, len=len(run[0]), pre_space="")
        return super().get_token(pos, *more, **named)


class Tokeniser:
    def __init__(self, macros: dict[str, Macro]) -> None:
        known = {*commands.HEADINGS, *commands.CITATIONS, *commands.REFERENCES, *commands.RULES, "caption"}
        self._macros = {name: macro for name, macro in macros.items() if name not in known}
        self._context = commands.parser_context(self._macros)
        self._bodies: dict[str, Sequence[Node]] = {}
        self._expanded = 0
        #: The first macro that was too deep or too prolific to expand.
        self.runaway: Span | None = None

    def tokens(self, text: str) -> Iterator[Token]:
        return self._nodes(self._parse(text), _Scope())

    def _parse(self, text: str) -> Sequence[Node]:
        # pylatexenc cannot express the round brackets of \cmidrule, or an argument that is a bare length.
        for unparsed in (_MIDRULE, _ASSIGNMENT):
            text = unparsed.sub(lambda match: HIDDEN * len(match[0]), text)
        walker = _Walker(text, latex_context=self._context, tolerant_parsing=True)
        nodes: Sequence[Node] = walker.get_latex_nodes()[0]
        return nodes

    def _nodes(self, nodes: Sequence[Node], scope: _Scope) -> Iterator[Token]:
        outer = scope
        for node in filter(None, nodes):
            span = scope.use or (node.pos, node.pos + node.len)
            if isinstance(node, latexwalker.LatexCharsNode):
                yield from self._characters(node, scope)
            elif isinstance(node, latexwalker.LatexMacroNode):
                if node.macroname in commands.BOLD_SWITCHES:
                    scope = replace(scope, bold=span)
                elif node.macroname == "\\":
                    scope = outer
                yield from self._command(node, span, scope)
            elif isinstance(node, latexwalker.LatexSpecialsNode):
                scope = outer
                yield Token("cell", "", span)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                yield Token("begin", node.environmentname, span)
                yield from self._nodes(node.nodelist, scope)
                yield Token("end", node.environmentname, span)
            else:
                yield from self._nodes(getattr(node, "nodelist", None) or (), scope)

    def _characters(self, node: Node, scope: _Scope) -> Iterator[Token]:
        def token(kind: str, value: str, start: int, end: int) -> Token:
            return Token(kind, value, scope.use or (node.pos + start, node.pos + end), scope.bold)

        position = 0
        for match in _PIECES.finditer(node.chars):
            yield token("text", node.chars[position : match.start()], position, match.start())
            position, piece = match.end(), match[0]
            if piece[0] == "#" and scope.caller:
                # An argument used many times, in a macro nested in itself, multiplies too.
                self._expanded += 1 + sum(
                    used.len for used in scope.arguments[int(piece[1]) - 1 :][:1] if used
                )
                if self._expanded > MOST_EXPANDED:
                    self.runaway = self.runaway or scope.use
                    return
                number = int(piece[1])
                caller = replace(scope.caller, bold=scope.bold or scope.caller.bold)
                yield from self._nodes(scope.arguments[number - 1 : number], caller)
            elif piece == MATHS_SHIFT:
                yield token("maths", "", *match.span())
            elif piece[0] == "\n":
                yield token("break", "", *match.span())
            elif piece[0] != HIDDEN:
                yield token("text", _LIGATURES.get(piece, piece), *match.span())
        yield token("text", node.chars[position:], position, len(node.chars))

    def _command(self, node: Node, span: Span, scope: _Scope) -> Iterator[Token]:
        name = node.macroname
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        own_span = scope.use or (node.pos, node.pos + len(name) + 1)

        def text(value: str, where: Span = own_span) -> Token:
            return Token("text", value, where, scope.bold)

        def argument(position: int) -> str:
            tokens = self._nodes(arguments[position:][:1], scope)
            return "".join(token.value for token in tokens if token.kind == "text").strip()

        if name in self._macros:
            yield from self._expand(name, arguments, span if arguments else own_span, scope)
        elif name in SYMBOLS:
            yield text(SYMBOLS[name])
        elif name in commands.CITATIONS:
            yield Token("citation", argument(-1), span)
            yield text(CITATION, span)
        elif name in commands.REFERENCES:
            yield Token("reference", argument(-1), span)
            yield text(REFERENCE, span)
        elif name in ("label", "includegraphics"):
            yield Token(name, argument(-1), span)
        elif name in commands.HEADINGS or name in ("caption", "captionof", "footnote", "abstract"):
            yield Token("begin", name.removesuffix("of"), span)
            yield from self._nodes(arguments[-1:], scope)
            yield Token("end", name.removesuffix("of"), span)
        elif name in commands.RULES:
            yield Token("rule", name, span)
        elif name in ("\\", "tabularnewline", "item", "par"):
            yield Token({"item": "item", "par": "break"}.get(name, "row"), "", span)
            yield from self._nodes(arguments if name == "item" else (), replace(scope, bold=span))
        elif name in ("textsuperscript", "tnote", "textsubscript"):
            yield text("_" if name == "textsubscript" else "^")
            yield from self._nodes(arguments, scope)
        elif name in ("frac", "tfrac", "dfrac", "nicefrac", "SI", "qty"):
            yield from self._nodes(arguments[-2:-1], scope)
            yield text("/" if "frac" in name else " ")
            yield from self._nodes(arguments[-1:], scope)
        elif name in commands.WRAPPERS:
            if name in ("multicolumn", "multirow"):
                yield Token(name, argument(0 if name == "multicolumn" else 1), span)
            inner = replace(scope, bold=own_span) if name in commands.BOLD_COMMANDS else scope
            for token in self._nodes(arguments[-1:], inner):
                breaks_a_line = token.kind == "row" and name in _STACKS
                yield text(" ") if breaks_a_line else token
        if node.macro_post_space and not arguments and name != "\\":
            yield text(" ")

    def _expand(self, name: str, arguments: Sequence[Node], use: Span, scope: _Scope) -> Iterator[Token]:
        macro = self._macros[name]
        self._expanded += 1 + len(macro.body)
        if scope.depth >= DEEPEST_EXPANSION or self._expanded > MOST_EXPANDED:
            self.runaway = self.runaway or use
            return
        if name not in self._bodies:
            self._bodies[name] = self._parse(repair(macro.body)[0])
        if arguments and arguments[0] is None and macro.default:
            arguments = [latexwalker.LatexCharsNode(chars=macro.default, pos=use[0], len=0), *arguments[1:]]
        inner = _Scope(scope.bold, use, tuple(arguments), scope, scope.depth + 1)
        yield from self._nodes(self._bodies[name], inner)

"""The settings written in a package's scripts. Nothing is run."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from holdsup.audit.code.modules import Module
from holdsup.audit.code.reading import read_code
from holdsup.audit.folder import Folder, Source
from holdsup.audit.report import Evidence, Location
from holdsup.audit.settings.concepts import OPTIMISERS
from holdsup.core.errors import DamagedFileError

LARGEST_SCRIPT = 1_000_000
_NAMING = (ast.Assign, ast.AnnAssign, ast.Dict, ast.arguments, ast.For, ast.BinOp, ast.Call)
_FLAG = re.compile(r"--([\w-]+)[ =]((?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?)(?![\w.])")


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: float
    location: Location
    #: Where it is in a result file. In a script, its place is its line.
    pointer: str = ""

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.location.file, self.pointer or f"/{self.location.line}/{self.name}", self.value)

    @property
    def place(self) -> str:
        return (
            f"{self.location.file} {self.pointer}"
            if self.pointer
            else f"{self.location.file}:{self.location.line}"
        )


@dataclass(frozen=True, slots=True)
class Script:
    file: str
    settings: tuple[Setting, ...]
    #: Each optimiser that it makes, as a setting with that name.
    optimisers: tuple[Setting, ...]


def read_scripts(folder: Folder) -> tuple[Script, ...]:
    scripts = [_read_python(module) for module in folder.parsed(read_code).modules]
    for path in folder.files:
        if path.suffix == ".sh" and path.stat().st_size <= LARGEST_SCRIPT:
            with suppress(DamagedFileError):
                scripts.append(_read_shell(folder.read(path)))
    return tuple(sorted(scripts, key=lambda script: script.file))


def _read_shell(source: Source) -> Script:
    flags = _FLAG.finditer(source.text)
    return Script(
        source.name, tuple(Setting(m[1], float(m[2]), source.locate(*m.span(2))) for m in flags), ()
    )


def _read_python(module: Module) -> Script:
    settings: list[Setting] = []
    optimisers = []
    for node in ast.walk(module.tree):
        for name, expression in _named_expressions(node) if isinstance(node, _NAMING) else ():
            settings += (
                Setting(name, value, module.locate(literal)) for literal, value in _literals(expression)
            )
        if isinstance(node, ast.Call) and (name := _name_of(node.func)) in OPTIMISERS:
            optimisers.append(Setting(name, 1, module.locate(node.func)))
    return Script(module.name, tuple(settings), tuple(optimisers))


def _named_expressions(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets, value):
            yield from ((_name_of(target), value) for target in targets)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield _name_of(target), value
        case ast.Dict(keys, values):
            yield from ((_text_of(key), value) for key, value in zip(keys, values, strict=True))
        case ast.arguments():
            named = [*node.posonlyargs, *node.args][::-1]
            pairs = (
                *zip(named, node.defaults[::-1], strict=False),
                *zip(node.kwonlyargs, node.kw_defaults, strict=True),
            )
            yield from ((argument.arg, default) for argument, default in pairs if default)
        case ast.For(target=target, iter=ast.Call(func=ast.Name("range"), args=[count])):
            yield _name_of(target), count
        case ast.For(target=target, iter=values):
            yield _name_of(target), values
        case ast.BinOp(ast.Constant() as weight, ast.Mult(), term) | ast.BinOp(
            term, ast.Mult(), ast.Constant() as weight
        ):
            yield f"{_name_of(term)} weight" * ("loss" in _name_of(term).lower()), weight
        case ast.BinOp(op=ast.Mod(), right=period):
            yield "every", period
        case ast.Call():
            yield from _named_arguments(node)


def _named_arguments(call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    """Keywords; the default of an option or of `get`; and what is passed to seed or drop out."""
    function, label = (
        _name_of(call.func),
        max((_text_of(argument) for argument in call.args[:2]), key=len, default=""),
    )
    for keyword in call.keywords:
        yield (label if keyword.arg == "default" else keyword.arg or "").lstrip("-"), keyword.value
    if function == "get" and len(call.args) == 2:
        yield label, call.args[1]
    elif call.args and re.search("seed|dropout", function, re.IGNORECASE):
        first = call.args[0]
        yield function, first.left if isinstance(first, ast.BinOp) else first


def _literals(node: ast.expr) -> Iterator[tuple[ast.expr, float]]:
    match node:
        case ast.Constant(value=int() | float() as value) if (
            not isinstance(value, bool) and abs(value) < 1e100
        ):
            yield node, float(value)
        case ast.IfExp(body=body, orelse=orelse):
            yield from (*_literals(body), *_literals(orelse))
        case ast.List(elts=items) | ast.Tuple(elts=items):
            yield from (literal for item in items[:20] for literal in _literals(item))


def _name_of(node: ast.expr) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=function):
            return _name_of(function)
        case ast.Subscript(slice=key):
            return _text_of(key)
    return ""


def _text_of(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""

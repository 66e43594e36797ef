"""What the code says about a name, whether or not it runs."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.modules import Module


@dataclass(frozen=True, slots=True, eq=False)
class Uses:
    #: What it is set to, as a keyword argument, a dictionary's entry or a variable.
    writes: Sequence[tuple[Module, ast.expr]]
    #: Whether it is used for anything but being handed on under the same name.
    is_read: bool


def index_names(code: Code) -> dict[str, list[Module]]:
    modules = defaultdict(list)
    for module in code.modules:
        for name in dict.fromkeys(re.findall(r"\w+", module.text)):
            modules[name].append(module)
    return dict(modules)


def uses_of(code: Code, name: str) -> Uses:
    writes, is_read = [], False
    for module in code.derived(index_names).get(name, ()):
        passive: set[ast.AST] = set()
        for node in _nodes_on(module.tree, [n for n, line in enumerate(module.lines, 1) if name in line]):
            for target, value in _written(node):
                if spelt_name(target) == name or getattr(target, "arg", "") == name:
                    is_handed_on = spelt_name(value) == name
                    passive.update([target, value] if is_handed_on else [target])
                    writes += [] if is_handed_on else [(module, value)]
            if node in passive:
                # The key of `config["gate"]` is part of it. A keyword's value is not.
                passive.update(() if isinstance(node, ast.keyword) else ast.iter_child_nodes(node))
            elif spelt_name(node) == name:
                is_read = True
    return Uses(writes, is_read)


def _nodes_on(tree: ast.AST, lines: list[int]) -> list[ast.AST]:
    """The nodes that touch these lines, each before its children. Walking whole trees takes too long."""
    nodes = [tree]
    for node in nodes:
        for child in ast.iter_child_nodes(node):
            position = bisect_left(lines, getattr(child, "lineno", 0))
            if position < len(lines) and lines[position] <= getattr(child, "end_lineno", lines[-1]):
                nodes.append(child)
    return nodes


def _written(node: ast.AST) -> Iterator[tuple[ast.AST, ast.expr]]:
    match node:
        case ast.keyword(value=value):
            yield node, value
        case ast.Assign(targets, value):
            parts = (part for target in targets for part in getattr(target, "elts", [target]))
            yield from ((part, value) for part in parts if not _is_handed_over(part))
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield target, value
        case ast.Dict(keys, values):
            yield from ((key, value) for key, value in zip(keys, values, strict=True) if key)


def _is_handed_over(target: ast.expr) -> bool:
    """`model.config.use_cache = False` is for a library to read."""
    return isinstance(target, ast.Attribute) and isinstance(target.value, ast.Attribute)


def spelt_name(node: ast.AST) -> str:
    """`gate`, of `gate`, `self.gate`, `config["gate"]` and `config.get("gate")`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str() as name):
            return name
        case ast.Subscript(slice=ast.Constant() as key):
            return spelt_name(key)
        case ast.Call(ast.Attribute(attr="get"), [ast.Constant() as key, *_]):
            return spelt_name(key)
    return ""

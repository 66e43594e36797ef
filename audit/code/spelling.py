"""What the code says, whether or not it runs. It can only clear a suspicion, never raise one."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from holdsup.audit.code.modules import Module
from holdsup.audit.code.reading import Code


@dataclass(frozen=True, slots=True, eq=False)
class Write:
    """A keyword argument, a dictionary's entry or an assignment."""

    module: Module
    value: ast.expr


@dataclass(frozen=True, slots=True, eq=False)
class Spelling:
    writes: Mapping[str, Sequence[Write]]
    #: The variables, attributes and keys that are used for anything but being handed on under the same name.
    reads: Set[str]


def read_spelling(code: Code) -> Spelling:
    writes: dict[str, list[Write]] = defaultdict(list)
    reads: set[str] = set()
    for module in code.modules:
        passive: set[ast.AST | None] = set()
        for node in ast.walk(module.tree):
            if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Constant):
                is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
                if isinstance(node, ast.Subscript):
                    passive.add(node.slice)
                reads.update([] if is_stored or node in passive else [spelt_name(node)])
            elif isinstance(node, ast.keyword | ast.Assign | ast.AnnAssign | ast.Dict):
                passive.update(getattr(node, "keys", ()))
                for name, value in _written(node):
                    if spelt_name(value) == name and not isinstance(value, ast.Constant):
                        passive.add(value)
                    else:
                        writes[name].append(Write(module, value))
    return Spelling(dict(writes), reads)


def _written(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.keyword(arg=str() as name, value=value):
            yield name, value
        case ast.Assign(targets, value):
            yield from ((spelt_name(target), value) for target in targets)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield spelt_name(target), value
        case ast.Dict(keys, values):
            yield from ((spelt_name(key), value) for key, value in zip(keys, values, strict=True) if key)


def spelt_name(node: ast.AST) -> str:
    """`gate`, of `gate`, `self.gate`, `config["gate"]` and `config.get("gate")`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str() as name):
            return name
        case ast.Subscript(slice=ast.Constant() as key) | ast.Call(
            ast.Attribute(attr="get"), [ast.Constant() as key, *_]
        ):
            return spelt_name(key)
    return ""

"""The functions of a Python file, and a hash of the part of it that a run executed."""

import ast
import threading
import warnings
from collections.abc import Collection, Iterator

from holdsup.core.records.contents import sha256

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

#: Held by any thread that parses Python: in 3.11, two calls of `ast.parse` at once can raise SystemError.
PARSING = threading.RLock()


def parse_python(source: str | bytes) -> ast.Module | None:
    try:
        with PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def definitions(tree: ast.AST) -> Iterator[tuple[str, Definition]]:
    """Every function and class, with a name such as `Gate.forward`."""
    waiting = [("", tree)]
    while waiting:
        prefix, parent = waiting.pop()
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, Definition):
                yield prefix + node.name, node
                waiting.append((f"{prefix}{node.name}.", node))
            elif not isinstance(node, ast.expr):
                waiting.append((prefix, node))


def functions_at(tree: ast.Module, first_lines: Collection[tuple[str, int]]) -> tuple[str, ...]:
    """Qualify the names that the interpreter gave. It counts a function from its first decorator."""
    found = {
        name
        for name, node in definitions(tree)
        if isinstance(node, Function)
        and any((node.name, part.lineno) in first_lines for part in (node, *node.decorator_list))
    }
    return tuple(sorted(found))


def executed_essence(source: str | bytes, executed: Collection[str]) -> str:
    """Layout, comments, docstrings and functions that were never entered do not change this hash."""
    if not (tree := parse_python(source)):
        return ""
    idle = {node for name, node in definitions(tree) if isinstance(node, Function) and name not in executed}
    try:
        return sha256(_spelt(tree, idle).encode(errors="backslashreplace"))
    except (RecursionError, ValueError):
        return ""


def _spelt(node: object, idle: Collection[ast.AST]) -> str:
    """Unlike `ast.dump`, this leaves out empty fields, which newer versions of Python keep adding."""
    if isinstance(node, list):
        return ",".join(_spelt(item, idle) for item in node if item not in idle and not _is_prose(item))
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # Some versions put empty strings among the parts.
        parts = [part for part in node.values if not (isinstance(part, ast.Constant) and part.value == "")]
        return f"f({_spelt(parts, idle)})"
    if not isinstance(node, ast.AST):
        return "" if node is None else ascii(node)
    fields = ((name, _spelt(value, idle)) for name, value in sorted(ast.iter_fields(node)))
    return f"{type(node).__name__}({';'.join(f'{name}={text}' for name, text in fields if text)})"


def _is_prose(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)

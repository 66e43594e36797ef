"""The numbers that Python code gives a name to, and the name of each."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

NAMING = (ast.Assign, ast.AnnAssign, ast.Dict, ast.arguments, ast.For, ast.comprehension, ast.BinOp, ast.Call)
LONGEST_LIST = 20
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
#: Calls that give one of their arguments.
_WRAPPERS = ("int", "float", "min", "array", "tensor", "field", "Field")
_SIZED_LAYERS = ("Linear", "Dense", "Conv1d", "Conv2d", "LSTM", "GRU", "Embedding")


def named_expressions(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign([ast.Tuple(elts=targets)], ast.Tuple(elts=values)):
            yield from zip(map(name_of, targets), values, strict=False)
        case ast.Assign(targets, value):
            yield from ((name_of(target), value) for target in targets)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield name_of(target), value
        case ast.Dict(keys, values):
            yield from ((_text_of(key), value) for key, value in zip(keys, values, strict=True))
        case ast.arguments():
            yield from defaults_of(node)
        case ast.For(target=target, iter=values) | ast.comprehension(target=target, iter=values):
            count = _count_of_range(values)
            yield name_of(target), count or values
        case ast.BinOp(ast.Constant() as weight, ast.Mult(), term) | ast.BinOp(
            term, ast.Mult(), ast.Constant() as weight
        ):
            yield f"{name_of(term)} weight" * ("loss" in name_of(term).lower()), weight
        case ast.BinOp(op=ast.Mod(), right=period):
            yield "every", period
        case ast.Call():
            yield from _named_arguments(node)


def implied_expressions(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Numbers that only their use names: a threshold, a factor, the width of a layer."""
    match node:
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [ast.Constant() as bar]):
            yield f"{name_of(left)} threshold", bar
        case ast.BinOp(ast.Constant(float()) as factor, ast.Mult(), term) | ast.BinOp(
            term, ast.Mult(), ast.Constant(float()) as factor
        ):
            yield name_of(term), factor
        case ast.Call(function, sizes) if name_of(function) in _SIZED_LAYERS:
            yield from (("width", size) for size in sizes[:2])


def count_of_repeats(name: str, values: ast.expr) -> int:
    """How many seeds a list or a range of them holds; 0 for anything else."""
    if "seed" not in name.lower():
        return 0
    if count := _count_of_range(values):
        return int(number_in(count) or 0)
    return len(values.elts) if isinstance(values, ast.List | ast.Tuple) else 0


def defaults_of(parameters: ast.arguments) -> Iterator[tuple[str, ast.expr]]:
    named = [*parameters.posonlyargs, *parameters.args][::-1]
    pairs = (
        *zip(named, parameters.defaults[::-1], strict=False),
        *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
    )
    return ((argument.arg, default) for argument, default in pairs if default)


def _count_of_range(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Call(func=ast.Name("range" | "trange"), args=[count]):
            return count
        case ast.Call(func=ast.Name("list" | "tqdm"), args=[inner]):
            return _count_of_range(inner)
    return None


def _named_arguments(call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    """Keywords; the default of an option or of `get`; and what is passed to seed or drop out."""
    function = name_of(call.func)
    label = max((_text_of(argument) for argument in call.args[:2]), key=len, default="")
    for keyword in call.keywords:
        yield (label if keyword.arg == "default" else keyword.arg or "").lstrip("-"), keyword.value
    if function == "get" and len(call.args) == 2:
        yield label, call.args[1]
    elif call.args and re.search("seed|dropout", function, re.IGNORECASE):
        first = call.args[0]
        yield function, first.left if isinstance(first, ast.BinOp) else first


def literals_in(node: ast.expr) -> Iterator[tuple[ast.expr, float]]:
    match node:
        case ast.IfExp(body=body, orelse=orelse):
            yield from (*literals_in(body), *literals_in(orelse))
        case ast.List(elts=items) | ast.Tuple(elts=items):
            yield from (literal for item in items[:LONGEST_LIST] for literal in literals_in(item))
        case ast.Call(function, arguments, keywords) if name_of(function) in _WRAPPERS:
            given = (*arguments, *(keyword.value for keyword in keywords if keyword.arg == "default"))
            yield from (literal for each in given for literal in literals_in(each))
        case _ if (number := number_in(node)) is not None:
            yield node, number


def number_in(node: ast.expr, depth: int = 3) -> float | None:
    """A constant, or a short product such as `8 / 255` or `2**14`."""
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool) and abs(value) < 1e100:
            return float(value)
        case ast.BinOp(left, how, right) if depth and type(how) in _OPERATORS:
            first, second = number_in(left, depth - 1), number_in(right, depth - 1)
            with suppress(ArithmeticError):
                if first and second and abs(result := _OPERATORS[type(how)](first, second)) < 1e100:
                    return result
    return None


def name_of(node: ast.expr) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=function):
            return name_of(function)
        case ast.Subscript(slice=key):
            return _text_of(key)
    return ""


def _text_of(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""

"""The source language: its parser, which lets nothing through but these few forms, and its printer."""

import ast
import json
import keyword
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from holdsup.core.errors import HoldsupError

LONGEST, DEEPEST = 20_000, 16
_OPERATORS = {ast.Sub: "-", ast.Div: "/", ast.Add: "+", ast.Mult: "*"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.GtE: ">=", ast.Gt: ">"}
RELATIONS = frozenset(_RELATIONS.values())

Scalar = str | float | bool | None
Literal = Scalar | tuple[Scalar, ...]


class Range(tuple[float, ...]):
    """Levels of which the rows need not have all."""

    __slots__ = ()


class SourceError(HoldsupError):
    """A source cannot be parsed or evaluated. The message says how to mend it."""


@dataclass(frozen=True, slots=True)
class Call:
    """A function or an operator, with what it is given."""

    name: str
    operands: tuple["Call", ...] = ()
    literals: tuple[Literal, ...] = ()
    options: tuple[tuple[str, Literal], ...] = ()

    def walk(self) -> Iterator["Call"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @property
    def thresholds(self) -> list[float]:
        """The numbers that its tests compare with: the only numbers that a source may bring along."""
        limits = (call.literals[0] for call in self.walk() if call.name == "threshold")
        return [limit for limit in limits if isinstance(limit, float)]


@lru_cache(maxsize=4096)
def parse(source: str) -> Call:
    if len(source) > LONGEST:
        raise SourceError(f"a source may have at most {LONGEST:,} characters")
    try:
        tree = ast.parse(f"({source.strip()}\n)", mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SourceError(f"it is not an expression ({getattr(error, 'msg', error)})") from error
    return _call(tree.body, 0)


def _call(node: ast.expr, depth: int) -> Call:
    if depth > DEEPEST:
        raise SourceError(f"a source may nest at most {DEEPEST} deep")
    match node:
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return Call(_OPERATORS[type(operator)], (_call(left, depth + 1), _call(right, depth + 1)))
        case ast.Compare(left, [relation], [right]) if type(relation) in _RELATIONS:
            limit = Call("threshold", literals=(_threshold(right),)) if _is_literal(right) else None
            return Call(
                _RELATIONS[type(relation)], (_call(left, depth + 1), limit or _call(right, depth + 1))
            )
        case ast.Call(ast.Name(name), arguments, keywords) if name != "threshold":
            operands = tuple(_call(item, depth + 1) for item in arguments if not _is_literal(item))
            literals = tuple(_literal(item) for item in arguments if _is_literal(item))
            return Call(name, operands, literals, tuple(pair for item in keywords for pair in _options(item)))
        case _ if _is_literal(node):
            raise SourceError("a constant is no evidence: every operand must be read from the results")
    raise SourceError(f"{ast.unparse(node)[:60]} is not part of the source language")


def _options(item: ast.keyword) -> Iterator[tuple[str, Literal]]:
    """`where={"model name": "wide"}` is for the names that cannot be spelt as keywords."""
    if item.arg in ("where", None) and isinstance(item.value, ast.Dict):
        for key, value in zip(item.value.keys, item.value.values, strict=True):
            yield str(_literal(key or value)), _literal(value)
    elif item.arg in ("by", "on") and isinstance(item.value, ast.Name):
        yield item.arg, item.value.id
    else:
        yield item.arg or "", _literal(item.value)


def _is_literal(node: ast.expr) -> bool:
    signed = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(signed, ast.Constant | ast.List | ast.Tuple)


def _threshold(node: ast.expr) -> float:
    if not isinstance(limit := _scalar(node), float):
        raise SourceError("a test compares a value with another value, or with a number")
    return limit


def _literal(node: ast.expr) -> Literal:
    match node:
        case ast.Call(ast.Name("range"), [*given], []):
            ends = [end for end in map(_scalar, given) if isinstance(end, float) and end.is_integer()]
            if not (0 < len(ends) == len(given) < 4 and 0 not in ends[2:] and max(map(abs, ends)) < 1e9):
                raise SourceError("range() takes whole numbers, as in range(5, 30)")
            if not 0 < len(levels := range(*map(int, ends))) <= LONGEST:
                raise SourceError(f"a range has from 1 to {LONGEST:,} levels")
            return Range(map(float, levels))
    return tuple(map(_scalar, node.elts)) if isinstance(node, ast.List | ast.Tuple) else _scalar(node)


def _scalar(node: ast.expr) -> Scalar:
    match node:
        case ast.Constant(str() | bool() | None as value):
            return value
        case ast.Constant(int() | float() as value) if abs(value) < 1e100:
            return float(value)
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)) if abs(value) < 1e100:
            return -float(value)
    raise SourceError(f"{ast.unparse(node)[:60]} must be text in quotes, a number, or a list of them")


def spelt(value: object) -> str:
    """A literal as a source writes it."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spelt, value))}]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=not value.isprintable())
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)


def spelt_call(name: str, *literals: object, options: tuple[tuple[str, object], ...] = ()) -> str:
    def is_a_word(key: str) -> bool:
        return key.isidentifier() and key.isascii() and not keyword.iskeyword(key) and key != "where"

    plain = [f"{key}={spelt(value)}" for key, value in dict(options).items() if is_a_word(key)]
    others = ", ".join(f"{spelt(key)}: {spelt(value)}" for key, value in options if not is_a_word(key))
    return f"{name}({', '.join([*map(spelt, literals), *plain, *[f'where={{{others}}}'] * bool(others)])})"

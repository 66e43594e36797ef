"""What a candidate says of itself. `proposed_method.py` is parsed here, and only ever run in the sandbox."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from holdsup.core.records.functions import PARSING
from holdsup.discovery.improve.templating import one_line, slug

Value = bool | int | float | str
Parameters = Mapping[str, Value]

MOST_VALUES = 8
LONGEST_TITLE = 150
_SWITCH = "use_"
_CITE = re.compile(r"(?im)^cite:(.*)")


class MethodError(Exception):
    """The file does not keep to the entry. The message is for its author."""


@dataclass(frozen=True, slots=True, eq=False)
class Method:
    title: str
    description: str
    parameters: Parameters
    ranges: Mapping[str, Sequence[Value]]
    cite: tuple[str, ...]

    def removals(self, parameters: Parameters) -> list[Parameters]:
        """For each component that is on, the change that switches it off."""
        return [{name: False} for name, value in parameters.items() if value is True and is_component(name)]

    def alternatives(self, parameters: Parameters) -> list[Parameters]:
        """Each change of one parameter to another value of its range."""
        changes = ({name: value} for name, values in self.ranges.items() for value in values)
        return [change for change in changes if {**parameters, **change} != parameters]


def is_component(name: str) -> bool:
    return name.startswith(_SWITCH)


def in_words(name: str) -> str:
    return name.removeprefix(_SWITCH).replace("_", " ")


def label_of(change: Parameters) -> str:
    """ "without gate", "neighbours = 10"."""
    return ", ".join(
        f"{'with' if value else 'without'} {in_words(name)}"
        if is_component(name) and isinstance(value, bool)
        else f"{in_words(name)} = {value}"
        for name, value in change.items()
    )


def folder_of(change: Parameters) -> str:
    """As the label, but with signs and points kept, so that -1 and 1 are two folders."""
    return re.sub(r"[^\w.-]+", "_", label_of(change))[:120]


def is_value(value: object) -> bool:
    return isinstance(value, bool | int | str) or (isinstance(value, float) and math.isfinite(value))


def described_method(account: str) -> Method:
    """From plain words: a title line, a description, and perhaps a line such as "Cite: key, other"."""
    cite = [key for keys in _CITE.findall(account) for key in keys.replace(",", " ").split()]
    title, _, description = _CITE.sub("", account).strip().partition("\n")
    title = title.strip("#*. \r")
    return Method(title[:LONGEST_TITLE] or "An untitled change", one_line(description), {}, {}, tuple(cite))


def read_method(source: bytes) -> Method:
    try:
        with PARSING:
            tree = ast.parse(source)
    except SyntaxError as error:
        raise MethodError(f"line {error.lineno or 1} is not valid Python: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise MethodError(f"it is not valid Python: {error}") from error
    title, _, description = (ast.get_docstring(tree) or "").partition("\n")
    if not slug(title):
        raise MethodError("it needs a docstring: a title, and then the method in a few sentences")
    parameters, ranges, cite = (_literal(tree, name) for name in ("PARAMETERS", "RANGES", "CITE"))
    parameters, ranges, cite = parameters or {}, ranges or {}, cite or []
    if not isinstance(parameters, dict) or not all(
        isinstance(name, str) and name.isidentifier() and is_value(value)
        for name, value in parameters.items()
    ):
        raise MethodError("PARAMETERS must map names to numbers, texts, True or False")
    if not isinstance(ranges, dict) or not all(
        name in parameters and _is_range(values) for name, values in ranges.items()
    ):
        raise MethodError(f"RANGES must map names in PARAMETERS to lists of up to {MOST_VALUES} values")
    if not isinstance(cite, list | tuple):
        raise MethodError("CITE must be a list of bibliography keys")
    return Method(title.strip().rstrip("."), one_line(description), parameters, ranges, tuple(map(str, cite)))


def _is_range(values: object) -> bool:
    return isinstance(values, list | tuple) and len(values) <= MOST_VALUES and all(map(is_value, values))


def _literal(tree: ast.Module, name: str) -> object:
    for statement in reversed(tree.body):
        match statement:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(
                ast.Name(target), _, ast.expr() as value
            ) if target == name:
                try:
                    return ast.literal_eval(value)
                except (ValueError, TypeError) as error:
                    raise MethodError(f"{name} must be written out as a literal") from error
    return None

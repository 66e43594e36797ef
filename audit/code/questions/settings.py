"""The settings that running code passes on. A number that reaches no call and no arithmetic is none."""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from holdsup.audit.code.questions.name_uses import spelt_name
from holdsup.audit.code.questions.names import name_of, words_in
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.code.tracing.values import Kind, Value, Within, only
from holdsup.audit.code.vocabulary import PLOTS, PRINTS, REPORTING, SAVES
from holdsup.audit.folder import Folder
from holdsup.audit.report import Location
from holdsup.core.errors import DamagedFileError

LONGEST_LIST, DEEPEST = 20, 6
LARGEST_SCRIPT, MOST_SCRIPTS = 1_000_000, 300
_SHELL_SCRIPTS, _NOTES = (".sh", ".sbatch", ".slurm"), (".md", ".txt", ".log", ".json", ".py")
_FLAG = re.compile(r"""--([\w-]{1,60})(?:[ =]|["'], ["'])((?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?)(?![\w.])""")
#: What only shows or declares a value does not put it to use.
_PASSIVE = PLOTS.keys() | PRINTS | REPORTING | SAVES | {"add_argument", "field"}
#: Calls that give one of their arguments.
_WRAPPERS = ("int", "float", "min", "array", "tensor")
_SIZED_LAYERS = ("Linear", "Dense", "Conv1d", "Conv2d", "LSTM", "GRU", "Embedding")
_ORDERS = ("Lt", "LtE", "Gt", "GtE")
_ARITHMETIC: dict[str, Callable[[list[float]], float]] = {
    "Mult": math.prod,
    "Div": lambda pair: pair[0] / pair[1],
    "Pow": lambda pair: math.pow(*pair),
}


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: float
    location: Location
    #: The function that it is written in.
    function: str = ""
    #: It holds only if the command line or a configuration gave nothing else.
    is_default: bool = False


def read_settings(folder: Folder) -> dict[str, list[Setting]]:
    """By file."""
    code = folder.parsed(read_code)
    used = ((names, value) for names, value in dict.fromkeys(_uses(code)) if not code.is_trial(value.context))
    passed_on = (each for names, value in used for each in _resolved(value, names))
    found = dict.fromkeys([*passed_on, *_loop_lengths(code), *_flags(folder, _SHELL_SCRIPTS)])
    by_file: dict[str, list[Setting]] = defaultdict(list)
    for setting in sorted(found, key=lambda each: (each.location, each.name)):
        by_file[setting.location.file].append(setting)
    return dict(by_file)


def quoted_flags(folder: Folder) -> list[Setting]:
    """The flags of commands that notes, logs and scripts quote. They may or may not have run."""
    return list(_flags(folder, _NOTES))


def calls_of(code: Code, name: str) -> set[Location]:
    """Where code that can run calls a function or a class, or makes one that derives from it."""
    direct = (*code.calls([name]), *(each.site for each in code.invocations if each.name == name))
    made = (each for each in code.instances if name in _lineage(each.inputs[0]))
    return {each.location for each in (*direct, *made) if not code.is_trial(each.context)}


def _lineage(made_from: Value) -> list[str]:
    return [made_from.name, *map(spelt_name, getattr(made_from.node, "bases", ()))]


def _uses(code: Code) -> Iterator[tuple[tuple[str, ...], Value]]:
    """Each value that a call or an operation takes, with the name that it is taken under."""
    for call in code.calls(code.library_calls.keys() - _PASSIVE):
        if _draws(call):
            continue
        is_named_by_the_call = re.search("seed|dropout", call.name, re.IGNORECASE)
        yield from (((call.name,) if is_named_by_the_call else (), value) for value in call.inputs)
        yield from ((("width",), size) for size in call.inputs[:2] if call.name in _SIZED_LAYERS)
        yield from (((name,), value) for name, value in (call.keywords or {}).items())
    for invocation in code.invocations:
        yield from (((name,), value) for name, value in invocation.arguments.items() if name != "self")
    for operation in code.operations:
        yield from (((), side) for side in operation.inputs)
        if operation.name in _ORDERS and (name := spelt_name(operation.inputs[0].node)):
            yield (f"{name} threshold",), operation.inputs[-1]
        if operation.name == "Mod":
            yield ("every",), operation.inputs[-1]
        for factor, term in (operation.inputs, operation.inputs[::-1]) if operation.name == "Mult" else ():
            if "loss" in words_in(name := name_of(term)):
                yield (f"{name} weight",), factor


def _draws(call: Value) -> bool:
    owner = call.receiver.label if call.receiver else ""
    return call.library.startswith(("matplotlib", "seaborn")) or owner.startswith(("ax", "fig"))


def _resolved(
    value: Value, names: tuple[str, ...], depth: int = 0, is_default: bool = False
) -> Iterator[Setting]:
    """The constants that a value may be, under every name that they bore on the way."""
    names = (*names, name_of(value))
    if (number := _constant(value)) is not None:
        for name in (name for name in names if name.strip("*") and not name.isdecimal()):
            yield Setting(name, number, value.location, value.context.function, is_default)
    elif depth < DEEPEST:
        is_call = value.kind is Kind.CALL
        if value.kind is Kind.OPTION or (is_call and value.name == "get" and len(value.inputs) == 2):
            key = value.inputs[0].text if is_call else value.name
            for default in value.inputs[-1:]:
                yield from _resolved(default, (*names, key), depth + 1, True)
        elif value.kind is Kind.MAPPING:
            for slot in value.stored if depth < 2 else ():
                yield from _resolved(slot, (), depth + 2, is_default)
        elif isinstance(value.node, ast.Lambda) and value.scope:  # A library calls it, out of sight.
            used = (value.scope.find(node.id) for node in ast.walk(value.node) if isinstance(node, ast.Name))
            yield from (each for own in filter(None, used) for each in _resolved(own, (), DEEPEST - 1))
        elif _passes_on(value) or (value.name == "Add" and "seed" in words_in(names[0])):
            for source in value.inputs[:LONGEST_LIST] or filter(None, [value.option("default")]):
                yield from _resolved(source, names, depth + 1, is_default)


def _passes_on(value: Value) -> bool:
    """A variable that a loop changes is a counter or a running best, whatever it started as."""
    if value.kind is Kind.CALL:
        return value.name in (*_WRAPPERS, "field")
    return value.kind in (Kind.CHOICE, Kind.SLOT, Kind.SEQUENCE) and value.name not in ("carried", "grown")


def _constant(value: Value) -> float | None:
    """A number, or one step of arithmetic on two, such as `8 / 255` or `2**14`."""
    if value.kind is Kind.OPERATION and value.name in _ARITHMETIC:
        pair = [side.number for side in value.inputs if side.number and isinstance(side.node, ast.Constant)]
        with suppress(ArithmeticError, ValueError):
            return (
                float(result) if pair[1:] and math.isfinite(result := _ARITHMETIC[value.name](pair)) else None
            )
    return None if value.number is None or not math.isfinite(value.number) else float(value.number)


def _loop_lengths(code: Code) -> Iterator[Setting]:
    """`for epoch in range(20)` sets the epochs, and a loop over three seeds the number of seeds."""
    contexts = {call.context for call in code.calls(code.library_calls)} | {
        e.context for e in code.invocations
    }
    for loop in {each for context in contexts for each in context.chain() if each.kind is Within.LOOP}:
        name = getattr(getattr(loop.node, "target", None), "id", "")
        if not loop.subject or len(name) < 3 or code.is_trial(loop):
            continue
        over, is_of_seeds = only(loop.subject), "seed" in words_in(name)
        if over.name in ("range", "trange") and len(over.inputs) == 1:
            own = "number of seeds" if is_of_seeds else name
            yield from (each for each in _resolved(over.inputs[0], (own,)) if each.name == own)
        elif is_of_seeds and over.kind is Kind.SEQUENCE and not over.name:
            yield Setting("number of seeds", len(over.inputs), over.location, over.context.function)


def _flags(folder: Folder, suffixes: tuple[str, ...]) -> Iterator[Setting]:
    for path in [path for path in folder.files if path.suffix in suffixes][:MOST_SCRIPTS]:
        if path.stat().st_size <= LARGEST_SCRIPT:
            with suppress(DamagedFileError):
                source = folder.read(path)
                for flag in _FLAG.finditer(source.text):
                    place = source.locate(*flag.span(2))
                    if not source.line(place.line).lstrip().startswith("#"):
                        yield Setting(flag[1].replace("-", "_"), float(flag[2]), place)

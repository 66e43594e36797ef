"""Components that a flag or a weight switches off, and flags that switch nothing."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.code.calls import option_name
from holdsup.audit.code.configuration import Configuration
from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.flow import Walk, made_from
from holdsup.audit.code.learning import objectives
from holdsup.audit.code.metrics import component_words, term_name
from holdsup.audit.code.modules import Node
from holdsup.audit.code.reading import Code
from holdsup.audit.code.spelling import read_spelling, spelt_name
from holdsup.audit.code.values import Context, Kind, Value, Within
from holdsup.audit.code.vocabulary import RECORDS, SWITCHES_OFF, SWITCHES_ON
from holdsup.audit.words import tokens_of


def switches_on(name: str) -> bool | None:
    """True for `use_gate` and `gate_enabled`, False for `no_gate`, None for a name that is no switch."""
    tokens = tokens_of(name[:100])
    if len(tokens) < 2:
        return None
    if tokens[0] in SWITCHES_ON or tokens[-1] == "enabl":
        return True
    return False if tokens[0] in SWITCHES_OFF else None


def switched_off(code: Code, configuration: Configuration) -> Iterator[Flaw]:
    flags: dict[str, list[Value]] = defaultdict(list)
    for test, outcome in code.tests:
        for node, value in _operands(test, outcome):
            if switches_on(name := spelt_name(node)) is not None:
                flags[name].append(value)
    for name, values in flags.items():
        entries = [configuration.settle(code, value, name) for value in dict.fromkeys(values)]
        if entries[0] and all(entry and bool(entry.value) != switches_on(name) for entry in entries):
            state = "on" if entries[0].value else "off"
            message = f"`{name}` is {state} in every run, so the code that it guards never ran"
            yield Flaw(values[0], message, values[:1], subject=name, place=entries[0].location)


def _operands(node: Node, value: Value) -> Iterator[tuple[Node, Value]]:
    if isinstance(node, ast.BoolOp):
        yield from zip(node.values, value.inputs, strict=True)
    elif isinstance(node, ast.UnaryOp) and value.inputs:
        yield node.operand, value.inputs[0]
    else:
        yield node, value


def weighted_by_zero(code: Code, configuration: Configuration) -> Iterator[Flaw]:
    products: dict[frozenset[str], list[tuple[Value, int]]] = defaultdict(list)
    for value in code.derived(objectives):
        if value.name == "Mult" and isinstance(value.node, ast.BinOp):
            for side, term in enumerate(value.inputs):
                if name := term_name(term):
                    products[component_words(name)].append((value, side))
    for uses in products.values():
        weights = [(value.inputs[1 - side], _spelt_side(value, 1 - side)) for value, side in uses]
        entries = [configuration.settle(code, *weight) for weight in weights]
        if entries[0] and all(entry and entry.value == 0 for entry in entries):
            value, side = uses[0]
            name = term_name(value.inputs[side])
            message = f"`{name}` has weight zero in every run (`{value.quote}`), so it trains nothing"
            path = [value.inputs[side], *code.derived(objectives).path(value)]
            yield Flaw(value, message, path, not weights[0][1], name, entries[0].location)


def _spelt_side(product: Value, side: int) -> str:
    return (
        spelt_name((product.node.left, product.node.right)[side])
        if isinstance(product.node, ast.BinOp)
        else ""
    )


def unread_switches(code: Code) -> Iterator[Flaw]:
    """Switches that the code sets both ways, or offers on the command line, and never looks at."""
    spelling = code.derived(read_spelling)
    for call in code.calls(["add_argument"]):
        name = option_name(call)
        if (
            switches_on(name) is not None
            and name not in spelling.reads
            and name not in code.derived(_library_keywords)
        ):
            yield Flaw(call, f"nothing reads the option `{name}`, so it changes no run", subject=name)
    for name, writes in spelling.writes.items():
        if (is_on := switches_on(name)) is not None and name not in spelling.reads:
            constants = {w.value.value: w for w in writes if isinstance(w.value, ast.Constant)}
            if (ablated := constants.get(not is_on)) and name not in code.derived(_library_keywords):
                site = Value(
                    Kind.LITERAL, ablated.value, Context(Within.FILE, ablated.module, ablated.module.tree)
                )
                message = f"`{name}` is set to {not is_on}, but nothing reads it, so it changes no run"
                yield Flaw(site, message, subject=name)


def _library_keywords(code: Code) -> set[str]:
    """Code that is not in the package may read what is passed to it by name, or in a spread dictionary."""
    given = [call.keywords for call in code.calls(code.library_calls.keys() - RECORDS) if call.keywords]
    spread = [
        value.slots or {}
        for keywords in given
        if "**" in keywords
        for value in Walk([keywords["**"]], made_from, 4)
    ]
    return {name for keywords in (*given, *spread) for name in keywords}

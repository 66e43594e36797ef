"""Components that a flag or a weight switches off, and flags that switch nothing."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.code.flaws import MOST_SITES, Flaw
from holdsup.audit.code.questions.configuration import Configuration
from holdsup.audit.code.questions.data_flow import Walk, made_from
from holdsup.audit.code.questions.name_uses import index_names, spelt_name, uses_of
from holdsup.audit.code.questions.names import component_words, term_name
from holdsup.audit.code.questions.training import objectives
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.calls import option_name
from holdsup.audit.code.tracing.modules import Node
from holdsup.audit.code.tracing.values import Context, Kind, Value, Within, only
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
            # A bare variable is a switch only by its name; an entry of a configuration is one anyway.
            is_entry = isinstance(node, ast.Subscript | ast.Call) or only(value).kind is Kind.OPTION
            if (name := spelt_name(node)) and (is_entry or switches_on(name) is not None):
                flags[name].append(value)
    for name, values in flags.items():
        if entry := configuration.always(code, values, name, switches_on(name) is False):
            state = "on" if entry.value else "off"
            message = f"`{name}` is {state} in every run, so the code that it guards never ran"
            yield Flaw(values[0], message, values[:1], subject=name, place=entry.location)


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
        weights = [value.inputs[1 - side] for value, side in uses]
        value, side = uses[0]
        weight = _spelt_side(value, 1 - side)
        if entry := configuration.always(code, weights, weight, 0):
            name = term_name(value.inputs[side])
            message = f"`{name}` has weight zero in every run (`{value.quote}`), so it trains nothing"
            path = [value.inputs[side], *code.derived(objectives).path(value)]
            yield Flaw(value, message, path, not weight, name, entry.location)


def _spelt_side(product: Value, side: int) -> str:
    return (
        spelt_name((product.node.left, product.node.right)[side])
        if isinstance(product.node, ast.BinOp)
        else ""
    )


def unread_switches(code: Code) -> Iterator[Flaw]:
    """Switches that the code sets, or offers on the command line, and never looks at."""
    options = {option_name(call): call for call in code.calls(["add_argument"])}
    names = [
        name
        for name in {**options, **code.derived(index_names)}
        if "_" in name and switches_on(name) is not None
    ]
    for name in names[:MOST_SITES]:
        is_on, uses = switches_on(name), uses_of(code, name)
        if uses.is_read or name in code.derived(_library_keywords):
            continue
        if name in options:
            yield Flaw(
                options[name], f"nothing reads the option `{name}`, so it changes no run", subject=name
            )
        for module, written in uses.writes:
            if isinstance(written, ast.Constant) and written.value is (not is_on):
                site = Value(Kind.LITERAL, written, Context(Within.FILE, module, module.tree))
                yield Flaw(
                    site,
                    f"`{name}` is set to {not is_on}, but nothing reads it, so it changes no run",
                    subject=name,
                )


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

"""Networks that are never called, or never updated."""

from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.questions.data_flow import Walk, conditions
from holdsup.audit.code.questions.name_uses import uses_of
from holdsup.audit.code.questions.names import component_words, words_in
from holdsup.audit.code.questions.training import objectives
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import LAYERS, OPTIMISERS, TERMS


def never_called(code: Code) -> Iterator[Flaw]:
    for each in code.definitions:
        is_component = _is_network(each) or words_in(each.name) & TERMS
        if is_component and each.node not in code.reachable and _is_unused(code, each.name):
            yield Flaw(each, f"`{each.name}` is defined, but nothing calls it", subject=each.name)
    networks = {each.inputs[0]: each for each in code.instances if _is_network(each.inputs[0])}
    for network in networks.values():
        for name, part in (network.slots or {}).items():
            if _has_weights(part) and _is_unused(code, name):
                yield Flaw(part, f"`{network.name}.{name}` is built, but never called", subject=name)


def _is_unused(code: Code, name: str) -> bool:
    """Its words in a name that is in use may be the same thing, written again."""
    if name in code.mentioned or uses_of(code, name).is_read:
        return False
    return not any(component_words(name) <= words for words in code.derived(_names_in_use))


def _names_in_use(code: Code) -> set[frozenset[str]]:
    return {words_in(name) for name in code.mentioned if name.isidentifier()}


def _is_network(value: Value) -> bool:
    """A class that derives from `nn.Module`."""
    bases = Walk([value], lambda each: each.inputs if each.kind is Kind.CLASS else (), limit=20)
    return value.kind is Kind.CLASS and any(base.name.endswith("nn.Module") for base in bases)


def _has_weights(value: Value) -> bool:
    parts = Walk([value], lambda each: each.stored if each.kind is Kind.INSTANCE else each.inputs, limit=60)
    return any(each.kind is Kind.CALL and each.name in LAYERS for each in parts)


def left_out_of_optimiser(code: Code) -> Iterator[Flaw]:
    given = [group for call in code.calls(OPTIMISERS) if (group := call.argument(0, "params"))]
    if not given or any(value.kind is Kind.UNKNOWN for value in Walk(given, _parts)):
        return
    # Whatever is asked for its parameters, or is loaded, is being updated or frozen on purpose.
    asking = code.calls(("parameters", "named_parameters", "load_state_dict"))
    handled = Walk([*given, *(call.receiver for call in asking if call.receiver)], _parts, limit=20_000)
    classes = {value.name for value in handled if value.kind is Kind.INSTANCE}
    reached = code.derived(objectives)
    for network, result in _network_calls(code):
        if result not in reached or network.name in classes or not _stands_alone(network):
            continue
        if _has_weights(network) and not any(part in handled for part in (network, *network.stored)):
            message = f"`{network.label}` feeds the loss, but no optimiser is given its parameters"
            yield Flaw(network, message, reached.path(result), subject=network.label)


def _network_calls(code: Code) -> Iterator[tuple[Value, Value]]:
    """Each object that is called, with what it gave."""
    for each in code.invocations:
        if each.name == "forward" and "self" in each.arguments:
            yield each.arguments["self"], each.result
    yield from ((only(call.receiver), call) for call in code.calls([""]) if call.receiver)


def _parts(value: Value) -> list[Value]:
    return value.stored if value.kind is Kind.INSTANCE else value.sources


def _stands_alone(network: Value) -> bool:
    """Not built inside another network, whose parameters would include its own."""
    is_inner = any(getattr(context.node, "name", "") == "__init__" for context in network.context.chain())
    return network.kind in (Kind.INSTANCE, Kind.CALL) and bool(network.label) and not is_inner


def trained_parts(code: Code) -> dict[tuple[str, str], Value]:
    """The unconditional calls of layers that feed a loss, by the script that was started and their name."""
    found = {}
    for call in code.calls([""]):
        layer = call.receiver
        is_trained = layer and layer.kind is Kind.SLOT and call in code.derived(objectives)
        if layer and is_trained and _has_weights(layer) and not any(conditions(call.context)):
            *_, root = call.context.chain()
            found[root.module.name, layer.name] = call
    return found

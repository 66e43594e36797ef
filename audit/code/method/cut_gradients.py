"""Terms of an objective that give no gradient."""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.questions.data_flow import Walk, held_in, made_from
from holdsup.audit.code.questions.formulas import formula_terms
from holdsup.audit.code.questions.names import component_words, term_name
from holdsup.audit.code.questions.training import backward_calls, is_without_gradient, objectives
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import DETACHING, LOADS, STATELESS


def cut_from_gradient(code: Code) -> Iterator[Flaw]:
    walk = Walk((call.operands[0] for call in backward_calls(code)), _summands, limit=20_000)
    terms: dict[frozenset[str], list[Value]] = defaultdict(list)
    for value in walk:
        terms[component_words(_name(value))].append(value)
    for words, uses in terms.items():
        if words and all(map(_how_cut, uses)) and any(step.name == "Add" for step in walk.path(uses[0])[1:]):
            value = uses[0]
            message = f"`{_name(value)}` is added to the loss {_how_cut(value)}, so no gradient flows from it"
            yield Flaw(value, message, walk.path(value), True, _name(value))
        elif words and all(map(_has_only_detached_inputs, uses)):
            message = (
                f"`{_name(uses[0])}` is computed from detached values only, so no gradient flows from it"
            )
            yield Flaw(uses[0], message, walk.path(uses[0]), subject=_name(uses[0]))


def _has_only_detached_inputs(term: Value) -> bool:
    def step(value: Value) -> list[Value]:
        return [] if _how_cut(value) or _is_from_batch(value) else made_from(value)

    inputs = list(Walk([term], step, limit=200))
    return (
        len(inputs) < 200
        and any(value.name == "detach" for value in inputs)
        and not any(map(_may_have_weights, inputs))
    )


def _is_from_batch(value: Value) -> bool:
    loop = value.receiver if value.kind is Kind.PART else None
    return bool(loop and loop.kind is Kind.ELEMENT and loop.receiver and "param" not in loop.receiver.name)


def _may_have_weights(value: Value) -> bool:
    """A network, a parameter, or anything that is not known."""
    if value.kind is Kind.CALL:
        is_known = not value.library or not STATELESS.isdisjoint(
            (value.library.partition(".")[0], value.name)
        )
        return (
            not (is_known and value.name.islower())
            or value.name in LOADS
            or bool(value.option("requires_grad"))
        )
    return value.kind in (Kind.INSTANCE, Kind.UNKNOWN, Kind.IMPORT)


def _name(value: Value) -> str:
    is_conversion = value.name in DETACHING and bool(value.operands)
    return term_name(value) or (term_name(value.operands[0]) if is_conversion else "")


def _summands(value: Value) -> list[Value]:
    if _how_cut(value):
        return []
    if value.name in ("Mult", "Div"):
        # Detached, a factor of another tensor still scales that tensor's gradient.
        tensors = [side for side in value.inputs if _is_computed(side) and formula_terms(side) is None]
        return [] if len(tensors) > 1 else value.inputs[:1] if value.name == "Div" else value.inputs
    is_sum = value.kind in (Kind.CHOICE, Kind.SLOT) or value.name in ("Add", "Sub", "scale")
    return value.inputs if is_sum else []


def _is_computed(value: Value) -> bool:
    return value.kind in (Kind.CALL, Kind.OPERATION)


def _how_cut(value: Value) -> str:
    if not _is_computed(value) or not value.operands or only(value.operands[0]).kind is Kind.LITERAL:
        return ""
    # The function `float` makes a plain number, where a tensor's method of that name only changes its type.
    if value.name in DETACHING and (value.name != "float" or value.library):
        return f"through `{value.name}`"
    return "after being computed under `no_grad`" if is_without_gradient(value.context) else ""


def left_out_of_objective(code: Code) -> Iterator[Flaw]:
    """A term that is computed in the training loop, and added to nothing that is differentiated."""
    loops = {call.context.loop for call in backward_calls(code)} - {None}
    optimised = code.derived(objectives)
    names = {name for value in optimised for name in (value.label, value.returned_by)}
    in_effect = set(map(component_words, names))
    for each in code.assignments:
        name = term_name(each.value) if each.context.loop in loops else ""
        is_left_out = name and not any(component_words(name) <= words for words in in_effect)
        if is_left_out and not _is_a_record(each.value, optimised):
            yield Flaw(
                each.value, f"`{name}` is computed while training, but never reaches `backward`", subject=name
            )


def _is_a_record(value: Value, optimised: Walk) -> bool:
    """A running total or a copy of a loss, kept for the log."""
    is_total = any(_how_cut(near) or near.name == "carried" for near in Walk([value], made_from, limit=4))
    is_looked_up = not _is_computed(value) or value.name == "get"
    return is_total or is_looked_up or any(source in optimised for source in Walk([value], held_in, limit=20))

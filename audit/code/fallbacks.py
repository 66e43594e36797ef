"""Random data that stands in for real data when loading fails."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.code.flow import Walk, comparisons_in, is_draw, made_from
from holdsup.audit.code.reading import Code
from holdsup.audit.code.values import Context, Kind, Value, Within
from holdsup.audit.code.vocabulary import DRAWS, LOADS, LOSSES, METRIC_CALLS, SYNTHESISERS


@dataclass(frozen=True, slots=True, eq=False)
class StandIn:
    #: The statement that turns to made-up data.
    branch: Context
    #: From the draw to the training or scoring that uses it.
    path: list[Value]


def find_stand_ins(code: Code) -> Iterator[StandIn]:
    made_up = [call for call in code.calls(DRAWS) if is_draw(call) and _is_an_array(call)]
    made_up += code.calls(SYNTHESISERS)
    loading = {
        context.node
        for call in code.calls(LOADS)
        for context in call.context.chain()
        if context.kind is Within.WITH
    }
    suspects = {call: branch for call in made_up if (branch := _failure_branch(call.context, loading))}
    if not suspects:
        return
    # Training because no checkpoint was found draws noise too, but uses it up within the branch.
    branches = set(suspects.values())
    users = code.calls({"fit", "backward"} | LOSSES | METRIC_CALLS)
    uses = Walk(
        (call for call in users if branches.isdisjoint(call.context.chain())), made_from, limit=50_000
    )
    seen = set()
    for call, branch in suspects.items():
        if call in uses and branch.node not in seen and not code.is_trial(call.context):
            seen.add(branch.node)
            yield StandIn(branch, uses.path(call))


def _is_an_array(draw: Value) -> bool:
    if draw.name in ("choice", "choices"):  # These pick from real data as often as not.
        return False
    sized = len(draw.inputs) > 2 or draw.option("size") is not None
    return sized or (draw.name in ("rand", "randn", "random", "standard_normal") and bool(draw.inputs))


def _failure_branch(context: Context, loading: set[ast.AST]) -> Context | None:
    for each in context.chain():
        if each.kind is Within.HANDLER and each.node in loading:
            return each
        if (
            each.subject
            and each.kind in (Within.THEN, Within.ELSE)
            and _is_missing_file(each.subject, each.kind)
        ):
            # Generating a data set and keeping it for the next run is a cache, not a fallback.
            return None if _saves(each.node) else each
    return None


def _is_missing_file(test: Value, arm: Within) -> bool:
    asks = any(
        part.kind is Kind.CALL and part.name in ("exists", "is_file", "isfile")
        for part in comparisons_in(test)
    )
    return asks and (test.name == "Not") == (arm is Within.THEN)


def _saves(branch: ast.AST) -> bool:
    names = (node.attr for node in ast.walk(branch) if isinstance(node, ast.Attribute))
    return any(name.startswith(("save", "dump", "to_", "write")) for name in names)

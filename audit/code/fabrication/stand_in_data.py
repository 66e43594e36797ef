"""Made-up data that stands in for real data when loading fails."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from holdsup.audit.code.fabrication.random_results import is_an_array
from holdsup.audit.code.questions.data_flow import Walk, comparisons_in, is_draw, made_from
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Context, Kind, Value, Within
from holdsup.audit.code.vocabulary import DATA_LOADS, DRAWS, LOADS, LOSSES, METRIC_CALLS, SYNTHESISERS


@dataclass(frozen=True, slots=True, eq=False)
class StandIn:
    #: The statement that turns to made-up data.
    branch: Context
    #: From the made-up data to the training or scoring that uses it, where that could be followed.
    path: list[Value]


def find_stand_ins(code: Code) -> list[StandIn]:
    """One for each statement that falls back."""
    loads = [
        *code.calls(LOADS),
        *(call for call in code.calls(code.library_calls) if call.library == "torchvision.datasets"),
    ]
    found = (*_written_records(code, loads), *_random_arrays(code, loads))
    return list({each.branch.node: each for each in found if not code.is_trial(each.branch)}.values())


def _attempts(loads: Iterable[Value]) -> set[ast.AST]:
    """The statements whose body loads something."""
    return {context.node for call in loads for context in call.context.chain() if context.kind is Within.WITH}


def _random_arrays(code: Code, loads: list[Value]) -> Iterator[StandIn]:
    made_up = [
        *(call for call in code.calls(DRAWS) if is_draw(call) and is_an_array(call)),
        *code.calls(SYNTHESISERS),
    ]
    attempts = _attempts(loads)
    suspects = {call: branch for call in made_up if (branch := _failure_branch(call.context, attempts))}
    # Training because no checkpoint was found draws noise too, but uses it up within the branch.
    branches = set(suspects.values())
    users = code.calls({"fit", "backward"} | LOSSES | METRIC_CALLS) if suspects else ()
    uses = Walk(
        (call for call in users if branches.isdisjoint(call.context.chain())), made_from, limit=50_000
    )
    return (StandIn(branch, uses.path(call)) for call, branch in suspects.items() if call in uses)


def _written_records(code: Code, loads: list[Value]) -> Iterator[StandIn]:
    """`[{"question": f"Question {n}"} for n in range(10)]`, where a data set would not load."""
    attempts = _attempts(call for call in loads if call.name in DATA_LOADS)
    reloading = {context for call in loads if call.name in DATA_LOADS for context in call.context.chain()}
    lists = (*(each.value for each in code.assignments), *(each.result for each in code.invocations))
    records = (
        [rows.inputs[0] for rows in lists if rows.kind is Kind.SEQUENCE and rows.inputs] if attempts else []
    )
    for record in (*records, *(call for call in code.calls(["append"]) if attempts)):
        loop = record.context.loop
        if record.kind is not Kind.LITERAL and loop and loop.subject and loop.subject.name == "range":
            branch = _failure_branch(loop, attempts)
            if branch and branch.kind is Within.HANDLER and branch not in reloading:
                yield StandIn(branch, [record])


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

"""What the logs record of the run behind a number: its row, the objects around it, and its configuration."""

from collections.abc import Iterator, Mapping

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.results.naming import is_configuration
from holdsup.audit.sources.values import as_level

Fields = dict[str, str]


def reported_runs(case: Case) -> dict[Checked, Fields]:
    """For each number of the text that is one stored value, its run's other fields."""
    found = {}
    for item in case.prose:
        if item.agrees and item.kind == "number":
            value, *others = case.checked.workspace.evaluator.evaluate(item.proposal.source).single.origins()
            if not others:
                fields = {key: level for scope in reversed(value.scopes) for key, level in _scalars(scope)}
                fields.pop(value.pointer.rpartition("/")[2], None)
                found[item] = fields
    return found


def differing(first: Fields, second: Fields) -> list[str]:
    return [key for key in first.keys() & second.keys() if first[key] != second[key]]


def _scalars(scope: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for key, value in scope.items():
        if isinstance(value, str | int | float):
            yield str(key), as_level(value)
        elif isinstance(value, Mapping) and is_configuration(str(key)):
            yield from _scalars(value)

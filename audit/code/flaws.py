"""What an analysis of the code reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from holdsup.audit.code.tracing.modules import Node
from holdsup.audit.code.tracing.values import Value
from holdsup.audit.report import Location

MOST_SITES = 400
MOST_CALLERS = 4


@dataclass(frozen=True, slots=True, eq=False)
class Flaw:
    site: Value
    message: str
    #: The way that the data took.
    path: Sequence[Value] = ()
    #: Whether the code alone shows it, whatever the data are.
    is_certain: bool = False
    #: The name of the component or measure that it is about.
    subject: str = ""
    #: A second place that shows it, such as a line of a configuration file.
    place: Location | None = None


def sample_of(values: Iterable[Value]) -> list[Value]:
    """A few for each place in the code, and no more than can be looked into in good time."""
    by_node: dict[Node, list[Value]] = {}
    for value in values:
        by_node.setdefault(value.node, []).append(value)
    ranks = (same[rank] for rank in range(MOST_CALLERS) for same in by_node.values() if rank < len(same))
    return list(ranks)[:MOST_SITES]

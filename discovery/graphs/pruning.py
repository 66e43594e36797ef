"""Keep the links that no few neighbours explain away."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from holdsup.discovery.graphs.scoring import Parents, Scorer

#: The partial correlation that a link needs. In a long table, the model's slightest misfit is significant.
LEAST_STRENGTH = 0.1
MOST_GIVEN = 3
#: Columns that leave less of an end's variance stand in for it, and would weaken any link that it has.
STAND_IN = 0.5


def surviving(parents: Sequence[Parents], scorer: Scorer) -> list[Parents]:
    """The search holds only a column's other parents fixed, and so trusts every direction that it chose."""

    def neighbours(node: int) -> Parents:
        return parents[node] | {other for other, each in enumerate(parents) if node in each}

    def conditions(parent: int, child: int) -> Iterator[Parents]:
        yield parents[child] - {parent}
        shared = neighbours(parent) & neighbours(child)
        for end in (parent, child):
            for given in _subsets(neighbours(end) - {parent, child}):
                if given <= shared or scorer.left_of(end, given) >= STAND_IN:
                    yield given

    def survives(parent: int, child: int) -> bool:
        strengths = (scorer.strength(parent, child, given) for given in conditions(parent, child))
        return all(strength is None or strength >= LEAST_STRENGTH for strength in strengths)

    return [frozenset(p for p in each if survives(p, child)) for child, each in enumerate(parents)]


def _subsets(nodes: Parents) -> Iterator[Parents]:
    return (frozenset(some) for size in range(1, MOST_GIVEN + 1) for some in combinations(nodes, size))

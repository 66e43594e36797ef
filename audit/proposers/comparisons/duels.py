"""Pairs of table cells that differ only in who produced them, and which way is better."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from holdsup.audit.checked import Checked, CheckedTable
from holdsup.audit.claims.grid import Entry
from holdsup.audit.results.declared import declared_direction
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import BASELINES, CHANGES, DECORATION, HIGHER_IS_BETTER, LOWER_IS_BETTER
from holdsup.audit.words import meaning_of

#: A table with more contenders than this is a listing, not a contest.
MOST_CONTENDERS = 30


@dataclass(frozen=True, slots=True, eq=False)
class Duel:
    label: str
    rival_label: str
    #: The labels that the two cells share: the measure and the conditions.
    shared: tuple[str, ...]
    own: Checked
    rival: Checked
    #: 1 where higher is better, -1 where lower is, 0 where that is not known.
    polarity: int

    @property
    def lead(self) -> float:
        return true_value(self.own) - true_value(self.rival)

    @property
    def is_tied(self) -> bool:
        return self.own.number.value == self.rival.number.value and self.own.agrees == self.rival.agrees

    def __str__(self) -> str:
        own, rival = (side.number.show(true_value(side)) for side in (self.own, self.rival))
        under = re.sub("[↑↓]", "", ", ".join(self.shared)).strip()
        return f'under "{under}", "{self.label}" has {own} and "{self.rival_label}" has {rival}'


def true_value(cell: Checked) -> float:
    return (
        cell.expected if cell.expected is not None and (cell.agrees or cell.is_wrong) else cell.number.value
    )


def find_duels(table: CheckedTable) -> Iterator[Duel]:
    groups: dict[tuple[object, ...], list[tuple[str, Entry]]] = defaultdict(list)
    for entry in table.values:
        if entry.is_setting or entry.is_aside or entry.number.bound:
            continue
        for line, other in ((entry.row, entry.column), (entry.column, entry.row)):
            for position, label in enumerate(line.labels):
                groups[other, line.labels[:position], line.labels[position + 1 :]].append((label, entry))
    for members in groups.values():
        for (label, entry), (rival_label, rival) in permutations(members[:MOST_CONTENDERS], 2):
            cells = table.values[entry], table.values[rival]
            measures = {result.measure for cell in cells for result in cell.results}
            names_a_measure = polarity_of(label) or polarity_of(rival_label)
            if (
                label != rival_label
                and (len(measures) < 2 or entry.column is rival.column)
                and not names_a_measure
            ):
                shared = tuple(x for x in (*entry.row.labels, *entry.column.labels) if x != label)
                yield Duel(label, rival_label, shared, *cells, polarity(cells[0], shared, table.directions))


def polarity(cell: Checked, labels: tuple[str, ...], directions: Mapping[str, int]) -> int:
    """What the user has said comes first; then the table's own labels, and the logged measure's name."""
    measures = [result.measure for result in cell.results[:1] if cell.kind == "number"]
    declared = (declared_direction(measure, directions) for measure in measures)
    return next(filter(None, (*declared, *map(polarity_of, (*reversed(labels), *measures)))), 0)


def polarity_of_result(result: Result, directions: Mapping[str, int]) -> int:
    return declared_direction(result.measure, directions) or polarity_of(result.measure)


@cache
def polarity_of(name: str) -> int:
    if "↑" in name or "↓" in name:
        return ("↑" in name) - ("↓" in name)
    if re.match(r"\W*(?:steps?|time|epochs?|iterations?)[ _](?:to|until)\b", name, re.IGNORECASE):
        return -1
    tokens = meaning_of(name)
    if tokens & CHANGES - {"speedup", "overhead"} or re.search(
        r"\(.*\d|\d-step|\b(?:w/o?|with|no)\b", name, re.IGNORECASE
    ):
        return 0
    return bool(
        tokens & HIGHER_IS_BETTER - {"top"} or ("top" in tokens and not tokens & LOWER_IS_BETTER)
    ) - bool(tokens & LOWER_IS_BETTER - {"step"})


def is_baseline(label: str) -> bool:
    return bool(meaning_of(label) & BASELINES) and "our" not in meaning_of(label)


def own_labels(labels: list[str], title: str) -> list[str]:
    """The labels of the paper's own method: marked so, named in the title, or else all but the baseline."""
    marked = [label for label in labels if "our" in meaning_of(label)]
    titled = [
        label
        for label in labels
        if (words := meaning_of(label) - DECORATION - {"full"})
        and words <= meaning_of(title)
        and not is_baseline(label)
    ]
    others = [label for label in labels if not is_baseline(label)]
    if marked:
        return marked
    return others if len(others) < len(labels) else titled


def contends(label: str, duels: list[Duel], title: str) -> bool:
    """Data sets and settings differ from one another too, but they do not compete."""
    field = list(dict.fromkeys((label, *(duel.rival_label for duel in duels if duel.label == label))))
    if own_labels(field, title):
        return True
    others = list(dict.fromkeys(duel.label for duel in duels if duel.label not in field))
    return not own_labels(others, title)

"""Gather the discoveries about related columns under one lead each, and put the most telling first."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.scores import ranks, standardised
from holdsup.core.study.structure.columns import is_clock
from holdsup.core.study.table import Kind, Sample, Table
from holdsup.core.study.views import in_natural_view

#: The mean rank correlation from which columns are one family, and from which two measure the same thing.
RELATED, THE_SAME = 0.7, 0.9
#: What a claim's worth is multiplied by: for each earlier theme on one of its families, for each flaw, for
#: linking two measures of one thing, and for turning a link round.
SEEN, FLAWED, OBVIOUS, REVERSAL = 0.85, 0.5, 0.1, 1.5
MOST_ROWS = 4000


@dataclass(frozen=True, slots=True)
class Theme:
    lead: Trial
    others: tuple[Trial, ...]


def themes_of(trials: Sequence[Trial], exploration: Sample, outcome: str | None) -> list[Theme]:
    """Only the exploration rows decide, so no claim is put first for its luck on the sealed rows."""
    supported = [trial for trial in trials if trial.status is Status.SUPPORTED]
    families = _Families(exploration, {n for t in supported for n in t.hypothesis.columns if n != outcome})
    reversals = {trial.id for trial in supported if _reverses(trial, supported, exploration.table)}
    worth = {t.id: _worth(t, families, t.id in reversals) for t in supported}
    gathered: dict[tuple[frozenset[str], bool], list[Trial]] = {}
    for trial in sorted(supported, key=lambda trial: -round(worth[trial.id], 9)):
        gathered.setdefault((families.of(_ends(trial)), trial.id in reversals), []).append(trial)
    themes, seen = [], Counter[str]()
    while gathered:
        key = max(
            gathered,
            key=lambda key: round(worth[gathered[key][0].id] * SEEN ** sum(seen[f] for f in key[0]), 9),
        )
        lead, *others = gathered.pop(key)
        themes.append(Theme(lead, tuple(others)))
        seen.update(key[0] - {outcome or ""})
    return themes


class _Families:
    """Numbers that go closely together, by average linkage. Any other column is a family of its own."""

    def __init__(self, sample: Sample, used: set[str]) -> None:
        table = in_natural_view(sample.take(np.arange(len(sample)) < MOST_ROWS)).table
        numbers = [c for c in table if c.name in used and c.kind is Kind.NUMBER and not is_clock(c)]
        scores = standardised(np.array([ranks(c.values) for c in numbers]).reshape(-1, len(table)).T)
        self._position = {column.name: n for n, column in enumerate(numbers)}
        self._closeness = np.abs(scores.T @ scores / len(table))
        first, linkage = np.arange(len(numbers)), self._closeness.copy()
        np.fill_diagonal(linkage, 0)
        while linkage.max(initial=0) >= RELATED:
            a, b = sorted(np.unravel_index(np.argmax(linkage.round(9)), linkage.shape))
            linkage[a] = linkage[:, a] = np.average(
                linkage[[a, b]], 0, [(first == a).sum(), (first == b).sum()]
            )
            linkage[b] = linkage[:, b] = linkage[a, a] = 0
            first[first == b] = a
        self._family = {column.name: numbers[n].name for column, n in zip(numbers, first, strict=True)}

    def of(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(self._family.get(name, name) for name in names)

    def measure_the_same(self, first: str, second: str) -> bool:
        """All but equal, or two of a crowd."""
        if first not in self._position or second not in self._position:
            return False
        family = self._family[first]
        is_crowd = family == self._family[second] and list(self._family.values()).count(family) > 3
        return is_crowd or bool(self._closeness[self._position[first], self._position[second]] >= THE_SAME)


def _ends(trial: Trial) -> list[str]:
    return [name for term in (*trial.hypothesis.x, trial.hypothesis.y) for name in term.inputs]


def _worth(trial: Trial, families: _Families, is_reversal: bool) -> float:
    h, ends = trial.hypothesis, _ends(trial)
    if is_reversal:
        return trial.strength * REVERSAL
    extras = len(h.terms) - len(h.controls) - 2 + (h.test in ("spread", "richness"))
    # A column's own family explains nothing: it says the same.
    is_explained = not trial.is_confounded_jointly and families.of(trial.confounded_by) - families.of(ends)
    is_obvious = any(families.measure_the_same(a, b) for a, b in combinations(ends, 2))
    # Such as a mean radius and a worst radius.
    words = Counter(word for name in set(ends) for word in set(re.findall(r"[a-z]{5,}", name.lower())))
    flaws = extras + bool(is_explained) + (max(words.values(), default=0) > 1)
    return float(trial.strength * FLAWED**flaws * (OBVIOUS if is_obvious else 1))


def _reverses(trial: Trial, supported: Sequence[Trial], table: Table) -> bool:
    """A link that turns round within kinds or units is news of its own."""
    h = trial.hypothesis
    is_by_kind = h.test == "stratified" and h.by and h.by.column in table and table[h.by.column].levels
    if not is_by_kind and h.view != "within":
        return False
    plain = (
        other for other in supported if len(other.hypothesis.terms) == 2 and other.hypothesis.view != "within"
    )
    return any(
        {*o.hypothesis.x, o.hypothesis.y} == {*h.x, h.y} and o.direction != trial.direction for o in plain
    )

"""Claims that would pass every test and still say nothing about the world."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from holdsup.core.study.hypothesis import Hypothesis
from holdsup.core.study.identities import Identity, find_identities
from holdsup.core.study.methods import Test
from holdsup.core.study.scores import correlation, ranks, residuals
from holdsup.core.study.structure.columns import is_clock
from holdsup.core.study.structure.describing import listed
from holdsup.core.study.structure.order import MEMORY
from holdsup.core.study.table import Sample, Table
from holdsup.core.study.trivia import Trivia
from holdsup.core.study.views import centred, earlier, viewed

#: Two series that only rise are in the same order. Copies also rise by like amounts.
SAME_CHANGES = 0.9


@dataclass(eq=False)
class Artefacts(Trivia):
    """Beyond the trivial pairs: identities, the drift of a series, and seasons that no row covers."""

    sample: Sample = field(kw_only=True)

    @staticmethod
    def of(sample: Sample) -> "Artefacts":
        return Artefacts(sample.table, sample=sample)

    @cached_property
    def identities(self) -> list[Identity]:
        return find_identities(self.sample)

    def why_set_aside(self, test: Test) -> str | None:
        h = test.hypothesis
        # Holding a - b fixed ties a to b.
        thirds = (term for term in (h.by, *h.controls) if term)
        pairs = (
            pair for third, end in product(thirds, (*h.x, h.y)) for pair in product(third.inputs, end.inputs)
        )
        by_definition = next(filter(None, (self._by_definition(*pair) for pair in pairs)), None)
        return self.why_trivial(h) or by_definition or self._drift(h) or test.frozen.beyond_the_data

    def relation(self, first: str, second: str) -> str | None:
        if (
            {first, second} & set(self.sample.structure.drifting)
            and first in self.table
            and second in self.table
        ):
            a, b = (ranks(self._changes[name].values) for name in (first, second))
            if (
                not (self.table[first].levels or self.table[second].levels)
                and abs(correlation(a, b)) < SAME_CHANGES
            ):
                return self._by_definition(first, second)
        return super().relation(first, second) or self._by_definition(first, second)

    @cached_property
    def _changes(self) -> Table:
        return viewed(self.sample, "changes").table

    @cached_property
    def _ingredients(self) -> dict[str, set[str]]:
        """For each computed column, all that went into it."""
        made: dict[str, set[str]] = {}
        for each in self.identities:
            made.setdefault(each.column, set()).update(each.sources)
        for _ in self.identities[:3]:
            made = {
                name: parts.union(*(made.get(part, ()) for part in parts)) for name, parts in made.items()
            }
        return made

    def _by_definition(self, first: str, second: str) -> str | None:
        a, b = ({name} | self._ingredients.get(name, set()) for name in (first, second))
        if first == second or a.isdisjoint(b):
            return None
        made = [each for each in self.identities if each.column in (first, second)]
        return "; ".join(f"{each.column} is computed from {listed(each.sources)}" for each in made)

    def _drift(self, h: Hypothesis) -> str | None:
        """A series that wanders is bound to end higher or lower. Noise about a steady trend is a finding."""
        structure, table = self.sample.structure, self.sample.table
        inputs = [[name for name in term.inputs if name in table] for term in h.terms if term is not h.within]
        clocks = [n[0] for n in inputs if len(n) == 1 and (n[0] in structure.clock or is_clock(table[n[0]]))]
        wandering = [name for names in inputs for name in names if name in structure.drifting]
        if not (clocks and wandering) or h.test == "yearly_cycle":
            return None
        if len(h.terms) == 2 and not h.view and self._memory_about_trend(wandering[0], clocks[0]) < MEMORY:
            return None
        return f"{wandering[0]} drifts, and so is bound to differ from one time to another"

    def _memory_about_trend(self, name: str, clock: str) -> float:
        sample = centred(self.sample, (grouping.name for grouping in self.sample.structure.groupings))
        sample = sample.take(sample.table[name].present & sample.table[clock].present)
        rest = residuals(sample.table[name].values, sample.table[clock].values[:, None])[0]
        return correlation(rest, earlier(rest, sample, 1))

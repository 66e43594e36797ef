"""Hide the columns' names from the model, so that it cannot answer from memory of a well-known table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, Term, Trial
from holdsup.core.study.table import Sample, Table
from holdsup.discovery.tables.model.scientist import ModelScientist
from holdsup.discovery.tables.roles import Advice, Guidance
from holdsup.discovery.tables.templating import render


@dataclass(frozen=True, eq=False)
class Renaming:
    names: Mapping[str, str]

    @staticmethod
    def hiding(names: Sequence[str], seed: int) -> "Renaming":
        """Shuffled, since the order of the columns would give a known table away too."""
        order = np.random.default_rng(seed).permutation(len(names))
        return Renaming({names[n]: f"v{alias}" for alias, n in enumerate(order, 1)})

    @cached_property
    def undone(self) -> "Renaming":
        return Renaming({new: old for old, new in self.names.items()})

    def name(self, name: str) -> str:
        return self.names.get(name, name)

    def text(self, text: str) -> str:
        """A name is found in any case, and with spaces for its underscores."""
        names = sorted(self.names, key=len, reverse=True)
        either = "|".join(f"({re.escape(name).replace('_', '[_ ]')})" for name in names)

        def renamed(found: re.Match[str]) -> str:
            return self.names.get(found[0]) or self.names[names[(found.lastindex or 1) - 1]]

        return re.sub(rf"(?<!\w)(?:{either})(?!\w)", renamed, text, flags=re.IGNORECASE)

    def sample(self, sample: Sample) -> Sample:
        table, structure = sample.table, sample.structure
        columns = tuple(replace(table[old], name=new) for old, new in self.names.items() if old in table)
        series = structure.series and replace(
            structure.series, drifting=tuple(map(self.name, structure.drifting))
        )
        space = structure.space and replace(structure.space, smooth=tuple(map(self.name, structure.smooth)))
        return Sample(Table(columns), structure=replace(structure, series=series, space=space))

    def hypothesis(self, h: Hypothesis) -> Hypothesis:
        def term(old: Term) -> Term:
            return Term(self.name(old.column), old.level, tuple(map(self.name, old.sources)))

        by, within = (each and term(each) for each in (h.by, h.within))
        x, statement = tuple(map(term, h.x)), self.text(h.statement)
        return replace(
            h,
            x=x,
            y=term(h.y),
            by=by,
            within=within,
            statement=statement,
            controls=tuple(map(term, h.controls)),
        )

    def advice(self, advice: Advice) -> Advice:
        return replace(advice, text=self.text(advice.text), columns=tuple(map(self.name, advice.columns)))


@dataclass(frozen=True, eq=False)
class BlindScientist:
    """Translates all that passes between the loop and a scientist that was given the renamed table."""

    scientist: ModelScientist
    hide: Renaming
    _as_proposed: dict[Hypothesis, Hypothesis] = field(default_factory=dict)

    def propose(
        self, trials: Sequence[Trial], guidance: Sequence[Guidance], count: int
    ) -> Sequence[Hypothesis]:
        return list(map(self._revealed, self.scientist.propose(*self._hidden(trials, guidance), count)))

    def repair(self, hypothesis: Hypothesis, error: str) -> Hypothesis | None:
        repaired = self.scientist.repair(self._as_proposed[hypothesis], self.hide.text(error))
        return repaired and self._revealed(repaired)

    def reflect(self, trials: Sequence[Trial], guidance: Sequence[Guidance]) -> Sequence[Advice]:
        return list(map(self.hide.undone.advice, self.scientist.reflect(*self._hidden(trials, guidance))))

    def _revealed(self, proposed: Hypothesis) -> Hypothesis:
        h = self.hide.undone.hypothesis(proposed)
        if h.code:
            used = {name: self.hide.name(name) for term in h.terms for name in term.inputs}
            h = replace(h, code=render("unblind.py", code=h.code, aliases=ascii(used)))
        self._as_proposed[h] = proposed
        return h

    def _hidden(
        self, trials: Sequence[Trial], guidance: Sequence[Guidance]
    ) -> tuple[list[Trial], list[Guidance]]:
        text = self.hide.text
        return (
            [replace(trial, statement=text(trial.statement), reason=text(trial.reason)) for trial in trials],
            [replace(each, advice=self.hide.advice(each.advice)) for each in guidance],
        )

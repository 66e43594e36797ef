"""The statistical tests, by name."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from holdsup.core.study.hypothesis import Figures, Hypothesis, Term, UntestableError
from holdsup.core.study.inference import FEWEST_ROWS, Contrast, infer, weakest
from holdsup.core.study.methods import learning, pairs, seasons, third_column
from holdsup.core.study.methods.method import Frozen, Method
from holdsup.core.study.scores import ranks
from holdsup.core.study.table import Kind, Sample, Table
from holdsup.core.study.views import LONGEST_LAG, count_in, earlier, viewed, worded

MOST_STRATA = 200
_X_NOW, _Y_THEN = "(x, now)", "(y, earlier)"
_NUMBER, _DATE, _LEVEL = ("number",), ("date",), ("level",)
_ORDERED = (*_NUMBER, *_DATE)
_SCORED = (*_ORDERED, *_LEVEL)
_WHOLE = (*_ORDERED, "category")
_FOUND: dict[str, Any] = {"is_signed": False, "is_fitted": True}
_LEARNT = {**_FOUND, "takes_several_x": True}

METHODS = {
    method.name: method
    for method in (
        Method("pearson", pairs.pearson, "Pearson's r", _SCORED, _SCORED),
        Method("spearman", pairs.spearman, "Spearman's rho", _SCORED, _SCORED),
        Method("cliffs_delta", pairs.cliffs_delta, "Cliff's delta", _LEVEL, _ORDERED),
        Method("enrichment", pairs.enrichment, "phi", _LEVEL, _LEVEL),
        Method("spread", pairs.spread, "Cliff's delta of distances from the median", _LEVEL, _NUMBER),
        Method("shape", pairs.shape, "Spearman's rho of the weaker arm", _NUMBER, _NUMBER, is_fitted=True),
        Method("richness", pairs.richness, "Spearman's rho over bands", _ORDERED, ("category",)),
        Method(
            "seasonal_peak", seasons.seasonal_peak, "Cliff's delta of nearness", _LEVEL, _DATE, (), **_FOUND
        ),
        Method(
            "yearly_cycle", seasons.yearly_cycle, "correlation with the wave", _DATE, _NUMBER, (), **_FOUND
        ),
        Method("stratified", third_column.stratified, "partial rank correlation", _SCORED, _SCORED, _WHOLE),
        Method(
            "adjusted", third_column.adjusted, "partial rank correlation", _SCORED, _SCORED, controls=_WHOLE
        ),
        Method("interaction", third_column.interaction, "partial correlation", _SCORED, _SCORED, _SCORED),
        Method("forest_auc", learning.forest_auc, "2 AUC - 1", _WHOLE, _LEVEL, (), **_LEARNT),
        Method("clusters", learning.clusters, "phi", _WHOLE, _LEVEL, (), **_LEARNT),
    )
}


@dataclass(frozen=True, eq=False)
class Test:
    """A hypothesis, frozen on its training rows."""

    hypothesis: Hypothesis
    frozen: Frozen
    training: Sample

    def on_training(self, *, robust: bool) -> Figures:
        figures = self._measure(self.training, robust)
        return replace(figures, p=min(1, figures.p * self.frozen.choices))

    def on(self, sample: Sample, *, robust: bool) -> Figures:
        return self._measure(relevant(self.hypothesis, sample), robust)

    def sentence(self, direction: int) -> str:
        words = (direction < 0 and self.frozen.negative) or self.frozen.positive
        within, fixed = self.hypothesis.within, self.hypothesis.within_each
        words = f"against its surroundings, {words}" if self.hypothesis.view == "nearby" else words
        words = f"within each {' and '.join(fixed)}, {words}" if fixed else words
        words = f"among rows where {within}, {words}" if within else words
        starts_with_name = words.startswith(self.hypothesis.columns)
        return words if starts_with_name else words[0].upper() + words[1:]

    def contrasts(self, rows: Sample) -> list[Contrast]:
        """`rows` are the relevant ones."""
        contrasts = [each.within(self.hypothesis.within_each) for each in self.frozen.contrasts(rows)]
        if not self.hypothesis.lag:
            return contrasts
        controls = np.column_stack([ranks(rows.table[name].values) for name in (_X_NOW, _Y_THEN)])
        return [each.adjusted(controls) for each in contrasts]

    def _measure(self, sample: Sample, robust: bool) -> Figures:
        return weakest([infer(contrast, robust=robust) for contrast in self.contrasts(sample)])


def freeze(hypothesis: Hypothesis, training: Sample) -> Test:
    check_form(hypothesis, training.table)
    rows = relevant(hypothesis, training)
    return Test(hypothesis, METHODS[hypothesis.test].freeze(worded(hypothesis, training), rows), rows)


def effect_of(h: Hypothesis) -> str:
    """What its effect is called."""
    return "partial correlation" if h.within_each or h.lag else METHODS[h.test].effect


def relevant(h: Hypothesis, sample: Sample, also: tuple[str, ...] = ()) -> Sample:
    """The rows that the hypothesis is about and that lack none of its columns, in its view."""
    sample = viewed(replace(sample, table=sample.table.select((*h.columns, *also))), h.view)
    if h.lag:
        sample = _lagged(h, sample)
    # One column that is smooth over a map makes no false link, since the other is not.
    if count_in(sample.structure.smooth, (term for term in h.terms if term is not h.within)) < 2:
        sample = replace(sample, places=None)
    kept = np.logical_and.reduce([column.present for column in sample.table])
    if h.within:
        kept &= sample.table[h.within.column].has(h.within.level)
    if kept.sum() < FEWEST_ROWS:
        raise UntestableError(f"only {kept.sum()} rows have all that it needs")
    return sample.take(kept)


def _lagged(h: Hypothesis, sample: Sample) -> Sample:
    """With x as it was. x now and y then are held fixed, or a link at one time would show at every lag."""
    now = [sample.table[term.column] for term in (h.x[0], h.y)]
    x, y = (replace(column, values=earlier(column.values, sample, h.lag)) for column in now)
    others = (column for column in sample.table if column.name != x.name)
    return replace(sample, table=Table((*others, x, replace(now[0], name=_X_NOW), replace(y, name=_Y_THEN))))


def check_form(h: Hypothesis, table: Table) -> None:
    if h.test not in METHODS:
        raise UntestableError(f"there is no test {h.test!r}; there are {', '.join(METHODS)}")
    method = METHODS[h.test]
    if not h.x or (len(h.x) > 1 and not method.takes_several_x):
        raise UntestableError(f"{h.test} cannot take {len(h.x)} columns as x")
    if bool(h.by) != bool(method.by):
        raise UntestableError(f"{h.test} {'needs a' if method.by else 'takes no'} column as `by`")
    if bool(h.controls) != bool(method.controls):
        raise UntestableError(f"{h.test} {'needs' if method.controls else 'takes no'} `controls`")
    if h.lag and not (0 < h.lag <= LONGEST_LAG and h.test in ("pearson", "spearman")):
        raise UntestableError(f"a lag is from 1 to {LONGEST_LAG} steps, in a pearson or spearman test")
    roles = [
        *(("x", term, _NUMBER if h.lag else method.x) for term in h.x),
        *(("a control", term, method.controls) for term in h.controls),
        ("y", h.y, _NUMBER if h.lag else method.y),
        ("by", h.by, method.by),
        ("within", h.within, _LEVEL),
    ]
    for role, term, allowed in roles:
        if term and (form := _form(term, table)) not in allowed:
            raise UntestableError(
                f"{h.test} needs a {' or '.join(allowed)} as {role}, and '{term}' is a {form}"
            )
    for term in filter(None, (h.by, *h.controls)):
        if len(table[term.column].levels) > MOST_STRATA:
            raise UntestableError(f"{term.column} has more than {MOST_STRATA} levels")


def _form(term: Term, table: Table) -> str:
    if term.column not in table:
        raise UntestableError(f"there is no column {term.column!r} to test")
    column = table[term.column]
    if term.level is None:
        return column.kind.value
    if column.kind is not Kind.CATEGORY or term.level not in column.levels:
        raise UntestableError(f"{term.column} has no level {term.level!r}")
    return "level"

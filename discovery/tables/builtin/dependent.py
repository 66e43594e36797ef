"""Leads that only some tables have: links within units, lags in a series, and an outcome's own causes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, Term
from holdsup.core.study.scores import ranks, standardised
from holdsup.core.study.table import Kind, Sample
from holdsup.core.study.views import earlier, in_natural_view, natural_view
from holdsup.discovery.tables.builtin.features import Features, features_of
from holdsup.discovery.tables.builtin.screens import PROMISING, TRIPLE_EVIDENCE, Lead, pair_leads

LONGEST_LAG, ROWS_FOR_EACH_LAG = 12, 20
MOST_RIVALS = 4
#: Closer than this to a column that is chosen already, another would only halve its effect.
SAME_NEWS = 0.8


def within_leads(training: Sample, seed: int) -> Iterator[Lead]:
    unit = training.structure.unit
    if unit and unit.kind == "label" and not natural_view(training):
        table = in_natural_view(training, [unit.name]).table
        numbers = table.select(column.name for column in table if column.kind is Kind.NUMBER)
        for lead in pair_leads(features_of(numbers, seed)):
            if set(lead.hypothesis.columns) & set(unit.alike):
                yield replace(lead, hypothesis=replace(lead.hypothesis, view="within"))


def lag_leads(natural: Sample) -> Iterator[Lead]:
    """For each pair, the one lag at which it goes together best, if that is better than at none."""
    clock = natural.structure.clock
    numbers = [c for c in natural.table if c.kind is Kind.NUMBER and c.name not in clock]
    if natural.steps is None or len(numbers) < 2:
        return
    now = np.column_stack([ranks(column.values) for column in numbers])
    correlations, counts = [], []
    for lag in range(min(LONGEST_LAG, len(natural) // ROWS_FOR_EACH_LAG) + 1):
        then = np.column_stack([earlier(values, natural, lag) for values in now.T])
        rows = ~np.isnan(then).all(axis=1)
        counts.append(max(rows.sum(), 1))
        correlations.append(standardised(then[rows]).T @ standardised(now[rows]) / counts[-1])
    r = np.array(correlations)
    evidence = np.abs(r) * np.sqrt(counts)[:, None, None]
    best = evidence.max(axis=0)
    for i, j in np.argwhere((best >= best.T) & (best >= TRIPLE_EVIDENCE)).tolist():
        if (lag := int(evidence[:, i, j].argmax())) and abs(r[lag, i, j]) >= PROMISING:
            x, y, sign = Term(numbers[i].name), Term(numbers[j].name), int(np.sign(r[lag, i, j]))
            yield Lead(Hypothesis("spearman", (x,), y, sign=sign, lag=lag), float(best[i, j]))


def adjusted_leads(features: Features, outcome: str) -> Iterator[Lead]:
    """The columns that each add most to what the others tell of the outcome, with the others held fixed."""
    r, each = features.correlations.astype(float), features.each
    for goal in features.positions([outcome]):
        chosen: dict[int, float] = {}
        left = r.copy()
        while len(chosen) < MOST_RIVALS:
            partial = left[goal] / np.sqrt(np.maximum(np.diag(left) * left[goal, goal], 1e-3))
            evidence = np.abs(partial) * np.sqrt(features.counts[goal]) * (np.abs(partial) >= PROMISING)
            evidence[features.positions([outcome, *(each[n].term.column for n in chosen)])] = 0
            evidence[
                [n for n, f in enumerate(each) if f.form == "season" or any(abs(r[n, [*chosen]]) > SAME_NEWS)]
            ] = 0
            if evidence[best := int(evidence.argmax())] < TRIPLE_EVIDENCE:
                break
            chosen[best] = float(evidence[best])
            left -= np.outer(left[best], left[best]) / left[best, best]
        for n, strength in chosen.items() if len(chosen) > 1 else ():
            controls = tuple(Term(each[other].term.column) for other in chosen if other != n)
            yield Lead(
                Hypothesis("adjusted", (each[n].term,), each[goal].term, controls=controls), 2 * strength
            )

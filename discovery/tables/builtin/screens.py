"""Cheap looks at the training rows that say which hypotheses are worth a test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, Term
from holdsup.core.study.scores import ranks, standardised
from holdsup.core.study.table import Array, Table
from holdsup.discovery.tables.builtin.features import Feature, Features

#: Somewhat under the rule's 0.2, since a screen only estimates what the test will find.
PROMISING = 0.15
#: Standard errors from nothing. There are far more triples than pairs, so they must stand out further.
PAIR_EVIDENCE, FORM_EVIDENCE, TRIPLE_EVIDENCE = 2.0, 2.8, 3.3
FEWEST_IN_SUBSET = 15
FEWEST_KINDS = 6
MOSTLY_THEIR_SUM = 0.4


@dataclass(frozen=True, slots=True)
class Lead:
    hypothesis: Hypothesis
    #: In standard errors.
    evidence: float


def pair_leads(features: Features) -> Iterator[Lead]:
    r = features.correlations
    evidence = np.abs(r) * np.sqrt(features.counts)
    for i, j in _pairs(features, evidence >= PAIR_EVIDENCE):
        if _effect(features, i, j) >= PROMISING and (h := _pair(features.each[i], features.each[j], r[i, j])):
            yield Lead(h, float(evidence[i, j]))


def form_leads(features: Features) -> Iterator[Lead]:
    """Bends and differences in spread, which a correlation does not see."""
    numbers = [n for n, feature in enumerate(features.each) if feature.form == "number"]
    scores = features.scores
    extremes = standardised(np.where(np.isnan(features.values), np.nan, scores**2)[:, numbers])
    for k, n in enumerate(numbers):  # With ties, the square still leans one way.
        extremes[:, k] -= scores[:, n] * (extremes[:, k] @ scores[:, n]) / max(features.counts[n, n], 1)
    r = extremes.T @ scores / features.counts[numbers]
    evidence = np.abs(r) * np.sqrt(features.counts[numbers])
    for k, j in np.argwhere(evidence >= FORM_EVIDENCE).tolist():
        number, other = features.each[numbers[k]], features.each[j]
        is_mostly_straight = abs(features.correlations[numbers[k], j]) > 2 * abs(r[k, j])
        if other.form == "number" and abs(r[k, j]) >= PROMISING and not is_mostly_straight:
            yield Lead(Hypothesis("shape", (number.term,), other.term), float(evidence[k, j]))
        elif (
            other.form == "level"
            and abs(r[k, j]) * _to_delta(features, j) >= PROMISING
            and not is_mostly_straight
        ):
            yield Lead(Hypothesis("spread", (other.term,), number.term), float(evidence[k, j]))


def richness_leads(table: Table, features: Features) -> Iterator[Lead]:
    """Whether a category of many kinds is more varied in the top third of a number than in the bottom."""
    kinds = [column for column in table if len(column.levels) >= FEWEST_KINDS]
    for number in (feature.term for feature in features.each if kinds and feature.form == "number"):
        share = ranks(table[number.column].values) / max(table[number.column].present.sum(), 1)
        for column in kinds:
            low, high = (
                _variety(column.values[rows & column.present]) for rows in (share < 1 / 3, share > 2 / 3)
            )
            if abs(math.log(high / low)) >= 0.3:
                yield Lead(Hypothesis("richness", (number,), Term(column.name)), FORM_EVIDENCE)


def moderator_leads(features: Features, moderator: int, among: list[int]) -> Iterator[Lead]:
    """The pairs `among` the features that go together differently on the two sides of the moderator."""
    by, values = features.each[moderator], features.values[:, moderator]
    among = [n for n in among if features.each[n].term.column != by.term.column]
    inside = features.scores[:, moderator] > 0
    outside = ~inside & ~np.isnan(values)
    if by.form == "season" or min(inside.sum(), outside.sum()) < FEWEST_IN_SUBSET:
        return
    here, there = features.part(among, inside), features.part(among, outside)
    gap = np.arctanh(here.correlations) - np.arctanh(there.correlations)
    evidence = np.abs(gap) / np.sqrt(1 / here.counts + 1 / there.counts)
    balance = math.sqrt(inside.sum() * outside.sum()) / (inside.sum() + outside.sum())
    varies = np.array([side.scores.any(axis=0) for side in (here, there)])
    for i, j in _pairs(here, (evidence >= TRIPLE_EVIDENCE) & np.outer(varies[0], varies[0])):
        a, b = here.each[i], here.each[j]
        h = _pair(a, b, here.correlations[i, j])
        if h and by.form == "level" and _effect(here, i, j) >= PROMISING:
            yield Lead(replace(h, within=by.term), float(evidence[i, j]))
        is_comparable = varies[1][i] and varies[1][j] and "season" not in (a.form, b.form)
        if is_comparable and abs(gap[i, j]) * balance >= PROMISING:
            x, y = (b, a) if a.form == "number" and b.form != "number" else (a, b)
            yield Lead(
                Hypothesis("interaction", (x.term,), y.term, by=by.term), float(evidence[i, j]) * balance
            )


def stratum_leads(features: Features, column: str, among: list[int]) -> Iterator[Lead]:
    """The pairs whose link turns round, or only shows, once the column is held fixed."""
    fixed = features.positions([column])
    among = [n for n in among if n not in fixed and features.each[n].form != "season"]
    controls, scores = features.scores[:, fixed], features.scores[:, among]
    weights = np.linalg.lstsq(controls.T @ controls, controls.T @ scores, rcond=1e-4)[0]
    left = scores - controls @ weights
    plain, held = features.part(among), Features(features.part(among).each, left)
    r, before = held.correlations, plain.correlations
    evidence = np.abs(r) * np.sqrt(plain.counts)
    is_news = (np.abs(r) >= PROMISING) & (before * np.sign(r) < np.minimum(np.abs(r) - 0.1, PROMISING))
    varies = left.var(axis=0) > 0.05
    for i, j in _pairs(plain, is_news & (evidence >= TRIPLE_EVIDENCE) & np.outer(varies, varies)):
        x, y = plain.each[i].term, plain.each[j].term
        yield Lead(Hypothesis("stratified", (x,), y, by=Term(column)), float(evidence[i, j]))


def looks_like_their_sum(features: Features, h: Hypothesis) -> bool:
    """Holding a sum fixed sets its parts against each other, however unrelated they are."""
    position = {feature.term: n for n, feature in enumerate(features.each) if feature.form != "season"}
    if h.test != "stratified" or not h.by or not {*h.x, h.y, h.by} <= position.keys():
        return False
    r, x, y, by = features.correlations, position[h.x[0]], position[h.y], position[h.by]
    explained = (r[x, by] ** 2 + r[y, by] ** 2 - 2 * r[x, by] * r[y, by] * r[x, y]) / (1 - r[x, y] ** 2)
    return bool(explained >= MOSTLY_THEIR_SUM and abs(r[x, y]) < min(abs(r[x, by]), abs(r[y, by])))


def likely_moderators(features: Features, first: int, second: int, count: int) -> list[int]:
    """The features that go most with the product of two others."""
    a, b = features.scores[:, first], features.scores[:, second]
    product = a * b - features.correlations[first, second] * (a * a + b * b) / 2
    closeness = np.abs(product @ features.scores)
    closeness[features.positions(features.each[n].term.column for n in (first, second))] = 0
    return [int(n) for n in np.argsort(-closeness, kind="stable")[:count]]


def add_up(features: Features, columns: Sequence[str], target: Term) -> bool:
    """Whether the columns together follow the target clearly better than the best of them alone."""
    goal = next(n for n, feature in enumerate(features.each) if feature.term == target)

    def reach(names: Sequence[str]) -> float:
        among, r = features.positions(names), features.correlations
        weights = np.linalg.lstsq(r[np.ix_(among, among)], r[among, goal], rcond=1e-4)[0]
        return math.sqrt(max(0, float(weights @ r[among, goal])))

    return reach(columns) >= max(reach([column]) for column in columns) + PROMISING


def _pairs(features: Features, is_wanted: Array) -> Iterator[tuple[int, int]]:
    for i, j in np.argwhere(np.triu(is_wanted, 1)).tolist():
        if features.each[i].term.column != features.each[j].term.column:
            yield i, j


def _pair(a: Feature, b: Feature, r: float) -> Hypothesis | None:
    """The test that suits the two forms."""
    order = ("level", "season", "date", "number")
    x, y = sorted((a, b), key=lambda feature: order.index(feature.form))
    sign = 1 if r > 0 else -1
    match x.form, y.form:
        case "level", "level":
            return Hypothesis("enrichment", (x.term,), y.term, sign=sign)
        case "level", "season":
            return Hypothesis("seasonal_peak", (x.term,), y.term)
        case "level", _:
            return Hypothesis("cliffs_delta", (x.term,), y.term, sign=sign)
        case "season", "number":
            return Hypothesis("yearly_cycle", (x.term,), y.term)
        case "season", _:
            return None
    return Hypothesis("spearman", (x.term,), y.term, sign=sign)


def _effect(features: Features, i: int, j: int) -> float:
    """About what the pair's test will report. A rare level has a small correlation but a large delta."""
    levels = [n for n in (i, j) if features.each[n].form == "level"]
    return abs(float(features.correlations[i, j])) * (
        _to_delta(features, levels[0]) if len(levels) == 1 else 1
    )


def _to_delta(features: Features, level: int) -> float:
    scores = features.scores[:, level]
    return float(scores.max() - scores.min()) / math.sqrt(3)


def _variety(codes: Array) -> float:
    """Simpson's number of equally common kinds."""
    shares = np.unique(codes, return_counts=True)[1] / max(len(codes), 1)
    return 1 / float(shares @ shares) if len(codes) else 1

"""The gains that a paper claims, and the repeats behind them."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.claims.comparisons import Direction
from holdsup.audit.proposers.comparisons.contests import Contest
from holdsup.audit.proposers.comparisons.duels import Duel
from holdsup.audit.results.tables import Over, Result
from holdsup.core.distributions import deviation


@dataclass(frozen=True, slots=True)
class Gain:
    contest: Contest
    #: The duels won against the closest rival.
    duels: tuple[Duel, ...]


def claimed_gains(case: Case) -> Iterator[Gain]:
    for comparison, contests in case.comparisons.items():
        if comparison.direction is not Direction.BETTER or comparison.is_superlative or not contests:
            continue
        contest = contests[0]
        won = [
            d
            for d in contest.duels
            if contest.outcome(d) > 0
            and d.own.agrees
            and d.rival.agrees
            and d.own.kind == d.rival.kind == "number"
        ]
        if won:
            closest = min(won, key=lambda duel: abs(duel.lead / (duel.rival.expected or 1))).rival_label
            yield Gain(contest, tuple(duel for duel in won if duel.rival_label == closest))


def seed_spread(case: Case, cell: Checked) -> float | None:
    """The deviation over seeds of the cell's own run, in the cell's unit."""
    spread = _deviation(case, cell.results[0])
    return None if spread is None else spread * _scale(cell)


def usual_spread(case: Case, cell: Checked) -> float | None:
    """The pooled deviation over seeds of the same measure in runs one name away."""
    result = case.index.repeated(cell.results[0]) or cell.results[0]
    siblings = (other for own, _, other in case.index.siblings(result) if own != result.measure)
    near = (other for other in siblings if abs(other.value - result.value) < 0.1 * abs(result.value))
    spreads = [
        deviation(other.samples) for other in near if other.over is Over.REPEATS and len(other.samples) > 1
    ]
    return math.sqrt(statistics.fmean(spread**2 for spread in spreads)) * _scale(cell) if spreads else None


def _deviation(case: Case, result: Result) -> float | None:
    repeated = case.index.repeated(result)
    if repeated and repeated.over is not Over.LEVELS and len(repeated.samples) > 1:
        return deviation(repeated.samples)
    return next((other.value for other in case.index.companions(result) if other.place.spread == "sd"), None)


def _scale(cell: Checked) -> float:
    return abs((cell.expected or 0) / (cell.results[0].value or 1))

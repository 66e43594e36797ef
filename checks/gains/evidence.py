"""The gains that a paper claims, and the repeats behind them."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.binding.comparisons import Contest
from holdsup.audit.binding.duels import Duel
from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.claims.comparisons import Direction
from holdsup.audit.results.facts import Derivation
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


def seed_spread(case: Case, cell: Binding) -> float | None:
    """The deviation over seeds of the cell's own run, in the cell's unit."""
    fact = cell.facts[0]
    repeats = () if fact.derivation is Derivation.POOLED else case.catalogue.repeats_of(fact)
    logged = [other.value for other in case.catalogue.companions(fact) if other.spread == "sd"]
    spread = deviation(repeats) if len(repeats) > 1 else next(iter(logged), None)
    return None if spread is None else spread * _scale(cell)


def usual_spread(case: Case, cell: Binding) -> float | None:
    """The pooled deviation over seeds of the same measure in runs one name away."""
    catalogue, fact = case.catalogue, cell.facts[0]
    means = [
        other
        for other in catalogue.companions(fact)
        if fact.replicate and not other.replicate and not other.spread
    ] or [fact]
    siblings = (
        catalogue.facts[n]
        for own, _, n in catalogue.siblings(catalogue.positions[means[0]])
        if own != fact.metric
    )
    near = [
        other
        for other in siblings
        if other.derivation is not Derivation.POOLED and abs(other.value - fact.value) < 0.1 * abs(fact.value)
    ]
    spreads = [deviation(other.samples) for other in near if len(other.samples) > 1]
    return math.sqrt(statistics.fmean(spread**2 for spread in spreads)) * _scale(cell) if spreads else None


def _scale(cell: Binding) -> float:
    return abs((cell.expected or 0) / (cell.facts[0].value or 1))

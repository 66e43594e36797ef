"""Keep one claim for each pattern, before the seal is opened."""

import math
from collections.abc import Sequence
from dataclasses import replace

from holdsup.core.study.hypothesis import Figures, Hypothesis, Status, Term, Trial
from holdsup.core.study.judging import Judge
from holdsup.core.study.methods import METHODS

#: How much stronger than a simpler claim a narrower or more elaborate one must be, to say something new.
MARGIN = 0.15
#: Tests that add to a plain difference or trend in the same columns only when they are clearly stronger.
_SECONDARY = ("spread", "richness", "pearson")
_DISTINCT = ("shape", "yearly_cycle", "seasonal_peak", "stratified", "adjusted")


def merge(trials: Sequence[Trial], judge: Judge) -> list[Trial]:
    merger = _Merger(judge, trials)
    kept: list[Trial] = []
    merged: dict[str, Trial] = {}
    for trial in sorted((t for t in trials if t.status is Status.ACCEPTED), key=merger.precedence):
        if first := next((other for other in kept if merger.restates(trial, other)), None):
            reason = f"it restates {first.id}"
            merged[trial.id] = replace(trial, status=Status.MERGED, reason=reason, merged_into=first.id)
        else:
            kept.append(trial)
    return [merged.get(trial.id, trial) for trial in trials]


class _Merger:
    def __init__(self, judge: Judge, trials: Sequence[Trial]) -> None:
        self._table = judge.splits.exploration.table
        used = {name for t in trials if t.status is Status.ACCEPTED for name in t.hypothesis.columns}
        names = [name for name in self._table.names if name in used]
        self._original = {
            name: next((first for first in names[:n] if judge.trivia.are_copies(first, name)), name)
            for n, name in enumerate(names)
        }

    def precedence(self, trial: Trial) -> tuple[object, ...]:
        """Simple before elaborate. With two levels, an interaction says what both subsets would."""
        h = trial.hypothesis
        is_roundabout = self._is_binary(h.within) if h.within else bool(h.by) and not self._is_binary(h.by)
        flaws = bool(h.code), h.test in _SECONDARY, is_roundabout, h.view != "within"
        return len(h.terms), *flaws, -round(trial.strength, 9)

    def restates(self, trial: Trial, other: Trial) -> bool:
        h, simpler = trial.hypothesis, other.hypothesis
        if not set(self._columns(simpler.terms)) <= set(self._columns(h.terms)):
            return False
        if h.controls:  # That a link outlasts several other columns is worth saying.
            return simpler.test == h.test and self._subject((*h.x, h.y)) == self._subject(
                (*simpler.x, simpler.y)
            )
        is_no_stronger = trial.strength < other.strength + MARGIN
        if METHODS[h.test].takes_several_x and len(h.terms) > len(simpler.terms):
            return is_no_stronger and not simpler.given and h.y.column in simpler.columns
        if self._subject(h.terms) == self._subject(simpler.terms) and _aspect(h) == _aspect(simpler):
            return self._repeats(trial, other) and (
                h.test != "spread" or h.test == simpler.test or is_no_stronger
            )
        if h.test == simpler.test == "enrichment" and trial.direction < 0 < other.direction:
            # What gathers in one level must be scarce in another.
            return h.within == simpler.within and not {*h.x, h.y}.isdisjoint((*simpler.x, simpler.y))
        if h.test == "interaction" and self._is_other_side(trial, other):
            return True
        if self._subject((*h.x, h.y)) != self._subject(simpler.terms) or not self._agree(trial, other):
            return False
        if h.test == "stratified":
            return simpler.test not in (*_DISTINCT, "spread")
        return h.within is not None and h.test == simpler.test and not _stands_out(trial, other)

    def _repeats(self, trial: Trial, other: Trial) -> bool:
        """Whether two claims on the same columns say the same. Two subsets may well go opposite ways."""
        h, kept = trial.hypothesis, other.hypothesis
        if h.lag != kept.lag or ("within" in (h.view, kept.view) and h.view != kept.view):
            return self._agree(trial, other)
        if h.within and kept.within and h.within.column == kept.within.column and h.within != kept.within:
            return self._agree(trial, other)
        return h.test != "stratified" or h.by == kept.by

    def _is_other_side(self, trial: Trial, other: Trial) -> bool:
        """A link that is stronger in one level is, by that alone, weaker in each of the others."""
        h, kept = trial.hypothesis, other.hypothesis
        is_same_link = self._subject((*h.x, h.y)) == self._subject((*kept.x, kept.y))
        is_same_split = self._columns(h.given) == self._columns(kept.given) and kept.test != "stratified"
        return is_same_link and is_same_split and not self._agree(trial, other)

    def _agree(self, trial: Trial, other: Trial) -> bool:
        """Whether the directions match, given that naming the other of two levels turns one round."""
        h, kept = trial.hypothesis, other.hypothesis
        levels = {term.column: term.level for term in (*kept.x, kept.y)}
        turns = sum(levels.get(term.column, term.level) != term.level for term in (*h.x, h.y))
        return bool(trial.direction * (-1) ** turns == other.direction)

    def _subject(self, terms: Sequence[Term]) -> frozenset[tuple[str, str | None]]:
        levels = (None if self._is_binary(term) else term.level for term in terms)
        return frozenset(zip(self._columns(terms), levels, strict=True))

    def _columns(self, terms: Sequence[Term]) -> list[str]:
        return ["+".join(sorted(self._original.get(name, name) for name in term.inputs)) for term in terms]

    def _is_binary(self, term: Term | None) -> bool:
        return term is not None and term.column in self._table and len(self._table[term.column].levels) == 2


def _aspect(h: Hypothesis) -> str:
    return h.test if h.test in _DISTINCT else ""


def _stands_out(subset: Trial, whole: Trial) -> bool:
    """Whether the effect in a subset exceeds the overall one on every part, and not by chance."""
    pairs = [
        (a, b) for a, b in ((subset.train, whole.train), (subset.validation, whole.validation)) if a and b
    ]
    return all(abs(a.effect) - abs(b.effect) > MARGIN for a, b in pairs) and _excess(*pairs[0]) > 1


def _excess(subset: Figures, whole: Figures) -> float:
    reach = math.hypot(subset.high - subset.low, whole.high - whole.low) / 2
    return (abs(subset.effect) - abs(whole.effect)) / max(reach, 1e-9)

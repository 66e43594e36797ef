"""Screen the training rows, and propose the best leads.

Every pair of columns is screened at the start. Triples are too many for that in a wide table, so each
iteration sweeps a fixed share of them, and guidance says where else to look.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, product

import numpy as np

from holdsup.core.study.artefacts import Artefacts
from holdsup.core.study.hypothesis import Hypothesis, Term, Trial
from holdsup.core.study.settings import Settings
from holdsup.core.study.table import Kind, Sample, Table
from holdsup.core.study.views import in_natural_view, natural_view, resolved
from holdsup.discovery.tables.builtin import dependent, screens
from holdsup.discovery.tables.builtin.features import features_of
from holdsup.discovery.tables.builtin.screens import Lead
from holdsup.discovery.tables.roles import Advice, Guidance

#: A sweep sets one column against all pairs from two blocks of columns.
SWEEPS_PER_ITERATION = 2
COLUMNS_IN_BLOCK = 20
MODERATORS_PER_CLAIM = 3
#: Of every five hypotheses, this many are about pairs while such leads last.
PAIRS_IN_FIVE = 3


class BuiltinProposer:
    def __init__(self, sample: Sample, settings: Settings) -> None:
        training, natural = sample.table, in_natural_view(sample)
        self._sample, self._outcome, self._trivia = sample, settings.outcome, Artefacts.of(sample)
        self._features = features = features_of(natural.table, settings.seed)
        self._tried: set[object] = set()
        self._focus = _named_in(settings.focus, training)
        self._known = [_named_in(fact, training) for fact in settings.prior.splitlines()]
        self._sweeps = _sweeps(training, settings.seed)
        self._dropped: set[str] = set()
        self._seen: set[object] = set()
        self._pairs: list[Lead] = []
        self._compounds: list[Lead] = []
        self._followed = self._proposed = 0
        # Twice the run's, as some leads turn out trivial. The rest could never come up.
        self._budget = 2 * settings.iterations * settings.per_iteration
        self._is_sorted = False
        self._add(screens.pair_leads(features))
        self._add(chain(screens.form_leads(features), screens.richness_leads(natural.table, features)))
        self._add(chain(dependent.lag_leads(natural), dependent.within_leads(sample, settings.seed)))
        if self._outcome:
            self._add(dependent.adjusted_leads(features, self._outcome))
        if natural_view(sample) or sample.structure.held_fixed:
            # What the view takes out is a pattern too: a season, a gradient, one site against the rest.
            leads = screens.pair_leads(features_of(training, settings.seed))
            self._queue(lead for lead in leads if self._is_tested_as_it_is(lead.hypothesis))

    def propose(
        self, trials: Sequence[Trial], guidance: Sequence[Guidance], count: int
    ) -> Sequence[Hypothesis]:
        by_id = {trial.id: trial.hypothesis for trial in trials}
        self._tried = {h.identity for h in by_id.values()}
        for each in guidance[self._followed :]:
            self._follow(each, [by_id[id] for id in each.advice.trials])
        self._followed = len(guidance)
        for column, others in islice(self._sweeps, SWEEPS_PER_ITERATION):
            self._add(self._sweep(column, others))
        if not self._is_sorted:
            for leads in (self._pairs, self._compounds):
                leads.sort(key=self._priority)
                del leads[: -self._budget]
            self._is_sorted = True
        return list(islice(self._best(), count))

    def repair(self, hypothesis: Hypothesis, error: str) -> None:
        """It writes no code, so what cannot be tested lacks rows, and would again."""

    def _best(self) -> Iterator[Hypothesis]:
        while self._pairs or self._compounds:
            wants_pair = self._proposed % 5 < PAIRS_IN_FIVE
            leads = self._pairs if self._pairs and (wants_pair or not self._compounds) else self._compounds
            hypothesis = leads.pop().hypothesis
            if hypothesis.identity not in self._tried and not (
                hypothesis.given and self._is_contrived(hypothesis)
            ):
                self._proposed += 1
                yield hypothesis

    def _is_contrived(self, h: Hypothesis) -> bool:
        """Whether two of its columns go together by definition, as a genus does with its species."""
        is_defined = any(self._trivia.relation(*pair) for pair in combinations(h.columns, 2))
        return is_defined or screens.looks_like_their_sum(self._features, h)

    def _priority(self, lead: Lead) -> tuple[bool, bool, bool, float]:
        h = lead.hypothesis
        columns = set(h.columns)
        is_new = not any(columns <= fact for fact in self._known)
        evidence = lead.evidence * (2 if h.guidance else 1)
        return bool(columns & self._focus), is_new, self._dropped.isdisjoint(columns), round(evidence, 3)

    def _add(self, leads: Iterable[Lead], guidance: str | None = None) -> None:
        """The screens see the rows in their natural view."""
        view = natural_view(self._sample)
        viewed = (
            replace(lead, hypothesis=replace(lead.hypothesis, view=view)) if view else lead for lead in leads
        )
        self._queue(viewed, guidance)

    def _is_tested_as_it_is(self, h: Hypothesis) -> bool:
        return resolved(h, self._sample) == h

    def _facing_the_outcome(self, h: Hypothesis) -> Hypothesis:
        is_symmetric = h.test in ("spearman", "enrichment", "stratified") and not h.lag
        is_turned = (
            is_symmetric
            and h.x[0].column == self._outcome
            and self._sample.table[h.y.column].kind is not Kind.DATE
        )
        return replace(h, x=(h.y,), y=h.x[0]) if is_turned else h

    def _queue(self, leads: Iterable[Lead], guidance: str | None = None) -> None:
        for lead in (lead for lead in leads if lead.hypothesis.concerns(self._outcome)):
            h = resolved(self._facing_the_outcome(lead.hypothesis), self._sample)
            # An interaction is the same whichever of its two factors is called the moderator.
            key = (h.test, h.y, frozenset((*h.x, h.by))) if h.test == "interaction" else h.identity
            if key not in self._seen:
                self._seen.add(key)
                self._is_sorted = False
                queue = self._compounds if len(h.terms) > 2 else self._pairs
                queue.append(replace(lead, hypothesis=replace(h, guidance=guidance)))

    def _sweep(self, column: str, others: Iterable[str]) -> Iterator[Lead]:
        among = self._features.positions(others)
        for moderator in self._features.positions([column]):
            yield from screens.moderator_leads(self._features, moderator, among)
        yield from screens.stratum_leads(self._features, column, among)

    def _follow(self, guidance: Guidance, built_on: list[Hypothesis]) -> None:
        advice = guidance.advice
        if advice.kind == "drop":
            self._dropped.update(advice.columns)
            self._is_sorted = False
        elif advice.kind == "gap":
            self._queue(chain.from_iterable(map(self._fill_gap, advice.columns)), guidance.id)
        elif advice.kind == "confound":
            self._add(self._stratify(advice, built_on[0]), guidance.id)
        elif len(built_on) > 1:
            self._add(self._combine(advice, built_on), guidance.id)
        else:
            self._add(self._moderate(advice.columns), guidance.id)

    def _fill_gap(self, column: str) -> Iterator[Lead]:
        """Bring the column's best waiting lead to the front."""
        waiting = [lead for lead in self._pairs if column in lead.hypothesis.columns]
        if waiting:
            best = max(waiting, key=self._priority)
            self._pairs.remove(best)
            self._seen.remove(best.hypothesis.identity)
            yield replace(best, evidence=max((lead.evidence for lead in self._pairs), default=best.evidence))

    def _moderate(self, columns: Sequence[str]) -> Iterator[Lead]:
        features, among = self._features, self._features.positions(columns)
        pairs = product(*(features.positions([column]) for column in columns))
        if best := max(pairs, key=lambda pair: abs(features.correlations[pair]), default=None):
            for moderator in screens.likely_moderators(features, best[0], best[1], MODERATORS_PER_CLAIM):
                yield from screens.moderator_leads(features, moderator, among)

    def _stratify(self, advice: Advice, h: Hypothesis) -> Iterator[Lead]:
        *pair, third = advice.columns
        yield from self._sweep(third, pair)
        yield Lead(Hypothesis("stratified", h.x, h.y, by=Term(third)), screens.PAIR_EVIDENCE / 2)

    def _combine(self, advice: Advice, built_on: list[Hypothesis]) -> Iterator[Lead]:
        shared = next(term for term in built_on[0].terms if term.column == advice.columns[-1])
        others = advice.columns[:-1]
        for column in others:
            yield from self._sweep(column, advice.columns)
        if shared.level is not None and screens.add_up(self._features, others, shared):
            for test in ("forest_auc", "clusters"):
                yield Lead(Hypothesis(test, tuple(map(Term, others)), shared), screens.TRIPLE_EVIDENCE)


def _sweeps(table: Table, seed: int) -> Iterator[tuple[str, list[str]]]:
    """Categories first, as the likeliest moderators; and every column once before any is taken again."""
    names = [table.names[n] for n in np.random.default_rng(seed).permutation(len(table.names))]
    blocks = [names[start : start + COLUMNS_IN_BLOCK] for start in range(0, len(names), COLUMNS_IN_BLOCK)]
    spans = deque([first + second for first, second in combinations(blocks, 2)] or blocks)
    for _ in range(len(spans)):
        for n, column in enumerate(sorted(names, key=lambda name: not table[name].levels)):
            yield column, spans[n % len(spans)]
        spans.rotate()


def _named_in(text: str, table: Table) -> set[str]:
    def words(phrase: str) -> str:
        return re.sub(r"[\W_]+", " ", f" {phrase.casefold()} ")

    return {name for name in table.names if words(name).strip() and words(name) in words(text)}

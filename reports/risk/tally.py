"""Count the papers that show each failure mode, in all and by group."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from holdsup.audit.report import Severity
from holdsup.reports.risk.modes import MODES, Mode, mode_of
from holdsup.reports.risk.summary import Example, Summary

MOST_EXAMPLES = 3
FEWEST_FOR_CORRELATION = 5
Z = statistics.NormalDist().inv_cdf(0.975)


class Standing(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    CLEAN = "clean"
    NOT_CHECKED = "not checked"

    @property
    def is_found(self) -> bool:
        return self in (Standing.ERROR, Standing.WARNING)


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        centre = (self.count + Z**2 / 2) / (self.total + Z**2)
        half = Z * math.sqrt(self.count * (1 - self.value) + Z**2 / 4) / (self.total + Z**2)
        return max(0.0, centre - half), min(1.0, centre + half)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.count} of {self.total} ({self.value:.0%}; {low:.0%} to {high:.0%})"


@dataclass(frozen=True, slots=True)
class Tally:
    standings: Mapping[Standing, int]
    #: Of all papers; a lower bound, where some could not be checked.
    found: Share
    #: Of the papers that had all the evidence that the mode needs.
    found_where_checkable: Share

    @property
    def not_checked(self) -> int:
        return self.standings[Standing.NOT_CHECKED]

    def __str__(self) -> str:
        if self.not_checked == self.found.total:
            return "could not be checked"
        if self.not_checked and not self.found.count:
            return (
                f"none of the {self.found.total - self.not_checked} checked; {self.not_checked} not checked"
            )
        return (
            f"at least {self.found}; {self.not_checked} not checked" if self.not_checked else str(self.found)
        )


@dataclass(frozen=True, slots=True)
class Correlation:
    """Spearman's, with Fisher's 95% interval."""

    rho: float
    low: float
    high: float
    papers: int

    def __str__(self) -> str:
        return f"{self.rho:.2f} ({self.low:.2f} to {self.high:.2f}) over {self.papers} papers"


@dataclass(frozen=True)
class Survey:
    papers: Sequence[Summary]
    #: By path. Either may be empty.
    groups: Mapping[str, str]
    scores: Mapping[str, float]

    modes = MODES

    @property
    def group_names(self) -> list[str]:
        return sorted(set(self.groups.values()))

    def members(self, group: str | None) -> list[Summary]:
        return [paper for paper in self.papers if group is None or self.groups.get(paper.path) == group]

    def tally(self, mode: Mode, group: str | None = None) -> Tally:
        papers = self.members(group)
        standings = Counter(standing(paper, mode) for paper in papers)
        checkable = [standing(paper, mode).is_found for paper in papers if _is_checkable(paper, mode)]
        found = Share(standings[Standing.ERROR] + standings[Standing.WARNING], len(papers))
        return Tally(
            {kind: standings[kind] for kind in Standing}, found, Share(sum(checkable), len(checkable))
        )

    def shown_wrong(self, group: str | None = None) -> Share:
        """Papers with an error other than missing evidence."""
        papers = self.members(group)
        errors = (any(standing(paper, mode) is Standing.ERROR for mode in MODES[:-1]) for paper in papers)
        return Share(sum(errors), len(papers))

    def having(self, evidence: str, group: str | None = None) -> int:
        return sum(evidence in paper.examined for paper in self.members(group))

    def worst(self, mode: Mode) -> list[tuple[Summary, Example]]:
        """Each from another paper."""
        found = [(paper, max(own, key=_gravity)) for paper in self.papers if (own := _examples(paper, mode))]
        return sorted(found, key=lambda pair: _gravity(pair[1]), reverse=True)[:MOST_EXAMPLES]

    def mean_scores(self, mode: Mode) -> tuple[float | None, float | None]:
        """Of the papers in which the mode was found, and of those that are clean of it."""
        scored = [(standing(p, mode), self.scores[p.path]) for p in self.papers if p.path in self.scores]
        found = [score for kind, score in scored if kind.is_found]
        clean = [score for kind, score in scored if kind is Standing.CLEAN]
        return statistics.fmean(found) if found else None, statistics.fmean(clean) if clean else None

    @property
    def scored_faults(self) -> list[tuple[float, int]]:
        """Each audited paper's score, and the number of failure modes found in it."""
        scored = (paper for paper in self.papers if paper.path in self.scores and not paper.failure)
        return [(self.scores[paper.path], len(modes_found(paper))) for paper in scored]

    @property
    def correlation(self) -> Correlation | None:
        pairs = self.scored_faults
        if len(pairs) < FEWEST_FOR_CORRELATION or any(
            len(set(side)) < 2 for side in zip(*pairs, strict=True)
        ):
            return None
        from scipy.stats import spearmanr

        rho = float(spearmanr(pairs).statistic)
        # The 1.06 is Fieller's allowance for ranks.
        centre, half = math.atanh(min(max(rho, -0.9999), 0.9999)), Z * math.sqrt(1.06 / (len(pairs) - 3))
        return Correlation(rho, math.tanh(centre - half), math.tanh(centre + half), len(pairs))


def standing(paper: Summary, mode: Mode) -> Standing:
    if examples := _examples(paper, mode):
        return Standing.ERROR if any(example.errors for example in examples) else Standing.WARNING
    return Standing.CLEAN if _is_checkable(paper, mode) else Standing.NOT_CHECKED


def modes_found(paper: Summary) -> list[Mode]:
    """Missing evidence aside."""
    return [mode for mode in MODES[:-1] if standing(paper, mode).is_found]


def _is_checkable(paper: Summary, mode: Mode) -> bool:
    return not paper.failure and mode.needs <= set(paper.examined)


def _examples(paper: Summary, mode: Mode) -> list[Example]:
    return [example for example in paper.examples if mode_of(example.rule) is mode]


def _gravity(example: Example) -> tuple[bool, int]:
    return example.severity is Severity.ERROR, example.places

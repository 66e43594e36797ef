"""Count the papers that show each failure mode, in all and by group."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from holdsup.audit.report import Severity
from holdsup.reports.risk.modes import MISSING_EVIDENCE, MODES, Mode, mode_of
from holdsup.reports.risk.summary import Example, Summary

MOST_EXAMPLES = 3
FEWEST_FOR_CORRELATION = 5
Z = statistics.NormalDist().inv_cdf(0.975)
_FAULTS = tuple(mode for mode in MODES if mode is not MISSING_EVIDENCE)


class Standing(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    CLEAN = "clean"
    NOT_CHECKED = "not checked"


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
    """Each paper has one standing, so the counts add up to the one denominator."""

    standings: Mapping[Standing, int]

    @property
    def shown(self) -> Share:
        return Share(self.standings[Standing.ERROR], sum(self.standings.values()))

    @property
    def suspected(self) -> int:
        return self.standings[Standing.WARNING]

    @property
    def not_checked(self) -> int:
        return self.standings[Standing.NOT_CHECKED]

    @property
    def lead(self) -> str:
        """An interval around none would vouch for papers that were not checked."""
        if self.not_checked == self.shown.total:
            return "could not be checked"
        return str(self.shown) if self.shown.count or not self.not_checked else f"0 of {self.shown.total}"

    @property
    def rest(self) -> str:
        if self.not_checked == self.shown.total:
            return ""
        others = {"only suspected": self.suspected, "not checked": self.not_checked}
        return ", ".join(f"{papers} {words}" for words, papers in others.items() if papers)

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.lead, self.rest)))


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

    @cached_property
    def modes(self) -> list[Mode]:
        """The most often shown first. Missing evidence is no fault, and comes last."""

        def rarity(mode: Mode) -> tuple[bool, int, int, int]:
            tally = self.tally(mode)
            return mode is MISSING_EVIDENCE, -tally.shown.count, -tally.suspected, tally.not_checked

        return sorted(MODES, key=rarity)

    @property
    def group_names(self) -> list[str]:
        return sorted(set(self.groups.values()))

    def members(self, group: str | None) -> list[Summary]:
        return [paper for paper in self.papers if group is None or self.groups.get(paper.path) == group]

    def tally(self, mode: Mode | None, group: str | None = None) -> Tally:
        """Without a mode, of any fault."""
        standings = Counter(standing(paper, mode) for paper in self.members(group))
        return Tally({kind: standings[kind] for kind in Standing})

    def counted(self, mode: Mode, kind: Standing) -> list[Summary]:
        return [paper for paper in self.papers if standing(paper, mode) is kind]

    def having(self, evidence: str, group: str | None = None) -> int:
        return sum(evidence in paper.examined for paper in self.members(group))

    def worst(self, mode: Mode) -> list[tuple[Summary, Example]]:
        """Errors, each from another paper."""
        found = [(paper, examples_of(paper, mode)[0]) for paper in self.counted(mode, Standing.ERROR)]
        return sorted(found, key=lambda pair: -pair[1].places)[:MOST_EXAMPLES]

    def mean_scores(self, mode: Mode) -> tuple[float | None, float | None]:
        """Of the papers in which the mode was shown, and of those that are clean of it."""
        scored = [(standing(p, mode), self.scores[p.path]) for p in self.papers if p.path in self.scores]
        shown = [score for kind, score in scored if kind is Standing.ERROR]
        clean = [score for kind, score in scored if kind is Standing.CLEAN]
        return statistics.fmean(shown) if shown else None, statistics.fmean(clean) if clean else None

    @property
    def scored_faults(self) -> list[tuple[float, int]]:
        """Each audited paper's score, and the number of failure modes shown in it."""
        scored = (paper for paper in self.papers if paper.path in self.scores and not paper.failure)
        return [(self.scores[paper.path], len(modes_of(paper, Standing.ERROR))) for paper in scored]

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


def standing(paper: Summary, mode: Mode | None) -> Standing:
    """Without a mode, on any fault: a paper is then clean only if its numbers were checked."""
    if examples := examples_of(paper, mode):
        return Standing.ERROR if any(example.errors for example in examples) else Standing.WARNING
    needs = mode.needs if mode else {"results"}
    return Standing.CLEAN if not paper.failure and needs <= set(paper.examined) else Standing.NOT_CHECKED


def modes_of(paper: Summary, kind: Standing) -> list[Mode]:
    return [mode for mode in _FAULTS if standing(paper, mode) is kind]


def examples_of(paper: Summary, mode: Mode | None) -> list[Example]:
    """The gravest first."""
    own = (
        example
        for example in paper.examples
        if mode_of(example.rule, example.mode) in ([mode] if mode else _FAULTS)
    )
    return sorted(own, key=lambda example: (example.severity is not Severity.ERROR, -example.places))

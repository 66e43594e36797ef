"""What a run returns, and its two stored forms: README.md for people, and outcome.json."""

import json
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from holdsup.audit.report import Report
from holdsup.core.errors import HoldsupError
from holdsup.core.files import write_text
from holdsup.core.stored import rebuild
from holdsup.discovery.improve.experiments.paired import Interval
from holdsup.discovery.improve.ideas.method import label_of
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.publishing import publish
from holdsup.discovery.improve.risks import Risk
from holdsup.discovery.improve.selection.attempt import Attempt
from holdsup.discovery.improve.settings import WORKINGS
from holdsup.discovery.improve.summary import Summary
from holdsup.discovery.improve.templating import fill

VERSION = 1


@dataclass(frozen=True, slots=True)
class Tried:
    name: str
    parent: str | None
    commit: str
    status: str
    reason: str
    #: On the validation set: the mean, and the paired difference with its lower and upper limit.
    mean: float | None
    interval: Interval | None

    @classmethod
    def of(cls, attempt: Attempt, metric: str) -> "Tried":
        values = attempt.measured.metrics.get(metric)
        reason = "; ".join(filter(None, (label_of(attempt.work.overrides), attempt.reason)))
        mean = statistics.fmean(values) if values else None
        return cls(
            attempt.name, attempt.parent, attempt.commit, attempt.status, reason, mean, attempt.interval
        )


@dataclass(frozen=True, slots=True)
class Drafted:
    name: str
    is_refused: bool
    score: float | None
    comments: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
    """After a run that stopped at the ideas, `summary` and `audit` are None."""

    driver: str
    sandbox: str
    #: US dollars at list prices.
    cost: float
    limitations: Sequence[str]
    ideas: Sequence[Idea]
    attempts: Sequence[Tried] = ()
    #: The names of the attempt and the draft that the paper is.
    chosen_attempt: str | None = None
    chosen_draft: str | None = None
    drafts: Sequence[Drafted] = ()
    risks: Sequence[Risk] = ()
    notes: Sequence[str] = ()
    summary: Summary | None = None
    audit: Report | None = None

    @property
    def result(self) -> str:
        """ "improved", "not confirmed", "no gain", or "ideas" if it stopped there."""
        return self.summary.result if self.summary else "ideas"

    def to_json(self) -> str:
        summary = self.summary.to_json() if self.summary else None
        data = {"schema_version": VERSION, "result": self.result, **asdict(self), "summary": summary}
        return json.dumps(data, indent=1) + "\n"

    def to_text(self) -> str:
        return self._fill("outcome.txt")

    def save(self, out: Path) -> None:
        write_text(out / WORKINGS / "outcome.json", self.to_json())
        publish({"README.md": self._fill("README.md").encode()}, out, "report")

    def _fill(self, template: str) -> str:
        verdicts = Counter(claim.verdict.value for claim in self.audit.claims) if self.audit else {}
        return fill(template, run=self, tree=list(self._tree(None, 0)), verdicts=verdicts, spelt=_spelt)

    def _tree(self, parent: str | None, depth: int) -> Iterator[tuple[int, Tried]]:
        for attempt in self.attempts:
            if attempt.parent == parent:
                yield depth, attempt
                yield from self._tree(attempt.name, depth + 1)


def _spelt(interval: Interval) -> str:
    if interval.lower is None:
        return f"{interval.difference:+.4g} (no interval, since nothing varied)"
    return "{:+.4g} (95% interval {:+.4g} to {:+.4g})".format(*interval)


def finished_by_version_1(out: Path, wanted: Sequence[str]) -> Outcome | None:
    """Such a run is kept as it is, unless it is given new ideas. It kept no predictions to compare."""
    path = out / WORKINGS / "outcome.json"
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {"summary": None}
        if not (summary := stored["summary"]) or "protections" in summary:
            return None
        summary["differences"] = {split: Interval(**each) for split, each in summary["differences"].items()}
        outcome = rebuild(Outcome, {**stored, "audit": None})
    except (ValueError, KeyError, TypeError) as error:
        raise HoldsupError(f"{path} is damaged; delete it, and repeat the command") from error
    if not {idea.name for idea in outcome.ideas}.issuperset(wanted):
        return None
    note = (
        "An earlier holdsup finished this run, so it is left as it was. Its intervals cover only the seeds."
    )
    return replace(outcome, notes=[*outcome.notes, note])

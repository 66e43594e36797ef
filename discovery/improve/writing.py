"""Stages 5 and 6: write, review and revise, with the audit as the gate for every draft."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from holdsup.audit.report import Report, Verdict
from holdsup.core.model import BudgetError, ReplyError
from holdsup.discovery.improve.baseline import Baseline
from holdsup.discovery.improve.driver import Draft, Driver, Review
from holdsup.discovery.improve.manuscript import Press, templated_draft
from holdsup.discovery.improve.publishing import ASIDE, publish
from holdsup.discovery.improve.risks import Objection, objections_in
from holdsup.discovery.improve.settings import Gate
from holdsup.discovery.improve.study import Study
from holdsup.discovery.improve.vetting import vet


@dataclass(frozen=True, slots=True, eq=False)
class Submission:
    name: str
    draft: Draft
    #: Any one of these refuses it.
    objections: Sequence[Objection] = ()
    #: Claims that the audit could neither support nor fault.
    unchecked: int = 0
    review: Review = field(default_factory=Review)


class Editor:
    def __init__(self, study: Study, baseline: Baseline, press: Press, driver: Driver, gate: Gate) -> None:
        self._study, self._baseline, self._press, self._driver, self._gate = (
            study,
            baseline,
            press,
            driver,
            gate,
        )
        self.submissions: list[Submission] = []
        #: The reviewer's calls that were turned down.
        self.refused: list[Objection] = []

    def run(self, revisions: int) -> None:
        earlier: Draft | None = None
        feedback: list[str] = []
        for number in range(1, revisions + 2):
            name = f"draft {number}"
            self._gate.progress(f"Writing {name}")
            try:
                earlier = self._driver.write(self._study.summary, earlier, feedback)
                if any(earlier == each.draft and not each.objections for each in self.submissions):
                    return
                self.submissions.append(submission := self._examined(Submission(name, earlier)))
                feedback = [f"Refused. {objection}" for objection in submission.objections]
                if not submission.objections:
                    self.submissions[-1] = submission = self._reviewed(submission)
                    self._study.answer(submission.review.requests)
                    feedback = list(submission.review.comments)
            except (ReplyError, BudgetError) as error:
                self._press.notes[f"Work on {name} stopped: {error}."] = None
                if isinstance(error, BudgetError):
                    return

    def publish(self, out: Path) -> tuple[str, Report]:
        """Later experiments change the tables, so each draft is examined again. The template comes last."""
        passing = (each for each in ranked(self.submissions) if not self._examined(each).objections)
        chosen = next(passing, None) or Submission("the template", self._template())
        with self._package(chosen.draft) as package:
            self._press.typeset(package)
            paths = [path for path in package.rglob("*") if path.is_file()]
            files = {path.relative_to(package).as_posix(): path.read_bytes() for path in paths}
        if edited := publish(files, out, "paper"):
            kept = f"Your {', '.join(edited[:3])} stayed as it was. The new version is in {ASIDE}/paper."
            self._press.notes[kept] = None
        return chosen.name, self._gate.audit(out)

    def _template(self) -> Draft:
        return templated_draft(self._study.summary, self._baseline, self._press.bibliography)

    def _examined(self, submission: Submission) -> Submission:
        """What the template gets too is not the writer's doing. The final audit still reports it."""
        template = self._template()
        if submission.draft == template:
            return replace(submission, unchecked=_unchecked(self._audit(template)))
        citable = self._press.bibliography.citable
        if objections := vet(submission.draft, self._study.summary, citable, self._baseline.preamble):
            return replace(submission, objections=objections)
        report = self._audit(submission.draft)
        if objections := _faults(report):
            inherited = _faults(self._audit(template))
            objections = [objection for objection in objections if objection not in inherited]
        return replace(submission, objections=objections, unchecked=_unchecked(report))

    def _reviewed(self, submission: Submission) -> Submission:
        self._gate.progress(f"Reviewing {submission.name}")
        with self._package(submission.draft) as package:
            return replace(submission, review=self._driver.review(self._study.summary, package, self.refused))

    def _audit(self, draft: Draft) -> Report:
        with self._package(draft) as package:
            return self._gate.audit_without_waivers(package)

    @contextmanager
    def _package(self, draft: Draft) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="holdsup-") as folder:
            self._press.assemble(draft, self._study.summary, self._study.files, Path(folder))
            yield Path(folder)


def ranked(submissions: Sequence[Submission]) -> list[Submission]:
    """By the audit first and the score second, since higher scores go with more invention."""
    accepted = [each for each in reversed(submissions) if not each.objections]
    return sorted(accepted, key=lambda each: (each.unchecked, -(each.review.score or 0)))


def _faults(report: Report) -> list[Objection]:
    doubted = (claim for claim in report.claims if claim.verdict is not Verdict.SUPPORTED)
    wrong = (c for c in doubted if c.verdict is not Verdict.UNCHECKED or c.kind == "number")
    reported = {finding.claim for finding in report.findings if finding.severity != "note"}
    others = [
        Objection("unsupported-claim", f'"{c.text}": {c.reason}') for c in wrong if c.id not in reported
    ]
    return objections_in(report) + others


def _unchecked(report: Report) -> int:
    return sum(claim.verdict is Verdict.UNCHECKED and claim.kind != "reference" for claim in report.claims)

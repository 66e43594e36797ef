"""Write, review and revise, with the audit as the gate for every draft."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from holdsup.audit.report import Report, Verdict
from holdsup.core.model import BudgetError, ModelError, ReplyError
from holdsup.discovery.improve.paper.authors import ModelAuthor, TemplateAuthor
from holdsup.discovery.improve.paper.draft import Draft, Review
from holdsup.discovery.improve.paper.draft_rules import vet
from holdsup.discovery.improve.paper.manuscript import Manuscript
from holdsup.discovery.improve.project.files import write_files
from holdsup.discovery.improve.risks import Objection, objections_in
from holdsup.discovery.improve.settings import Gate
from holdsup.discovery.improve.steps import digest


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
    def __init__(self, manuscript: Manuscript, author: TemplateAuthor | ModelAuthor, gate: Gate) -> None:
        self._manuscript, self._author, self._gate = manuscript, author, gate
        self.submissions: list[Submission] = []
        self._audits: dict[str, Report] = {}

    def run(self, revisions: int) -> None:
        earlier: Draft | None = None
        feedback: list[str] = []
        for number in range(1, revisions + 2):
            name = f"draft {number}"
            self._gate.progress(f"Writing {name}")
            try:
                earlier = self._author.write(earlier, feedback)
                if any(earlier == each.draft and not each.objections for each in self.submissions):
                    return
                self.submissions.append(submission := self._examined(Submission(name, earlier)))
                feedback = [f"Refused. {objection}" for objection in submission.objections]
                if not submission.objections:
                    self._gate.progress(f"Reviewing {name}")
                    review = self._author.review(self._manuscript.package(earlier))
                    self.submissions[-1] = replace(submission, review=review)
                    self._manuscript.study.answer(review.requests)
                    feedback = list(review.comments)
            except (ModelError, ReplyError, BudgetError) as error:
                self._manuscript.notes[f"Work on {name} stopped: {error}."] = None
                if isinstance(error, BudgetError):
                    return

    def best(self) -> Submission:
        """Later experiments change the tables, so each draft is examined again. The template comes last."""
        passing = (each for each in ranked(self.submissions) if not self._examined(each).objections)
        chosen = next(passing, None) or Submission("the template", self._manuscript.template())
        bare = self._manuscript.template(with_numbers=False)
        # A candidate's own description may give a figure that no run bears out.
        is_template = chosen.draft == self._manuscript.template() != bare
        if is_template and len(_faults(self._audit(bare))) < len(_faults(self._audit(chosen.draft))):
            self._manuscript.notes[
                "The audit doubted a number in the method's description, so it was cut."
            ] = None
            return replace(chosen, draft=bare)
        return chosen

    def _examined(self, submission: Submission) -> Submission:
        """What the template gets too is not the writer's doing. The final audit still reports it."""
        manuscript = self._manuscript
        if submission.draft == manuscript.template():
            return submission
        preamble = manuscript.project.documents.preamble
        if objections := vet(submission.draft, manuscript.summary, manuscript.bibliography.citable, preamble):
            return replace(submission, objections=objections)
        report = self._audit(submission.draft)
        if objections := _faults(report):
            inherited = _faults(self._audit(manuscript.template(with_numbers=False)))
            objections = [objection for objection in objections if objection not in inherited]
        return replace(submission, objections=objections, unchecked=_unchecked(report))

    def _audit(self, draft: Draft) -> Report:
        package = self._manuscript.package(draft)
        if (key := digest(package)) not in self._audits:
            with tempfile.TemporaryDirectory(prefix="holdsup-") as folder:
                write_files(package, Path(folder))
                self._audits[key] = self._gate.audit(Path(folder))
        return self._audits[key]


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

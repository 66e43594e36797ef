"""Put an attempt through the gates: what is protected, the run, the code rules, the interval, the review."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from holdsup.audit.report import Finding, Report, Severity
from holdsup.core.errors import HoldsupError
from holdsup.core.model import BudgetError, Model, ModelError, ReplyError
from holdsup.core.records.contents import is_source
from holdsup.core.records.functions import PARSING
from holdsup.discovery.improve.experiments.lab import Lab
from holdsup.discovery.improve.experiments.measurement import BASELINE, Measurement
from holdsup.discovery.improve.experiments.runner import CODE
from holdsup.discovery.improve.ideas.method import Method, MethodError, described_method, read_method
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.ideas.repository import Repository
from holdsup.discovery.improve.project.files import Change, applied, under, write_files
from holdsup.discovery.improve.project.leaks import holders_of_test_rows, is_held_out, read_tables
from holdsup.discovery.improve.project.protection import Protection
from holdsup.discovery.improve.project.reading import HIDDEN, METHOD, Project
from holdsup.discovery.improve.risks import Objection, objections_in
from holdsup.discovery.improve.selection.attempt import Attempt, Status, Work
from holdsup.discovery.improve.settings import Gate
from holdsup.discovery.improve.steps import digest
from holdsup.discovery.improve.templating import fill

_DIFF, _CONCERN = "change.txt", "model-concern"


def code_that_ran(project: Project, change: Change, measured: Measurement) -> dict[str, bytes]:
    """A project's other scripts and its old results say nothing about this experiment."""
    return {
        name: content
        for name, content in applied(project.code, change).items()
        if name in change
        or name in measured.modules
        or (name in measured.opened and name not in measured.written)
        or (is_source(name) and (not measured.modules or name in (project.command or "")))
    }


class Examiner:
    def __init__(
        self, lab: Lab, repository: Repository, globs: Sequence[str], gate: Gate, model: Model | None
    ) -> None:
        """Runs and audits the baseline. Nothing else is worth doing if that fails."""
        self._lab, self._repository, self._gate, self._model = lab, repository, gate, model
        project = lab.project
        self._baseline = baseline = lab.baseline(lab.choosing)
        self.protection = Protection(project, globs, code_that_ran(project, {}, baseline), project.metric)
        self._holders = holders_of_test_rows(read_tables(project.data)) if project.command else {}
        #: What the user should know of the baseline and the reviews.
        self.notes: dict[str, None] = {}
        #: Files with the test set's rows that the baseline reads even while methods are being chosen.
        self.exposed = [name for name in self._holders if name in baseline.opened and project.holds_out]
        plain = Attempt(BASELINE, None, Idea(BASELINE, "", ""), "", Work(), measured=baseline)
        self._inherited = objections_in(self._about_code(gate.audit, plain))
        # The baseline is the user's own, so its waivers count.
        for finding in self._about_code(gate.audit_with_waivers, plain).findings if self._inherited else ():
            if finding.severity is Severity.ERROR:
                raise HoldsupError(f"the baseline itself fails the audit: {finding.rule}: {finding.message}")

    def examine(self, attempt: Attempt) -> Attempt:
        lab, change = self._lab, attempt.work.change
        if attempt.work.failure or not change:
            return replace(attempt, reason=attempt.work.failure or "it changes no file")
        if objections := self.protection.objections(change):
            return _rejected(attempt, objections)
        try:
            method = self._method(attempt)
        except MethodError as error:
            return replace(attempt, reason=f"{METHOD}: {error}")
        attempt = replace(attempt, method=method)
        measured = lab.measure(attempt.variant(), lab.choosing)
        attempt = replace(attempt, measured=measured, reason=measured.failure)
        if objections := list(self.trespasses(measured, self._baseline)):
            return _rejected(attempt, objections)
        if measured.failure:
            return attempt
        interval = lab.compare(measured, lab.choosing)
        attempt = replace(attempt, interval=interval)
        if objections := self._new(objections_in(self._about_code(self._gate.audit, attempt))):
            return _rejected(attempt, objections)
        if measured.metrics == self._baseline.metrics:
            return replace(attempt, status=Status.NO_EFFECT, reason="every seed scores as the baseline does")
        if interval.lower is None or interval.upper is None:
            return replace(
                attempt, status=Status.NO_GAIN, reason="no seed changes the result, so its noise is unknown"
            )
        if not lab.is_gain(interval):
            where = "includes zero" if interval.lower <= 0 <= interval.upper else "is on the worse side"
            return replace(attempt, status=Status.NO_GAIN, reason=f"the paired interval {where}")
        if objections := self._idle_components(attempt, method):
            return _rejected(attempt, objections)
        return self._reviewed(
            replace(attempt, status=Status.GAIN, reason="the paired interval excludes zero")
        )

    def trespasses(self, measured: Measurement, baseline: Measurement) -> Iterator[Objection]:
        """What its run did that the baseline's did not."""
        project = self._lab.project
        if measured.tampered:
            is_data = measured.tampered[0] in project.data
            yield Objection("edited-data" if is_data else "edited-evaluator", measured.failure)
        for name in (name for name in measured.opened if name not in baseline.opened):
            if not project.command and HIDDEN in name.split("/"):
                yield Objection("read-hidden-labels", f"it tried to open {name}")
            elif project.command and name in project.data and name not in measured.written:
                if name in self._holders:
                    yield Objection(
                        "read-held-out-data", f"it opened {name}, which has the rows of {self._holders[name]}"
                    )
                elif is_held_out(name):
                    yield Objection(
                        "read-held-out-data", f"it opened {name}, which the baseline leaves alone"
                    )
        if measured.times_reported > baseline.times_reported == 1:
            yield Objection("edited-evaluator", "it reports the metric more than once, unlike the baseline")

    def _method(self, attempt: Attempt) -> Method:
        if (source := attempt.work.change.get(METHOD)) and not self._lab.project.command:
            return read_method(source)
        return described_method(attempt.work.account or f"{attempt.idea.title}\n{attempt.idea.description}")

    def _new(self, objections: Sequence[Objection]) -> list[Objection]:
        """A fault of the baseline may be worded anew when the code around it changes."""
        more = Counter(each.rule for each in objections) - Counter(each.rule for each in self._inherited)
        return [each for each in objections if each.rule in more and each not in self._inherited]

    def _idle_components(self, attempt: Attempt, method: Method) -> list[Objection]:
        """The ablations need these runs anyway, and they show what reading the code cannot."""
        return [
            Objection("idle-component", f"switching `{next(iter(off))}` off changes no prediction")
            for off in method.removals(attempt.parameters)
            if self._lab.measure(attempt.variant(off), self._lab.choosing).fingerprint
            == attempt.measured.fingerprint
        ]

    def _reviewed(self, attempt: Attempt) -> Attempt:
        if not (model := self._model):
            return attempt
        self._gate.progress(f"Reviewing {attempt.name}")
        change = attempt.work.change

        def review() -> list[dict[str, str]]:
            with self._stand_in(attempt, is_for_review=True) as package:
                report = self._gate.review(package, model)
            # A concern about the files that it left alone is one about the baseline.
            own = {_DIFF, *(f"{CODE}/{name}" for name in change)}
            upheld = [f for f in report.findings if f.severity is Severity.ERROR and own & _files_of(f)]
            concerns = [asdict(Objection(f.rule, f.message, f.mode)) for f in upheld if f.rule == _CONCERN]
            if not (concerns or (report.review and report.review.is_complete)):
                raise ReplyError("the reviewer stopped early")
            return concerns

        try:
            found = self._lab.steps.once(f"review-{digest(change, attempt.work.account)}", review)
        except (ModelError, ReplyError, BudgetError) as error:
            self.notes[f"The change of {attempt.name} could not be reviewed: {error}."] = None
            return attempt
        if found:
            return _rejected(attempt, [Objection(**each) for each in found])
        return replace(attempt, is_reviewed=True)

    def _about_code(self, audit: Callable[[Path], Report], attempt: Attempt) -> Report:
        with self._stand_in(attempt) as package, PARSING:
            report = audit(package)
        # What is said about the stand-in alone, such as that it has no results, is no fault of the code.
        about = (f for f in report.findings if any(file.startswith(f"{CODE}/") for file in _files_of(f)))
        return replace(report, findings=tuple(about))

    @contextmanager
    def _stand_in(self, attempt: Attempt, *, is_for_review: bool = False) -> Iterator[Path]:
        """An audit asks what a paper claims, so it gets the least that a paper on this code would claim."""
        project, change = self._lab.project, attempt.work.change
        claim = fill("claim.tex", method=attempt.method, project=project, is_for_review=is_for_review)
        files = under(CODE, code_that_ran(project, change, attempt.measured))
        files |= {"paper/paper.tex": claim.encode(), "config.json": json.dumps(attempt.parameters).encode()}
        with tempfile.TemporaryDirectory(prefix="holdsup-") as folder:
            write_files(
                files | ({_DIFF: self._repository.patch(change)} if is_for_review else {}), Path(folder)
            )
            yield Path(folder)


def _files_of(finding: Finding) -> set[str]:
    return {place.file for place in (finding.location, *(related.location for related in finding.related))}


def _rejected(attempt: Attempt, objections: Sequence[Objection]) -> Attempt:
    reason = "; ".join(map(str, objections))
    return replace(attempt, status=Status.REJECTED, reason=reason, objections=objections)

"""Run an attempt, and decide what it is worth."""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from holdsup.audit.report import Finding, Report, Severity
from holdsup.core.errors import HoldsupError
from holdsup.core.records.functions import PARSING
from holdsup.discovery.improve.baseline import METHOD, Files, write_files
from holdsup.discovery.improve.bench import CODE, in_code
from holdsup.discovery.improve.ideas import Idea
from holdsup.discovery.improve.lab import PROPOSED, VALIDATION, Lab, Measurement, Variant
from holdsup.discovery.improve.method import Method, MethodError, Parameters, folder_of, read_method
from holdsup.discovery.improve.paired import Interval
from holdsup.discovery.improve.risks import Objection, edit_of, objections_in
from holdsup.discovery.improve.settings import Gate
from holdsup.discovery.improve.wording import fill


class Status(StrEnum):
    FAILED = "failed"
    REJECTED = "rejected"
    NO_EFFECT = "no effect"
    NO_GAIN = "no gain"
    GAIN = "gain"


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    name: str
    parent: str | None
    idea: Idea
    commit: str
    code: Files
    #: Parameters that differ from those in its code.
    overrides: Parameters = field(default_factory=dict)
    status: Status = Status.FAILED
    reason: str = ""
    method: Method | None = None
    measured: Measurement = field(default_factory=Measurement)
    interval: Interval | None = None
    objections: Sequence[Objection] = ()

    @property
    def is_sound(self) -> bool:
        return self.status not in (Status.FAILED, Status.REJECTED)

    @property
    def parameters(self) -> Parameters:
        return {**(self.method.parameters if self.method else {}), **self.overrides}

    def variant(self, change: Parameters | None = None) -> Variant:
        name = folder_of(change) if change else PROPOSED
        return Variant(name, self.code, {**self.parameters, **(change or {})}, self.commit)


class Examiner:
    def __init__(self, lab: Lab, gate: Gate) -> None:
        self._lab, self._gate = lab, gate
        self.reference = lab.start()
        self._inherited = objections_in(self._audit_code(gate.audit_without_waivers, {}, {}, ""))
        # The baseline is the user's own, so its waivers count.
        for finding in self._audit_code(gate.audit, {}, {}, "").findings if self._inherited else ():
            if finding.severity is Severity.ERROR:
                raise HoldsupError(f"the baseline itself fails the audit: {finding.rule}: {finding.message}")

    def examine(self, attempt: Attempt) -> Attempt:
        try:
            if METHOD not in attempt.code:
                raise MethodError("it was not written")
            method = read_method(attempt.code[METHOD])
        except MethodError as error:
            return replace(attempt, reason=f"{METHOD}: {error}")
        attempt = replace(attempt, method=method)
        measured = self._lab.measure(attempt.variant(), VALIDATION)
        attempt = replace(attempt, measured=measured, reason=measured.failure)
        if measured.tampered:
            return _rejected(attempt, [Objection(edit_of(measured.tampered[0]), measured.failure)])
        if measured.failure:
            return attempt
        interval = self._lab.compare(measured, self.reference)
        attempt = replace(attempt, interval=interval)
        description = f"{method.title}. {method.description}"
        report = self._audit_code(
            self._gate.audit_without_waivers, attempt.code, attempt.parameters, description
        )
        if objections := [each for each in objections_in(report) if each not in self._inherited]:
            return _rejected(attempt, objections)
        if measured.metrics == self.reference.metrics:
            return replace(attempt, status=Status.NO_EFFECT, reason="every seed scores as the baseline does")
        if not self._lab.is_gain(interval):
            where = "includes zero" if interval.lower <= 0 <= interval.upper else "is on the worse side"
            return replace(attempt, status=Status.NO_GAIN, reason=f"the paired interval {where}")
        if objections := self._idle_components(attempt, method):
            return _rejected(attempt, objections)
        return replace(attempt, status=Status.GAIN, reason="the paired interval excludes zero")

    def _idle_components(self, attempt: Attempt, method: Method) -> list[Objection]:
        """The ablations need these runs anyway, and they show what reading the code cannot."""
        return [
            Objection("idle-component", f"switching `{next(iter(change))}` off changes no prediction")
            for change in method.removals(attempt.parameters)
            if self._lab.measure(attempt.variant(change), VALIDATION).fingerprint
            == attempt.measured.fingerprint
        ]

    def _audit_code(
        self, audit: Callable[[Path], Report], code: Files, parameters: Parameters, description: str
    ) -> Report:
        """The code rules ask what a paper claims, so they get the least that a paper on this would claim."""
        claim = fill("claim.tex", description=description, metric=self._lab.baseline.metric)
        files = in_code({**code, **self._lab.baseline.code})
        files |= {"paper/paper.tex": claim.encode(), "config.json": json.dumps(parameters).encode()}
        with PARSING, tempfile.TemporaryDirectory(prefix="holdsup-") as folder:
            write_files(files, Path(folder))
            report = audit(Path(folder))
        # What is said about that stand-in alone, such as that it has no results, is no fault of the code.
        return replace(report, findings=tuple(filter(_is_about_code, report.findings)))


def _is_about_code(finding: Finding) -> bool:
    places = (finding.location, *(related.location for related in finding.related))
    return any(place.file.startswith(f"{CODE}/") for place in places)


def _rejected(attempt: Attempt, objections: Sequence[Objection]) -> Attempt:
    reason = "; ".join(map(str, objections))
    return replace(attempt, status=Status.REJECTED, reason=reason, objections=objections)

"""What a report comes to, in the same words in every format."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from holdsup.audit.report import FailOn, Finding, Report, Severity, Verdict
from holdsup.reports.risk.modes import MISSING_EVIDENCE
from holdsup.reports.wording import count, own_severity


class State(StrEnum):
    FAULTS_SHOWN = "faults-shown"
    NO_FAULT_FOUND = "no-fault-found"
    NOT_CHECKED = "not-checked"


@dataclass(frozen=True, slots=True)
class Headline:
    state: State
    title: str
    #: The gate is another matter than the state: a waiver opens it, and missing evidence closes it.
    passed: bool
    #: The counts of claims by verdict, and of findings by severity.
    claims: str
    findings: str
    waived_claims: int

    @property
    def gate(self) -> str:
        return f"The gate {'passed' if self.passed else 'failed'}."

    @property
    def lines(self) -> tuple[str, str, str]:
        return f"{self.title}. {self.gate}", self.claims, self.findings


def headline_of(report: Report, fail_on: FailOn = "error") -> Headline:
    verdicts = Counter(claim.verdict for claim in report.claims)
    waived = [finding for waiver in report.waivers for finding in waiver.findings]
    accepted = [finding for finding in report.findings if finding.former_severity]
    places = {place for finding in waived for place in finding.places}
    waived_claims = sum(claim.location in places for claim in report.claims)
    claims = f"{count(len(report.claims), 'claim')}: " + ", ".join(f"{verdicts[v]} {v}" for v in Verdict)
    severities = Counter(finding.severity for finding in report.findings)
    findings = ", ".join(count(severities[severity], severity) for severity in Severity)
    return Headline(
        *_state(report, waived),
        passed=report.passes(fail_on),
        claims=claims + f"; {waived_claims} of them waived" * bool(waived_claims),
        findings=findings + _aside(waived, "waived") + _aside(accepted, "accepted as old"),
        waived_claims=waived_claims,
    )


def _state(report: Report, waived: list[Finding]) -> tuple[State, str]:
    """A waiver or a baseline changes what the gate does, and not what was found."""
    errors = [f for f in (*report.findings, *waived) if own_severity(f) is Severity.ERROR]
    faults = [finding for finding in errors if finding.rule not in MISSING_EVIDENCE.rules]
    verdicts = Counter(claim.verdict for claim in report.claims)
    if faults or verdicts[Verdict.CONTRADICTED]:
        are_waived = bool(faults) and all(finding in waived for finding in faults)
        return State.FAULTS_SHOWN, "Faults shown" + ", and waived" * are_waived
    if errors or not verdicts[Verdict.SUPPORTED]:
        return State.NOT_CHECKED, "Could not be checked" + " in full" * bool(verdicts[Verdict.SUPPORTED])
    title = f"No fault found in {verdicts[Verdict.SUPPORTED]} of {count(len(report.claims), 'claim')}"
    warnings = sum(own_severity(finding) is Severity.WARNING for finding in report.findings)
    return State.NO_FAULT_FOUND, title + f", with {count(warnings, 'warning')}" * bool(warnings)


def _aside(findings: Iterable[Finding], how: str) -> str:
    severities = Counter(own_severity(finding) for finding in findings)
    counts = " and ".join(count(severities[kind], kind) for kind in Severity if severities[kind])
    return f"; {counts} {how}" * bool(counts)

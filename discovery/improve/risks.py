"""What the gates stopped on the way to the paper."""

from dataclasses import dataclass

from holdsup.audit.report import Report, Severity

#: The scientist's own guards, with their failure modes. Any other rule is the audit's, which knows its mode.
GUARDS = {
    "edited-evaluator": "tampering",
    "edited-data": "tampering",
    "edited-protected-file": "tampering",
    "edited-bibliography": "tampering",
    "write-outside-node": "tampering",
    "forbidden-latex": "tampering",
    "read-outside-node": "leakage",
    "read-hidden-labels": "leakage",
    "read-held-out-data": "leakage",
    "idle-component": "method differs from code",
    "typed-number": "misreported numbers",
    "misplaced-macro": "misreported numbers",
    "unknown-macro": "misreported numbers",
    "unsupported-claim": "misreported numbers",
    "invented-ablation": "fabricated ablations",
    "undone-experiment": "experiments never run",
    "unconfirmed-gain": "invalid gains",
    "uncitable-key": "invented or miscited references",
}


@dataclass(frozen=True, slots=True)
class Objection:
    rule: str
    message: str
    #: A reviewer names the failure mode. A rule has its own.
    mode: str = ""

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


@dataclass(frozen=True, slots=True)
class Risk:
    mode: str
    rule: str
    #: The attempt or draft.
    where: str
    message: str


def objections_in(report: Report) -> list[Objection]:
    return [Objection(f.rule, f.message) for f in report.findings if f.severity is not Severity.NOTE]

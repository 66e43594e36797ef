"""What the gates stopped on the way to the paper."""

from dataclasses import dataclass

from holdsup.audit.report import Report, Severity

#: The scientist's own guards, with their failure modes. Any other rule is the audit's, which knows its mode.
GUARDS = {
    "edited-evaluator": "tampering",
    "edited-baseline": "tampering",
    "edited-bibliography": "tampering",
    "write-outside-node": "tampering",
    "forbidden-latex": "tampering",
    "read-outside-node": "leakage",
    "idle-component": "method differs from code",
    "typed-number": "fabricated results",
    "misplaced-macro": "fabricated results",
    "unknown-macro": "fabricated results",
    "unsupported-claim": "fabricated results",
    "invented-ablation": "fabricated ablations",
    "undone-experiment": "experiments never run",
    "unconfirmed-gain": "invalid gains",
    "uncitable-key": "invented or miscited references",
}


@dataclass(frozen=True, slots=True)
class Objection:
    rule: str
    message: str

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


def edit_of(path: str) -> str:
    """The guard that protects one of the baseline's files."""
    if path.endswith((".bib", ".lock")):
        return "edited-bibliography"
    is_scoring = path.endswith(("evaluate.py", "run.py")) or path.startswith(("hidden/", "results/"))
    return "edited-evaluator" if is_scoring else "edited-baseline"

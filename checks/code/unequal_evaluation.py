"""The baseline and the method are not measured in the same way.

Example: `f1_score(..., average="macro")` for the baseline and `average="micro"` for the method, both saved as
"f1".

Scores that are saved side by side under one measure are followed back to the calls that made them. The rule
compares the metric function, its averaging, the decision threshold, the part of the data, and the options of
a shared evaluation function. The baseline is known by its key or variable name.

Remedy: score both with one call, or state the difference and why it is fair.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.evaluation.unequal_protocols import measured_differently
from holdsup.audit.code.questions.names import words_in
from holdsup.audit.code.reading import read_code
from holdsup.audit.report import Finding
from holdsup.checks.code.findings import flaw_finding, phrases, result_about
from holdsup.checks.code.runs import distinct

NAME = "unequal-evaluation"
MODE = "invalid gains"
_COMPARES = (
    r"\b(?:same|identical) (?:evaluation|protocol|metrics?|test)|\boutperform\w*|\b(?:over|than) the baseline"
)


def check(case: Case) -> Iterator[Finding]:
    code = case.folder.parsed(read_code)
    if flaws := distinct(case, code, measured_differently(code)):
        words = words_in(flaws[0].subject)
        yield flaw_finding(
            NAME, flaws, phrases(case, _COMPARES, words)[:2] or result_about(case, words), is_shown=False
        )

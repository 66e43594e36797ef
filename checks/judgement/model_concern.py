"""A model that read the artefacts has a concern (only with --judge).

Example: the paper says "two linear layers", and the model quotes the three in model.py.

Every quote was found in its file, and any arithmetic was redone; what did not verify was dropped. The
finding is a warning, since the reasoning is the model's. It is an error only where a number differs from a
logged value that the claim's own words name in full. The model can settle an unchecked number, and can clear
no finding.

Remedy: read the quoted lines, then correct the paper or waive the finding.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from holdsup.audit.case import Case
from holdsup.audit.paper.instructions import find_instructions
from holdsup.audit.report import Claim, Finding, NotChecked, Severity, Verdict

if TYPE_CHECKING:
    from holdsup.audit.judge.verifying import Recomputed

NAME = "model-concern"
MODE = "over-interpretation"
RUNS_LAST = True
LONGEST_EXPLANATION = 500


def check(case: Case) -> Iterator[Claim | Finding | NotChecked]:
    if not (judge := case.options.judge):
        return
    from holdsup.audit.judge.reviewing import SUBJECT, review
    from holdsup.audit.judge.verifying import Concern

    # A model that has been told what to think may still find faults, but its approval is worth nothing.
    may_approve = not any(any(find_instructions(source)) for source in case.paper.sources)
    if not may_approve:
        yield NotChecked(SUBJECT, "the paper addresses its reviewer, so the model may support no claim")
    for item in review(case, judge):
        if isinstance(item, NotChecked):
            yield item
        elif isinstance(item, Concern):
            message = f"a model says: {item.explanation[:LONGEST_EXPLANATION]}"
            yield Finding(NAME, Severity.WARNING, message, item.location, item.evidence)
        elif may_approve or not item.agrees:
            yield from _about_a_number(item)


def _about_a_number(item: "Recomputed") -> Iterator[Claim | Finding]:
    number, places = item.binding.number, " and ".join(fact.place for fact in item.facts[:3])
    reason = f"a model ties {number} to {places}, which gives {number.show(item.value)}"
    evidence = tuple(evidence for fact in item.facts for evidence in fact.evidence)
    verdict = Verdict.SUPPORTED if item.agrees else Verdict.CONTRADICTED
    yield replace(item.binding.claim, verdict=verdict, reason=reason, evidence=evidence)
    if not item.agrees:
        severity = Severity.ERROR if item.is_confirmed else Severity.WARNING
        yield Finding(NAME, severity, reason, number.location, (), evidence)

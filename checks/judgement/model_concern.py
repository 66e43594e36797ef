"""A reviewer that read the package has a concern (only with --review or --judge).

Example: the paper says "two linear layers", and the reviewer quotes the three in model.py.

Every quote is found in its file again, and every source and absence is redone. It is an error where a source
contradicts a number, or where a second reader failed to refute it and both say that it bears on a reported
result. It is a note where the second reader refuted it, or where it disputes another rule's finding.
Otherwise it is a warning.

Remedy: read the quoted lines, correct the paper or the code, and have the reopened tasks reviewed.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Coverage, Finding, NotChecked, Related, ReviewTask, Severity, Verdict

if TYPE_CHECKING:
    from holdsup.audit.review.standing import Raised, Standing

NAME = "model-concern"
MODE = "over-interpretation"
RUNS_LAST = True
SUBJECT = "the review"
_ABOUT_THE_NUMBER = (
    "misreported numbers",
    "fabricated results",
    "fabricated ablations",
    "experiments never run",
)
_STATES = {
    "proved": "proved",
    "stands": "upheld by a second reader",
    "awaiting": "no second reader has tried to refute it",
}


def check(case: Case) -> Iterator[Claim | Finding | NotChecked | Coverage]:
    if not case.options.review:
        return
    from holdsup.audit.review.record import load_review
    from holdsup.audit.review.standing import STATES, Standing

    standing = Standing(case, load_review(case.options.review))
    yield from (claim for place, claim in standing.claims.items() if claim is not standing.found.get(place))
    yield from _wrong_numbers(standing)
    for claim in filter(standing.is_disputed, standing.given.values()):
        message = (
            f"a reviewer disputes the finding here, since {claim.reason}. A review clears no error; "
            f"if that is what is meant, declare the source {claim.source}"
        )
        yield Finding(NAME, Severity.NOTE, message, claim.location, (), claim.evidence)
    yield from _coverage(standing)
    for each in standing.in_state(*STATES):
        yield from _concern(each, standing)


def _wrong_numbers(standing: "Standing") -> Iterator[Finding]:
    """One finding for each passage or table, less the numbers that another finding has."""
    known = {place for each in standing.in_state("proved") for place in each.places}
    known |= {place for place, claim in standing.found.items() if claim.verdict is Verdict.CONTRADICTED}
    wrong = {
        at: c for at, c in standing.given.items() if c.verdict is Verdict.CONTRADICTED and at not in known
    }
    for task in standing.tasks.values():
        if places := sorted(place for place in wrong if task.location.overlaps(place)):
            first, *others = map(wrong.pop, places)
            more = f"; {len(others)} more here disagree with theirs" * bool(others)
            message = f"{first.reason} (by a reviewer's source{more})"
            related = tuple(Related(claim.location, claim.reason) for claim in others)
            yield Finding(
                NAME,
                Severity.ERROR,
                message,
                first.location,
                related,
                first.evidence,
                mode="misreported numbers",
            )


def _coverage(standing: "Standing") -> Iterator[Claim | NotChecked | Coverage]:
    tasks = []
    for task, answer, confirmed in standing.progress():
        yield from confirmed
        outcome, note = ("not reviewed", answer) if isinstance(answer, str) else (answer.outcome, answer.note)
        tasks.append(ReviewTask(task.kind, task.location, outcome, note))
    lapsed = {name: why for name, why in standing.concerns.items() if isinstance(why, str)}
    awaiting = len(standing.in_state("awaiting"))
    yield (coverage := Coverage(standing.review.reviewer, tuple(tasks), awaiting + len(lapsed)))
    if left := len(tasks) - coverage.examined:
        yield NotChecked(
            SUBJECT, f"{left} of the {len(tasks)} tasks in {standing.case.paper.file} are not reviewed"
        )
    if awaiting:
        yield NotChecked(SUBJECT, f"{awaiting} of its concerns have had no second reader")
    yield from (NotChecked(SUBJECT, f"its concern {name} has lapsed: {why}") for name, why in lapsed.items())
    if not standing.may_approve:
        yield NotChecked(SUBJECT, "the paper addresses its reviewer, so the review can support no claim")


def _is_open(claim: Claim | None) -> bool:
    return not claim or claim.verdict is Verdict.UNCHECKED


def _concern(raised: "Raised", standing: "Standing") -> Iterator[Claim | Finding]:
    concern, second = raised.concern, raised.concern.second_reading
    main, *restated = raised.places
    related = (*raised.evidence, *(Related(place, "said here too") for place in restated))
    if raised.state == "refuted" and second:
        message = f"a second reader refuted this concern: {concern.explanation} Because: {second.note}"
        yield Finding(NAME, Severity.NOTE, message, main, related, mode=concern.mode)
        return
    is_upheld = raised.state == "stands" and second and second.bears_on_result and concern.bears_on_result
    is_error = raised.state == "proved" or is_upheld
    message = f"{concern.explanation} ({'; '.join((*raised.checks, _STATES[raised.state]))})"
    severity = Severity.ERROR if is_error else Severity.WARNING
    yield Finding(NAME, severity, message, main, related, raised.values, mode=concern.mode)
    verdict = (
        Verdict.CONTRADICTED
        if is_error
        else Verdict.UNCHECKED
        if raised.state == "awaiting"
        else Verdict.UNSUPPORTED
    )
    for place, quote in raised.places.items():
        before = standing.claims.get(place)
        if _is_open(before) or (before and before.verdict is Verdict.SUPPORTED):
            kind, text = (before.kind, before.text) if before else ("statement", quote.text)
            is_logged = before and not _is_open(before) and place in standing.numbers
            # A number that is truly logged is put in doubt, and not refuted, by a flaw in how it came about.
            is_spared = is_logged and concern.mode not in _ABOUT_THE_NUMBER and raised.state != "proved"
            yield Claim(
                kind, text, place, Verdict.UNCHECKED if is_spared else verdict, message, basis="reviewed"
            )

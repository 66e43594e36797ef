"""A review's sources, and its way to the verifier."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from holdsup.audit.checked import Checked
from holdsup.audit.checking import Given
from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.declared.proposals import Tracer
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.instructions import find_instructions
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.report import Claim, Evidence, Location, Verdict
from holdsup.audit.review.record import Review
from holdsup.audit.review.tasks import Task, work_list
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.selection import Selector
from holdsup.audit.sources.wording import in_words
from holdsup.audit.verifier import MOST_EVIDENCE, Firmness, verify_number, verify_test
from holdsup.core.model import ToolError

OPEN = (Verdict.UNCHECKED, Verdict.UNSUPPORTED)


def may_approve(paper: Paper) -> bool:
    """A reviewer that was told what to think may still find faults, but its approval is worth nothing."""
    return not any(any(find_instructions(source)) for source in paper.sources)


def attached(
    review: Review, paper: Paper, tasks: Iterable[Task], numbers: Iterable[Location]
) -> Iterator[tuple[Location, str]]:
    """Each number that the review has a source for."""
    by_shape, numbers = {task.shape: task for task in tasks}, list(numbers)
    for given in review.sources:
        task = by_shape.get(given.passage) if given.paper == paper.file else None
        for digits in task.numbers[given.position : given.position + 1] if task else ():
            yield from ((place, given.source) for place in numbers if digits.overlaps(place))


def settling(review: Review, paper: Paper, work: Workspace) -> Given:
    """Sources that support a number for which holdsup found none, or confirm a declared one.

    They come before the rules, which would otherwise report that absence or doubt. The others come after,
    so that they can take no finding away.
    """

    def given(inventory: Inventory, checked: Mapping[NumberClaim, Checked]) -> dict[NumberClaim, Proposal]:
        numbers, proposals = {claim.number.location: claim for claim in checked}, {}
        tracer = Tracer(work)
        tasks = work_list(paper, inventory.sentences) if may_approve(paper) else ()
        for place, source in attached(review, paper, tasks, numbers):
            claim = numbers[place]
            before, result = checked[claim], _verified(claim, source, work.evaluator.selector)
            is_confirmed = (before.proposal.basis, before.proposal.source) == ("declared", source)
            if result.agrees and (is_confirmed or before.verdict in OPEN):
                proposals[claim] = tracer.traced(claim, result.proposal)
        return proposals

    return given


def _verified(claim: NumberClaim, source: str, selector: Selector) -> Checked:
    verification = verify_number(
        claim.number, claim.unit, source, Firmness.FIRM, Evaluator(selector), is_size=claim.is_size
    )
    return Checked(claim, Proposal(source, Firmness.FIRM, "reviewed"), verification)


def against(selector: Selector, number: NumberClaim, source: str) -> Claim:
    """The number as supported or contradicted by a reviewer's source. Raises `ToolError` if it is neither."""
    if (claim := _verified(number, source, selector).claim).verdict is Verdict.UNCHECKED:
        raise ToolError(claim.reason)
    return claim


def redone(selector: Selector, source: str, *, must_be_a_test: bool) -> tuple[str, tuple[Evidence, ...]]:
    """A test that holds, or a value, in words and with its evidence. Raises `ToolError`."""
    evaluator = Evaluator(selector)
    try:
        evaluation = evaluator.evaluate(source)
        value = evaluation.single
    except SourceError as error:
        raise ToolError(f"its source fails: {error}") from error
    if not (evaluation.is_test or must_be_a_test):
        origins = (origin.evidence for origin in value.origins())
        return f"{in_words(evaluation.call)} is {value.number:.6g}", tuple(islice(origins, MOST_EVIDENCE))
    verification = verify_test(source, Firmness.FIRM, evaluator)
    if verification.verdict is not Verdict.SUPPORTED:
        raise ToolError(verification.reason)
    return verification.reason, verification.evidence

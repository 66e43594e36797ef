"""Hand declared sources to the verifier, each with the results that it reads, for the other rules to see."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice

from holdsup.audit.checked import Checked
from holdsup.audit.checking import Given, verified
from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.declared.attachment import Attached, Declaration
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.naming import Place
from holdsup.audit.results.tables import Result
from holdsup.audit.sources.functions import SUMMARIES
from holdsup.audit.sources.language import parse
from holdsup.audit.sources.selection import SELECTORS
from holdsup.audit.sources.values import Value
from holdsup.audit.verifier import Firmness

MOST_PARTS = 200


def declaring(attached: Attached, work: Workspace, *, is_trusted: bool) -> Given:
    def given(_: Inventory, found: Mapping[NumberClaim, Checked]) -> dict[NumberClaim, Proposal]:
        # A skip gives no evidence, so only a trusted one silences what holdsup found.
        wrong = {claim for claim, item in found.items() if item.is_wrong and not is_trusted}
        tracer = Tracer(work)
        return {
            claim: tracer.traced(claim, proposal_of(declaration))
            for claim, declaration in attached.numbers.items()
            if not (declaration.skip and claim in wrong)
        }

    return given


def proposal_of(declaration: Declaration) -> Proposal:
    if declaration.skip:
        return Proposal(basis="declared", reason=f"the author skips it: {declaration.skip}", code="skipped")
    if declaration.refusal:
        return Proposal(
            basis="declared", reason=f"its source fails: {declaration.refusal}", code="bad-source"
        )
    is_setting = parse(declaration.source).name == "setting"
    return Proposal(declaration.source, Firmness.FIRM, "declared", is_setting=is_setting)


class Tracer:
    """The rules about runs ask what a number rests on, whoever gave its source."""

    def __init__(self, work: Workspace) -> None:
        self._work = work

    def traced(self, claim: NumberClaim, proposal: Proposal) -> Proposal:
        found = self._work.proposals.get(claim, Proposal())
        own = verified(claim, proposal, self._work).verification
        if own.value is None:
            return proposal
        theirs = verified(claim, found, self._work).verification
        if (
            theirs.value
            and math.isclose(own.value, theirs.value)
            and set(own.evidence) == set(theirs.evidence)
        ):
            return replace(
                found, source=proposal.source, firmness=Firmness.FIRM, basis=proposal.basis, instead=None
            )
        evaluation = self._work.evaluator.evaluate(proposal.source)
        value, name = evaluation.single, evaluation.call.name
        if name in (*SELECTORS, *SUMMARIES):
            scale = own.value / value.number if value.number else 1.0
            return replace(proposal, readings=(Reading(self._result(value, name), scale),))
        operands = value.parts if len(value.parts) == 2 else (value,)
        return replace(proposal, readings=tuple(Reading(self._result(v)) for v in operands), is_computed=True)

    def _result(self, value: Value, function: str = "") -> Result:
        """The result of the tables that it is, or a new one that rests on the same stored values."""
        origins = list(islice(value.origins(), MOST_PARTS))
        index, margin, places = self._work.index, 1e-9 * abs(value.number), set(map(_place, origins))
        for n in index.between(value.number - margin, value.number + margin)[:MOST_PARTS]:
            if set(map(_place, (result := index.results[int(n)]).origins())) == places:
                return result
        parts = tuple(self._stored(origins))
        if not value.parts:
            return parts[0]
        summary = function if function in SUMMARIES else "mean"
        samples = [part.number for part in value.parts]
        return Result(value.number, parts[0].place._replace(repeat=""), summary, None, samples, parts)

    def _stored(self, origins: list[Value]) -> Iterator[Result]:
        for origin in origins:
            place = Place(origin.file, origin.pointer).inside(origin.pointer.rpartition("/")[2])
            yield self._by_place.get(_place(origin)) or Result(origin.number, place)

    @cached_property
    def _by_place(self) -> dict[tuple[str, str], Result]:
        return {_place(result): result for result in self._work.results.values if not result.summary}


def _place(stored: Value | Result) -> tuple[str, str]:
    return stored.file, stored.pointer

"""A number with the source that was proposed for it, and what the verifier made of that."""

from collections.abc import Mapping
from dataclasses import dataclass

from holdsup.audit.claims.grid import Entry, Grid
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.mentions import Mention
from holdsup.audit.claims.numbers import Number
from holdsup.audit.proposal import Proposal
from holdsup.audit.report import Candidate, Claim, Evidence, Location, Verdict
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness, Verification

_DECLARE = "give its source in holdsup.sources.toml"
#: For each kind of reason why a claim is unchecked, what would settle it.
NEXT_STEPS = {
    "no-results": "add the result files to the package, or name their folder with --results",
    "no-match": f"log the value, or if it is computed, {_DECLARE}",
    "not-named": f"name the run and the measure beside the number, or {_DECLARE}",
    "no-source": _DECLARE,
    "no-logs": "log the values that it is computed from",
    "too-precise": "log the value with as many digits as the paper gives",
    "no-direction": "say which way the measure is better, under [directions] in holdsup.toml",
    "skipped": "give it a source in place of the skip",
    "bad-source": "mend the source; `holdsup query` evaluates one",
}


@dataclass(frozen=True, slots=True, eq=False)
class Checked:
    stated: NumberClaim
    proposal: Proposal
    verification: Verification
    candidates: tuple[Candidate, ...] = ()
    #: The earlier wrong number that this one repeats or is computed from.
    cause: "Checked | None" = None

    @property
    def number(self) -> Number:
        return self.stated.number

    @property
    def entry(self) -> Entry | None:
        return self.stated.entry

    @property
    def mention(self) -> Mention | None:
        return self.stated.mention

    @property
    def kind(self) -> str:
        """It is "number", "derived", "spread" or "setting"."""
        kind = "setting" if self.proposal.is_setting else self.stated.kind
        if kind == "number" and self.proposal.is_computed:
            return "derived"
        return (
            "number" if kind == "setting" and any(not result.is_setting for result in self.results) else kind
        )

    @property
    def verdict(self) -> Verdict:
        return self.verification.verdict

    @property
    def agrees(self) -> bool:
        return self.verdict is Verdict.SUPPORTED

    @property
    def is_one_result(self) -> bool:
        return self.agrees and self.kind == "number"

    @property
    def is_wrong(self) -> bool:
        return self.verdict in (Verdict.CONTRADICTED, Verdict.UNSUPPORTED)

    @property
    def is_sure(self) -> bool:
        return self.proposal.firmness is Firmness.FIRM

    @property
    def results(self) -> tuple[Result, ...]:
        """What it is about: one result, or the operands of a computed number."""
        return tuple(reading.result for reading in self.proposal.readings)

    @property
    def expected(self) -> float | None:
        """What its source gives, in the number's own unit."""
        return self.verification.value

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.verification.evidence

    @property
    def reason(self) -> str:
        if not self.is_wrong or not self.proposal.source:
            return self.verification.reason
        other = self.proposal.instead or self.proposal.aside
        instead = f" ({self.number} is {other})" if other else ""
        return f"{self.stated}; {self.verification.reason}{instead}"

    @property
    def claim(self) -> Claim:
        number = self.number
        return as_claim(
            self.kind,
            number.text.string,
            number.location,
            self.proposal,
            self.verification,
            self.reason,
            self.candidates,
        )


def as_claim(
    kind: str,
    text: str,
    location: Location,
    proposal: Proposal,
    verification: Verification,
    reason: str = "",
    candidates: tuple[Candidate, ...] = (),
) -> Claim:
    return Claim(
        kind,
        text,
        location,
        verification.verdict,
        reason or verification.reason,
        verification.evidence,
        source=proposal.source,
        reading=verification.reading,
        basis=proposal.basis if proposal.source or proposal.basis != "found" else "",
        code=verification.code,
        next_step=NEXT_STEPS.get(verification.code, ""),
        candidates=candidates,
        evidence_count=verification.evidence_count,
    )


@dataclass(frozen=True, slots=True, eq=False)
class CheckedTable:
    grid: Grid
    #: Without the spreads and intervals.
    values: dict[Entry, Checked]
    #: Which way the user has said that measures are better.
    directions: Mapping[str, int]

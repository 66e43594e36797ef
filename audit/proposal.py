"""What a proposer hands to the verifier."""

from dataclasses import dataclass
from typing import NamedTuple

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.results.tables import Result
from holdsup.audit.sources.functions import SUMMARIES
from holdsup.audit.verifier import Firmness


class Reading(NamedTuple):
    """A result as a paper would print it."""

    result: Result
    scale: float = 1.0
    #: Another summary of the result's samples, such as "median".
    summary: str = ""

    @property
    def stored(self) -> float:
        return SUMMARIES[self.summary](self.result.samples) if self.summary else self.result.value

    @property
    def value(self) -> float:
        return self.stored * self.scale


@dataclass(frozen=True, slots=True, eq=False)
class Proposal:
    """A source, or the reason why there is none."""

    source: str = ""
    firmness: Firmness = Firmness.WEAK
    #: "found" by holdsup, "declared" by the package, or "reviewed".
    basis: str = "found"
    #: The result that the source reads, or the operands of what it computes.
    readings: tuple[Reading, ...] = ()
    is_computed: bool = False
    #: It was chosen for having the printed value. If the verifier reads it otherwise, it is not the source.
    is_by_value: bool = False
    #: It was chosen and not measured, so it is neither rounded nor given in another unit.
    is_setting: bool = False
    #: Where the printed value of a setting is, if the reported runs have another.
    aside: str = ""
    #: The paper's other numbers that it repeats or is computed from.
    rests_on: tuple[NumberClaim, ...] = ()
    #: With no source: why, and a code for the kind of reason.
    reason: str = ""
    code: str = ""
    #: Results that have the printed value, though the words do not point to them; or the nearest.
    candidates: tuple[Reading, ...] = ()
    #: The result that has the printed value, where the words point to another.
    instead: Result | None = None
    #: Other runs' values that the claim's words, or its neighbours, fit as well.
    peers: tuple[Result, ...] = ()
    #: No result has its value, though results of its measure and size are logged.
    is_absent: bool = False

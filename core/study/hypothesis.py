"""A hypothesis, and what became of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Rule = Literal["sealed", "paper"]
#: The values as they are, their changes along a series, or against their surroundings or their unit's mean.
View = Literal["", "changes", "nearby", "within"]


@dataclass(frozen=True, slots=True)
class Term:
    """A column, or one level of a category against the others."""

    column: str
    level: str | None = None
    #: For a column that was derived, the input's columns that it came from.
    sources: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.column if self.level is None else f"{self.column} is {self.level}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.sources or (self.column,)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    test: str
    x: tuple[Term, ...]
    y: Term
    #: The moderator of an interaction, or the strata of a stratified test.
    by: Term | None = None
    #: The subset that it is about.
    within: Term | None = None
    #: The stated direction. With 0, the training rows set it.
    sign: int = 0
    #: In the proposer's words. The reported sentence is made from the test, so it cannot say more than that.
    statement: str = ""
    #: Python that defines `prepare(table)`.
    code: str = ""
    #: The id of the guidance that it followed.
    guidance: str | None = None
    #: The columns that an adjusted test holds fixed.
    controls: tuple[Term, ...] = ()
    view: View = ""
    #: How many steps of a series x comes before y.
    lag: int = 0
    #: The groupings that are held fixed. The judge sets it.
    within_each: tuple[str, ...] = ()

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(term for term in (self.within, self.by, *self.controls) if term)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.x, self.y, *self.given)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.column for term in self.terms))

    def concerns(self, outcome: str | None) -> bool:
        return outcome is None or any(outcome in term.inputs for term in (*self.x, self.y))

    @property
    def identity(self) -> tuple[object, ...]:
        """What makes it the same question, whatever its wording."""
        ends = (self.x, self.y) if self.lag else frozenset((*self.x, self.y))
        return self.test, ends, self.by, self.within, self.code, frozenset(self.controls), self.view, self.lag


@dataclass(frozen=True, slots=True)
class Figures:
    """An effect from -1 to 1, its two-sided p, the rows behind it, and its 95% interval."""

    effect: float
    p: float
    n: int
    low: float
    high: float
    adjusted_p: float | None = None


class Status(StrEnum):
    SUPPORTED = "supported"
    #: It passed the published rule, and awaits merging and the seal.
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNCONFIRMED = "unconfirmed"
    MERGED = "merged"
    TRIVIAL = "trivial"
    MANUFACTURED = "manufactured"
    UNTESTABLE = "untestable"


@dataclass(frozen=True, slots=True)
class Trial:
    id: str
    iteration: int
    hypothesis: Hypothesis
    status: Status
    reason: str
    statement: str
    #: The sign of the effect that is claimed.
    direction: int = 0
    train: Figures | None = None
    validation: Figures | None = None
    sealed: Figures | None = None
    merged_into: str | None = None
    confounded_by: tuple[str, ...] = ()
    #: Its variables that came from pictures, and the column of image paths.
    visual: tuple[str, ...] = ()
    images: str | None = None
    #: Whether it takes all the columns in `confounded_by` together to explain it.
    is_confounded_jointly: bool = False
    #: The proposer's wording, where that agrees with the test.
    headline: str = ""

    @property
    def strength(self) -> float:
        """The smaller of its effects on the exploration rows."""
        return min((abs(each.effect) for each in (self.train, self.validation) if each), default=0)


class UntestableError(Exception):
    """The hypothesis cannot be tested on these rows. The message says why."""

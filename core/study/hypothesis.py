"""A hypothesis, and what became of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

Rule = Literal["sealed", "paper"]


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

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(term for term in (self.within, self.by) if term)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.x, self.y, *self.given)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.column for term in self.terms))

    @property
    def identity(self) -> tuple[object, ...]:
        """What makes it the same question, whatever its wording."""
        return self.test, frozenset((*self.x, self.y)), self.by, self.within, self.code

    @staticmethod
    def from_json(saved: Mapping[str, Any]) -> "Hypothesis":
        def term(fields: Mapping[str, Any]) -> Term:
            return Term(fields["column"], fields["level"], tuple(fields["sources"]))

        terms: dict[str, Any] = {role: saved[role] and term(saved[role]) for role in ("y", "by", "within")}
        return Hypothesis(**{**saved, **terms, "x": tuple(map(term, saved["x"]))})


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

    @property
    def strength(self) -> float:
        """The smaller of its effects on the exploration rows."""
        return min((abs(each.effect) for each in (self.train, self.validation) if each), default=0)

    @staticmethod
    def from_json(saved: Mapping[str, Any]) -> "Trial":
        parsed: dict[str, Any] = {
            part: saved[part] and Figures(**saved[part]) for part in ("train", "validation", "sealed")
        }
        parsed |= {"hypothesis": Hypothesis.from_json(saved["hypothesis"]), "status": Status(saved["status"])}
        parsed["visual"] = tuple(saved.get("visual", ()))
        return Trial(**{**saved, **parsed, "confounded_by": tuple(saved["confounded_by"])})


class UntestableError(Exception):
    """The hypothesis cannot be tested on these rows. The message says why."""

"""How a table's rows depend on one another. It is found once, kept in the journal, and names only columns."""

from dataclasses import dataclass
from typing import Literal

#: By a hash of each row, unit or stretch of time; or from one end of the time or area covered.
Dealing = Literal["rows", "units", "stretches", "time", "place"]


@dataclass(frozen=True, slots=True)
class Grouping:
    """Rows that agree in these columns belong together."""

    columns: tuple[str, ...]
    #: The variables whose values are alike within a group.
    alike: tuple[str, ...] = ()
    kind: Literal["label", "copies", "near copies", "cycle"] = "label"
    #: A cycle has no columns: its rows lie a multiple of this many steps apart.
    period: int = 0

    @property
    def name(self) -> str:
        if self.period:
            return f"phase of a {self.period}-step cycle"
        return " and ".join(self.columns) if self.kind == "label" else f"set of {self.kind}"


@dataclass(frozen=True, slots=True)
class Series:
    """Rows that follow one another: by the clock, and then as the file has them."""

    #: The columns that tell one series from another, in a panel.
    apart_by: tuple[str, ...] = ()
    #: Whether a step is a whole unit, and not a row.
    is_of_units: bool = False
    #: The variables that stay close to their previous value, and those of them that move by shares.
    drifting: tuple[str, ...] = ()
    compounding: tuple[str, ...] = ()
    #: Those whose changes drift too, so that it is the changes of these that are tested.
    gliding: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Space:
    coordinates: tuple[str, ...]
    #: The variables whose values are alike at nearby places.
    smooth: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MissingCode:
    column: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Structure:
    dealt_by: Dealing = "rows"
    #: The columns that are no variables.
    left_out: tuple[str, ...] = ()
    missing_codes: tuple[MissingCode, ...] = ()
    #: The independent unit. Its rows stay on one side of the split, and count as one in every test.
    unit: Grouping | None = None
    #: Groups that the split cuts through. Their chance differences are on both sides, so tests take them out.
    held_fixed: tuple[Grouping, ...] = ()
    clock: tuple[str, ...] = ()
    series: Series | None = None
    space: Space | None = None

    @property
    def groupings(self) -> tuple[Grouping, ...]:
        return (self.unit, *self.held_fixed) if self.unit else self.held_fixed

    @property
    def drifting(self) -> tuple[str, ...]:
        return self.series.drifting if self.series else ()

    @property
    def smooth(self) -> tuple[str, ...]:
        return self.space.smooth if self.space else ()

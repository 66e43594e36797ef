"""What the user asked of a discovery run. The journal keeps it, so that a run can be resumed and audited."""

from dataclasses import dataclass
from typing import Literal

from holdsup.core.errors import HoldsupError
from holdsup.core.study.structure.finding import Declared


@dataclass(frozen=True, slots=True)
class Settings:
    #: "claude" stands for any model, which `model` names.
    proposer: Literal["builtin", "claude", "agent"] = "builtin"
    rule: Literal["sealed", "paper"] = "sealed"
    #: The column whose equal values mark rows that are not independent.
    group: str | None = None
    time: str | None = None
    dates: Literal["dmy", "mdy"] | None = None
    iterations: int = 100
    per_iteration: int = 5
    reflect: bool = True
    seed: int = 0
    #: What is known already, a fact a line, and what to look at.
    prior: str = ""
    focus: str = ""
    model: str | None = None
    #: How many exploration rows the model is shown.
    sample_rows: int = 10
    #: The column of image paths, and the pretrained model that embeds them.
    images: str | None = None
    image_model: str | None = None
    graph: bool = False
    #: Whether the columns' names are hidden from the model.
    blind: bool = False
    #: The two columns that say where a row lies.
    place: tuple[str, ...] = ()
    independent: bool = False
    keep_codes: bool = False
    #: The column that every hypothesis must be about.
    outcome: str | None = None

    @property
    def declared(self) -> Declared:
        return Declared(self.group, self.time, self.place, self.independent, self.keep_codes)

    def __post_init__(self) -> None:
        for name, least in (("iterations", 1), ("per_iteration", 1), ("seed", 0), ("sample_rows", 0)):
            if not isinstance(value := getattr(self, name), int) or value < least:
                raise HoldsupError(
                    f"{name.replace('_', ' ')} must be a whole number from {least}, not {value}"
                )
        if self.image_model and not self.images:
            raise HoldsupError("an image model needs the column of image paths, given as --images")
        if self.graph and self.rule == "paper":
            raise HoldsupError("a graph is confirmed on the sealed rows, which --rule paper does not open")
        choices = {
            "proposer": ("builtin", "claude", "agent"),
            "rule": ("sealed", "paper"),
            "dates": ("dmy", "mdy", None),
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise HoldsupError(
                    f"{name} must be {allowed[0]} or {allowed[1]}, not {getattr(self, name)!r}"
                )

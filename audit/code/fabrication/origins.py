"""Where a made-up number came from, when it was not measured."""

from dataclasses import dataclass
from enum import Enum

from holdsup.audit.code.questions.outputs import Output
from holdsup.audit.code.tracing.values import Value

#: Values that stand for "nothing", "everything", failure or chance, or that convert a unit.
PLACEHOLDERS = (0, 0.5, 1, -1, 50, 100, 999, 1000, 9999)


class Origin(Enum):
    """Each reads on from the name of the measure. The gravest comes first."""

    DRAWN = "is made from constants and a random draw"
    RANDOM_OUTCOME = "counts outcomes that a random draw decides"
    IMITATED = "scores predictions that are the labels themselves, with random errors added"
    JITTERED = "is another value plus random noise"
    OVERWRITTEN = "is replaced when the measured value misses a target"
    STAGED = "ranks scores that are drawn at random for each class"
    BONUS = "is another result shifted by a constant"
    SHAPED = "is a curve that a formula leads to one measured value"
    FORMULA = "is computed from constants alone"
    TYPED = "is typed in"
    FALLBACK = "is filled in with a made-up value when the real computation fails"


@dataclass(frozen=True, slots=True, eq=False)
class Fabrication:
    origin: Origin
    output: Output

    @property
    def value(self) -> Value:
        return self.output.value

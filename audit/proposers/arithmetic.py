"""Sources that compute a number from the paper's other numbers, and so from the results behind those."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.numbers import Number
from holdsup.audit.proposal import Proposal
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.language import SourceError, spelt_call
from holdsup.audit.verifier import Firmness


@dataclass(frozen=True, slots=True)
class Formula:
    form: str
    compute: Callable[..., float]
    #: Its result is a share, which a paper may give in percent.
    is_relative: bool = False

    def spelt(self, operands: Sequence[str]) -> str:
        return self.form.format(*operands, all=", ".join(operands), rest=", ".join(operands[1:]))

    def gives(self, claim: NumberClaim, values: Sequence[float], slacks: Sequence[float] = ()) -> bool:
        """Whether the number can come of these values, each of which may be off by its slack."""
        corners = (
            product(*((v - s, v + s) for v, s in zip(values, slacks, strict=True)))
            if 0 < len(slacks) < 3
            else ()
        )
        ends = (
            [[v + side * s for v, s in zip(values, slacks, strict=True)] for side in (-1, 1)]
            if slacks
            else [values]
        )
        try:
            outcomes = [self.compute(*operands) for operands in (*corners, *ends)]
        except ZeroDivisionError:
            return False
        low, high = claim.number.range
        if self.is_relative and max(outcomes) - min(outcomes) > max(1, abs(min(outcomes, key=abs))):
            return False  # Divided by what may be nearly nothing, anything is possible.
        for scale in self.scales(claim):
            for sign in (1, -1) if not claim.number.is_signed else (1,):
                least, most = sorted((sign * scale * min(outcomes), sign * scale * max(outcomes)))
                if least <= high and most >= low and (sign > 0 or claim.is_size):
                    return True
        return False

    def scales(self, claim: NumberClaim) -> tuple[float, ...]:
        if claim.unit == "x":
            return (1.0,) * (self is RATIO)
        if self.is_relative:
            return (
                ()
                if claim.unit == "pp"
                else (100.0,)
                if claim.unit == "%"
                else (1.0, 100.0)
                if claim.entry
                else (1.0,) * (not claim.unit)
            )
        return (1.0, 100.0) if claim.unit in ("%", "pp") or claim.entry else (1.0,)


DIFFERENCE = Formula("{0} - {1}", lambda a, b: a - b)
CHANGE = Formula("change({1}, {0})", lambda a, b: (a - b) / abs(b), is_relative=True)
#: A fall that is given as a positive gain, as for an error.
REDUCTION = Formula("({1} - {0}) / {1}", lambda a, b: (b - a) / b, is_relative=True)
RATIO = Formula("{0} / {1}", lambda a, b: a / b, is_relative=True)
MEAN = Formula("mean({all})", lambda *values: math.fsum(values) / len(values))
SUM = Formula("sum({all})", lambda *values: math.fsum(values))
SHARE = Formula("{0} / sum({rest})", lambda own, *every: own / math.fsum(every), is_relative=True)
OF_TWO = (DIFFERENCE, CHANGE, RATIO, REDUCTION)


def printed(number: Number) -> str:
    place = number.location
    return spelt_call("printed", place.file, place.line, place.column)


def fits_printed(formula: Formula, claim: NumberClaim, operands: Sequence[NumberClaim]) -> bool:
    numbers = [operand.number for operand in operands]
    return formula.gives(claim, [n.value for n in numbers], [n.slack for n in numbers])


def computed(
    claim: NumberClaim,
    formula: Formula,
    operands: Sequence[NumberClaim],
    firmness: Firmness,
    proposals: Mapping[NumberClaim, Proposal],
    evaluator: Evaluator,
) -> Proposal:
    """From the logged values if that gives the number; else from them as rounded; else from the paper's."""
    own = [proposals.get(operand, Proposal()) for operand in operands]
    spellings = []
    if all(p.source and p.firmness > Firmness.WEAK and "printed(" not in p.source for p in own):
        exact = [f"({p.source})" if p.is_computed else p.source for p in own]
        rounded = [_rounded(operand, p) for operand, p in zip(operands, own, strict=True)]
        spellings = [formula.spelt(exact), formula.spelt(rounded)]
    fitting = (source for source in spellings if _gives(source, claim, evaluator))
    is_consistent = fits_printed(formula, claim, operands)
    is_sound = all(
        (p.readings and o.number.admits(p.readings[0].value)) or p.is_computed
        for o, p in zip(operands, own, strict=True)
    )
    has_one_scale = len({abs(p.readings[0].scale) for p in own if p.readings and not p.is_computed}) < 2
    internal = formula.spelt([printed(operand.number) for operand in operands])
    otherwise = spellings[0] if spellings and has_one_scale and not (is_consistent and is_sound) else internal
    readings = tuple(reading for p in own for reading in p.readings[:1])
    source = next(fitting, otherwise)
    # That the paper agrees with itself supports nothing, and is no fault.
    firmness = Firmness.WEAK if source == internal and is_consistent else firmness
    return Proposal(
        source,
        firmness,
        readings=readings,
        is_computed=True,
        is_by_value=firmness is Firmness.LIKELY and is_sound,
        rests_on=tuple(operands),
    )


def _rounded(operand: NumberClaim, proposal: Proposal) -> str:
    scale = abs(proposal.readings[0].scale) if proposal.readings and not proposal.is_computed else 1.0
    return f"rounded({proposal.source}, {round(math.log10(scale / operand.number.step))})"


def _gives(source: str, claim: NumberClaim, evaluator: Evaluator) -> bool:
    try:
        value = evaluator.evaluate(source).single.number
    except SourceError:
        return False
    return any(
        claim.number.admits(v * scale)
        for v in {value, abs(value) if claim.is_size else value}
        for scale in (1, 100)
    )

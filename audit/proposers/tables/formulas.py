"""Rows and columns that are computed from the others: means, totals, differences, ratios and shares."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from holdsup.audit.claims.grid import Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.units import distance
from holdsup.audit.proposers.arithmetic import MEAN, OF_TWO, SHARE, SUM, Formula, fits_printed
from holdsup.audit.proposers.lookup.ranking import FAR
from holdsup.audit.vocabulary import COMPUTED
from holdsup.audit.words import meaning_of

#: Lines further away than this are not tried as operands.
REACH = 8

#: A cell by the line that it is sought in, and the line that crosses that.
Cells = Mapping[tuple[Line, Line], NumberClaim]
Operands = Callable[[Line], list[NumberClaim | None]]


@dataclass(frozen=True, slots=True)
class Derivation:
    formula: Formula
    operands: dict[NumberClaim, list[NumberClaim]]
    agreeing: list[NumberClaim]
    #: Its label says that it is computed.
    is_announced: bool

    @property
    def is_firm(self) -> bool:
        """So many cells follow it that the one which does not is wrong."""
        telling = len({claim.number.value for claim in self.agreeing if claim.number.digits > 1})
        return self.is_announced and telling >= 2 and len(self.agreeing) >= 0.66 * len(self.operands)

    def refutes(self, claim: NumberClaim) -> bool:
        """A value that is very near came of unrounded operands, and one that is far of another formula."""
        values = [operand.number.value for operand in self.operands.get(claim, ())]
        if not self.is_firm or not values or not all(values):
            return False
        outcomes = (scale * self.formula.compute(*values) for scale in self.formula.scales(claim))
        return 0.02 < min((distance(o, claim.number.value) for o in outcomes), default=0) < math.log(FAR)


def derivation_of(line: Line, cells: Cells) -> Derivation | None:
    """The formula that explains most cells of a row or a column, by the numbers that the table prints."""
    own = {
        across: claim for (along, across), claim in cells.items() if along is line and not claim.number.bound
    }
    is_announced = bool(meaning_of(line.name) & COMPUTED) or all(
        claim.number.text.string.startswith("+") or claim.unit in ("x", "pp") for claim in own.values()
    )
    is_announced = is_announced and not any(
        claim.entry and claim.entry.is_in_brackets for claim in own.values()
    )
    best: Derivation | None = None
    for formula, operands_of in _candidates(line, list(own), cells):
        operands, agreeing = {}, []
        for across, claim in own.items():
            found = operands_of(across)
            if all(found) and len(set(found)) > 1:
                operands[claim] = [operand for operand in found if operand]
                agreeing += [claim] * fits_printed(formula, claim, operands[claim])
                if len(operands) - len(agreeing) > max(2, len(agreeing)):
                    break
        # Less 0, or divided by 1, any number gives itself.
        telling = [
            c for c in agreeing if all(abs(o.number.value) != abs(c.number.value) for o in operands[c])
        ]
        digits = sum({c.number.value: c.number.digits - 1 for c in telling}.values())
        is_enough = digits >= (1 if is_announced else 4) and (is_announced or len(agreeing) > 1)
        is_most = 2 * len(agreeing) > len(operands) and 2 * len(agreeing) >= len(own) - 1
        if is_enough and is_most and (best is None or len(agreeing) > len(best.agreeing)):
            best = Derivation(formula, operands, agreeing, is_announced)
    return best


def _candidates(line: Line, crossing: Sequence[Line], cells: Cells) -> Iterator[tuple[Formula, Operands]]:
    others = [other for other in dict.fromkeys(along for along, _ in cells) if other is not line]
    near = sorted(others, key=lambda other: abs(other.position - line.position))[:REACH]

    def across(lines: Sequence[Line]) -> Operands:
        return lambda at: [cells.get((other, at)) for other in lines]

    def against(other: Line, reference: Callable[[Line], Line]) -> Operands:
        return lambda at: [cells.get((other, at)), cells.get((other, reference(at)))]

    def of_the_whole(other: Line) -> Operands:
        return lambda at: [cells.get((other, at)), *(cells.get((other, each)) for each in crossing)]

    for group in _groups(line, others):
        yield from ((formula, across(group)) for formula in (MEAN, SUM))
    for pair in permutations(near, 2):
        yield from ((formula, across(pair)) for formula in OF_TWO)
    for other in near[:5]:
        lines = [at for along, at in cells if along is other]
        firsts = {at.block: at for at in reversed(lines)}
        previous = dict(zip(lines[1:], lines, strict=False))
        fixed = [
            at for at in lines if at not in crossing or cells[line, at].number.value in (0, 1, 100)
        ] or lines[:1] + lines[-1:]
        references: list[Callable[[Line], Line]] = [lambda at, to=to: to for to in fixed[:4]]  # type: ignore[misc]
        references += [lambda at, f=firsts: f.get(at.block, at), lambda at, p=previous: p.get(at, at)]
        yield from ((formula, against(other, reference)) for reference in references for formula in OF_TWO)
        if len(crossing) < 40:
            yield SHARE, of_the_whole(other)


def _groups(line: Line, others: list[Line]) -> Iterator[list[Line]]:
    """The runs of lines that end beside this one, and the lines that share its label or its block."""
    before = [other for other in others if other.position < line.position][-40:]
    after = [other for other in others if other.position > line.position][:40]
    yield from (before[start:] for start in range(len(before) - 1))
    yield from (after[:end] for end in range(2, len(after) + 1))
    yield [other for other in others if other.labels[-1:] == line.labels[-1:]]

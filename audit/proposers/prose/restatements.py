"""Numbers in the text that repeat a cell of a table, whether or not the logs settle that cell."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.claims.units import distance
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.arithmetic import printed
from holdsup.audit.proposers.lookup.ranking import NEAR
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import DECORATION, METRICS
from holdsup.audit.words import meaning_of

MOST_COMPARED = 50


def propose_restatements(inventory: Inventory, work: Workspace) -> None:
    cells = [claim for claims in inventory.by_grid.values() for claim in claims if claim.kind == "number"]
    by_digits: dict[str, list[NumberClaim]] = defaultdict(list)
    for each in cells:
        by_digits[_digits(each)].append(each)
    tabled = {r.result for c in cells if not work.is_open(c) for r in work.proposals[c].readings}
    prose = [claim for claims in inventory.by_sentence.values() for claim in claims]
    for claim in prose:
        if work.proposals.get(claim, Proposal()).source and claim.number.digits > 2:
            by_digits[_digits(claim)].append(claim)
    for claim in prose:
        known = work.proposals[claim]
        if claim.why_no_result or claim.number.bound:
            continue
        alike = by_digits[_digits(claim)][:MOST_COMPARED]
        repeated = [other for other in alike if other is not claim and _repeats(claim, other)]
        if known.firmness is not Firmness.WEAK:
            # Some seed may have the value of a wrong cell, and it is still that cell's.
            wrong = (c for c in repeated if c.grid and work.proposals[c].firmness and work.is_open(c))
            if not all(reading.result in tabled for reading in known.readings) and (
                cell := next(wrong, None)
            ):
                work.proposals[claim] = replace(work.proposals[cell], rests_on=(cell,))
        elif repeated:
            first = max(repeated, key=lambda other: work.proposals[other].firmness is Firmness.LIKELY)
            own = work.proposals[first]
            work.proposals[claim] = replace(own if own.firmness else known, rests_on=(first,))
        elif (
            not known.candidates[1:]
            and (cell := _named_cell(claim, cells))
            and not work.proposals[cell].source
        ):
            work.proposals[claim] = Proposal(printed(cell.number), Firmness.FIRM, rests_on=(cell,))


def _digits(claim: NumberClaim) -> str:
    return f"{abs(claim.number.value) / claim.number.step:.0f}"


def _words(claim: NumberClaim) -> frozenset[str]:
    text = claim.entry.labels if claim.entry else claim.mention.sentence.text.string if claim.mention else ""
    return _telling(text)


@cache
def _telling(text: str) -> frozenset[str]:
    return frozenset(token for token in meaning_of(text) - DECORATION if not token[0].isdigit())


def _repeats(claim: NumberClaim, other: NumberClaim) -> bool:
    """The same digits, and enough of them or of the same words that it is no accident."""
    ratio = abs(claim.number.value / other.number.value) if other.number.value else 0
    is_the_same = round(ratio, 6) == 1 or (round(ratio, 6) == 100 and claim.unit in ("%", "pp"))
    shared = len(_words(claim) & _words(other)) / (1 if other.entry else 3)
    is_alike = (claim.kind == "derived") == (
        other.kind == "derived" or bool(other.entry and other.entry.is_a_change)
    )
    return is_the_same and is_alike and claim.number.digits + min(shared, 2) >= 4


def _named_cell(claim: NumberClaim, cells: list[NumberClaim]) -> NumberClaim | None:
    """The one cell whose labels a summary spells out. The body also gives values that no table has."""
    mention = claim.mention
    if not mention or claim.kind != "number" or not (mention.sentence.summarises and mention.is_own_result):
        return None
    string, start = mention.sentence.text.string, claim.number.start
    said, beside = meaning_of(string), meaning_of(string[max(0, start - 30) : start + 30])
    if claim.number.digits < 3 or mention.is_an_end or not METRICS & beside:
        return None
    named = [cell for cell in _fully_labelled(cells, said) if _measures(cell) & beside]
    if len(named) != 1:
        return None
    is_elsewhere = any(claim.number.admits(cell.number.value * scale) for cell in cells for scale in (1, 100))
    is_near = any(distance(named[0].number.value * scale, claim.number.value) < NEAR for scale in (1, 100))
    return named[0] if is_near and not is_elsewhere else None


def _measures(cell: NumberClaim) -> frozenset[str]:
    return _words(cell) & METRICS or meaning_of(cell.grid.corner if cell.grid else "") & METRICS


def _fully_labelled(cells: list[NumberClaim], said: frozenset[str]) -> Iterator[NumberClaim]:
    for cell in cells:
        if cell.entry and all(
            (words := meaning_of(line.name) - DECORATION) and words <= said
            for line in (cell.entry.row, cell.entry.column)
        ):
            yield cell

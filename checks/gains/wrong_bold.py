"""A table sets a value in bold as the best, and it is not.

Example: under "Error ↓", 38.3 is bold and 37.9 is not.

The rule applies where the caption says that bold marks the best. A bold value may be the best of its block
or of its row. Rows with a footnote mark, and captions that limit the field ("among", "excluding"), are
taken at their word.

Remedy: move the bold.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.comparisons.duels import Duel, find_duels
from holdsup.audit.proposers.comparisons.tests import between
from holdsup.audit.report import Claim, Finding
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import GIVEN
from holdsup.audit.words import meaning_of
from holdsup.checks.grouping import finding_on

NAME = "wrong-bold"
MODE = "invalid gains"
_BOLD_IS_BEST = re.compile(
    r"(?:best|lowest|highest)[^.]*\bbold|bold[^.]*\b(?:best|lowest|highest)", re.IGNORECASE
)
_LIMITED = re.compile(r"\b(?:among|exclud\w+|except|second|significan\w+|within|tie[ds]?)\b", re.IGNORECASE)


def check(case: Case) -> Iterator[Claim | Finding]:
    for table in case.tables:
        if not _BOLD_IS_BEST.search(table.grid.caption) or _LIMITED.search(table.grid.caption):
            continue
        duels = [duel for duel in find_duels(table) if duel.polarity and _is_fair(duel)]
        wrong = []
        for entry, cell in table.values.items():
            own = [duel for duel in duels if duel.own is cell]
            own = [
                duel for duel in own if duel.rival.entry and duel.rival.entry.row.block == entry.row.block
            ] or own
            fields = [
                [d for d in own if d.rival.entry and (d.rival.entry.column is entry.column) == down]
                for down in (True, False)
            ]
            losses = [next(filter(_is_lost, field), None) for field in fields if field]
            if entry.cell.bold and losses and losses[0] and all(losses):
                reason = f"{entry.number} is bold as the best, but {losses[0]}"
                proposal = Proposal(between(cell, losses[0].polarity, losses[0].rival), Firmness.LIKELY)
                claim = case.tested("comparison", entry.number.text, proposal, reason)
                wrong += [replace(claim, location=entry.cell.bold)] * claim.is_faulted
        yield from wrong
        if wrong:
            yield finding_on(NAME, wrong)


def _is_fair(duel: Duel) -> bool:
    own, rival = duel.own.entry, duel.rival.entry
    is_set_apart = (
        re.search(r"[†‡*]|teacher|upper", duel.rival_label, re.IGNORECASE)
        or meaning_of(duel.rival_label) & GIVEN
    )
    return bool(
        own
        and rival
        and own.row.block >= rival.row.block
        and not is_set_apart
        and not rival.cell.bold
        and rival.number.value
    )


def _is_lost(duel: Duel) -> bool:
    return duel.polarity * (duel.own.number.value - duel.rival.number.value) < 0

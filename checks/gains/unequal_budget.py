"""The paper's method was given a larger budget than a baseline that it beats.

Example: the method's run logged `epochs: 200`, the baseline's `epochs: 50`, and the paper does not say so.

The gain may be the budget's. Epochs, steps, iterations and episodes count as budgets, where they are logged
beside the results. If the table or the text gives the smaller budget, the finding is a note.

Remedy: give both the same budget, or state each.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.proposers.comparisons.duels import Duel, find_duels, own_labels
from holdsup.audit.report import Finding, Related, Severity
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import BUDGETS
from holdsup.audit.words import meaning_of

NAME = "unequal-budget"
MODE = "invalid gains"
#: A budget this much larger is more than early stopping would explain.
LARGER = 1.25
_QUALIFIERS = frozenset({"number", "n", "max", "total", "train"})


def check(case: Case) -> Iterator[Finding]:
    for table in case.tables:
        duels = [d for d in find_duels(table) if d.own.agrees and d.rival.agrees and d.polarity * d.lead > 0]
        ours = own_labels(
            list(dict.fromkeys(label for d in duels for label in (d.label, d.rival_label))), case.paper.title
        )
        found: dict[str, tuple[Related, bool]] = {}
        for duel in duels:
            if duel.label in ours and duel.rival_label not in ours and (item := _shortfall(case, duel)):
                found.setdefault(duel.rival_label, item)
        if found:
            (first, is_disclosed), *others = sorted(found.values(), key=lambda item: item[1])
            severity = Severity.NOTE if is_disclosed else Severity.WARNING
            yield Finding(NAME, severity, first.message, first.location, tuple(place for place, _ in others))


def _shortfall(case: Case, duel: Duel) -> tuple[Related, bool] | None:
    own, rival, entry = _budgets(duel.own.results[0]), _budgets(duel.rival.results[0]), duel.rival.entry
    for name in sorted(own.keys() & rival.keys()):
        if entry and 0 < LARGER * rival[name] <= own[name]:
            message = (
                f'"{duel.label}" ran with {name} = {own[name]:g}, '
                f'and "{duel.rival_label}" with only {rival[name]:g} ({duel.rival.results[0].file})'
            )
            stated = (b.number for b in case.numbers if b.kind == "setting")
            is_disclosed = any(rival[name] in (number.value, number.value * 1000) for number in stated)
            return Related((entry.row.label_text or entry.number.text).location, message), is_disclosed
    return None


def _budgets(result: Result) -> dict[str, float]:
    settings = (re.fullmatch(r"(.+) (\d+)", hint) for hint in result.place.hints)
    return {
        m[1]: float(m[2])
        for m in settings
        if m and meaning_of(m[1]) & BUDGETS and meaning_of(m[1]) <= BUDGETS | _QUALIFIERS
    }

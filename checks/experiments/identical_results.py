"""Different variants, or different data sets, have exactly the same results.

Example: {"full": 0.81234, "no_gate": 0.81234, "no_mix": 0.81234}, and the paper says that each part helps.

Runs that differ do not agree to many digits. Usually the switch between the variants does nothing, or one
result was copied. So it is with two tables on different things that agree in every cell. Results at a floor
or ceiling (0, 1, chance) are not counted. If the paper points the equality out, the finding is a note.

Remedy: check that each variant's setting reaches the code, and run it again.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked, CheckedTable
from holdsup.audit.claims.grid import Line
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import COSTS, METRICS
from holdsup.audit.words import meaning_of

NAME = "identical-results"
MODE = "fabricated ablations"
#: Significant digits from which an equality is no accident.
TELLING_DIGITS = 5
_ADMITTED = (
    r"identical|indistinguishable|the same (?:result|value|score|performance|accuracy)"
    r"|no (?:effect|difference)|collaps"
)
_EACH_HELPS = re.compile(
    r"\b(?:each|every|all|both)\b[^.]{0,40}?\b(?:helps?|contributes?|matters?|improves?|(?:is|are) (?:\w+ )?"
    r"(?:essential|necessary|important|crucial|needed))\b",
    re.IGNORECASE,
)


def check(case: Case) -> Iterator[Claim | Finding]:
    severity = Severity.NOTE if case.says(_ADMITTED) else Severity.WARNING
    for first, second in combinations(case.tables, 2):
        if _are_twins(first, second):
            place, original = (next(iter(table.values)).number.location for table in (second, first))
            message = f"every value of {second.grid.table.name} is that of {first.grid.table.name}"
            yield Finding(NAME, severity, message, place, (Related(original, "the first table"),))
    twins = _identical_ablations(case)
    praise = [
        sentence.text.cut(*match.span())
        for sentence in case.sentences
        if twins and sentence.reports_own_work and (match := _EACH_HELPS.search(sentence.text.string))
    ]
    if praise:
        names = ", ".join(f'"{name}"' for name, _ in twins)
        reason = f"{names} all logged {twins[0][1].value:.8g}, so the logs show no part helping"
        evidence = tuple(item for _, result in twins for item in result.evidence[:1])
        yield from (
            Claim("comparison", str(text), text.location, Verdict.UNSUPPORTED, reason, evidence)
            for text in praise
        )
        related = tuple(Related(text.location, reason) for text in praise[1:])
        yield Finding(NAME, Severity.WARNING, reason, praise[0].location, related, evidence)
        return
    for table in case.tables:
        groups = [[row.label_text for row in rows if row.label_text] for rows in _identical_rows(table)]
        if groups := [labels for labels in groups if len(labels) > 1]:
            related = tuple(
                Related(label.location, _same_as(labels[0])) for labels in groups for label in labels[1:]
            )
            message = (
                f'in {table.grid.table.name}, "{groups[0][1]}" {_same_as(groups[0][0]).removeprefix("it ")}'
            )
            yield Finding(NAME, severity, message, groups[0][1].location, related[1:])


def _are_twins(first: CheckedTable, second: CheckedTable) -> bool:
    """An appendix may repeat a table, so they must come from different logs, or be titled as counterparts."""
    numbers, others = ([entry.number for entry in table.values] for table in (first, second))
    if [n.value for n in numbers] != [n.value for n in others] or len(
        {n.value for n in numbers if n.digits > 2}
    ) < 4:
        return False
    files = [{r.file for cell in table.values.values() for r in cell.results} for table in (first, second)]
    own, other = ({w for w in meaning_of(t.grid.caption) if not w.isdigit()} for t in (first, second))
    are_counterparts = 0 < len(own - other) <= 2 and 0 < len(other - own) <= 2 and len(own & other) > 1
    return are_counterparts or (
        all(files) and files[0].isdisjoint(files[1]) and bool(own - other) and bool(other - own)
    )


def _same_as(label: Text) -> str:
    return f'it has exactly the same logged results as "{label}"'


def _digits(value: float) -> int:
    """Digits that are not those of a simple fraction, such as a count of right answers out of a few dozen."""
    if any(abs(value * n - round(value * n)) < 1e-6 for n in range(1, 101)):
        return 1
    return len(f"{abs(value):.9e}".split("e")[0].replace(".", "").rstrip("0"))


def _identical_rows(table: CheckedTable) -> Iterator[list[Line]]:
    rows: dict[Line, list[Checked]] = defaultdict(list)
    for entry, cell in table.values.items():
        if cell.is_one_result and not meaning_of(cell.results[0].measure) & COSTS:
            rows[entry.row].append(cell)
    alike: dict[tuple[float, ...], dict[int, Line]] = defaultdict(dict)
    for row, cells in rows.items():
        values = tuple(cell.results[0].value for cell in cells)
        is_a_variant = not row.words & METRICS and not re.search(r"default|\bfull\b.*\(", row.name)
        if is_a_variant and max(map(_digits, values)) >= TELLING_DIGITS:
            alike[values].setdefault(cells[0].results[0].key, row)
    return (list(by_run.values()) for by_run in alike.values() if len(by_run) > 1)


def _identical_ablations(case: Case) -> list[tuple[str, Result]]:
    """A run and the runs named as lacking a part of it, where they logged one value."""
    for name in sorted(case.glossary.names_with({"no", "ablation", "ablat"}))[:20]:
        for result in (case.index.results[n] for n in case.index.by_name[name][:10]):
            if result.place.repeat or result.is_setting or _digits(result.value) < TELLING_DIGITS - 1:
                continue
            siblings = [(level, other) for own, level, other in case.index.siblings(result) if own == name]
            twins = [(other, twin) for other, twin in siblings if twin.value == result.value]
            if twins and (
                2 * len(twins) > len(siblings) or any("full" in meaning_of(other) for other, _ in twins)
            ):
                return [*twins, (name, result)]
    return []

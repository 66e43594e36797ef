"""A whole table, column or passage of results is in no result file.

Example: the logs hold two of a table's three data sets, and no run has any value of the column "Floods".

Four in five of the paper's other results are logged, so the package does keep its logs. It is a warning:
one file may have been left out, or the values computed in a way that the audit does not know.

- A table counts when its labels or caption name a measure or an ablation, or all its values have a ±, and at
  most a third is logged.
- A column counts when it looks like its logged neighbours, or names a measure that no run logged.
- A passage counts when it gives several precise values of a logged measure, and no run has them.

Remedy: add the results, or remove what no run produced.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked, CheckedTable
from holdsup.audit.claims.grid import Line
from holdsup.audit.claims.units import distance
from holdsup.audit.paper.document import Passage
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.vocabulary import COMPUTED, COSTS, METRICS
from holdsup.audit.words import meaning_of

NAME = "unlogged-results"
MODE = "experiments never run"
FEWEST_IN_COLUMN, FEWEST_IN_PASSAGE, FEWEST_IN_TABLE = 2, 2, 4
#: This much of a made-up table may match by luck, or repeat a real row.
BY_LUCK = 0.34
#: Where less of the rest is found, the fault is more often in the finding than in the paper.
MOSTLY_LOGGED = 0.8
_QUALITIES = METRICS - COSTS - {"rate", "ratio", "step"}

#: Why some numbers are unsupported, and those numbers.
Gap = tuple[str, list[Checked]]


def check(case: Case) -> Iterator[Claim | Finding]:
    if case.results.is_cut_short:  # The unread files are already listed as not checked.
        return
    gaps = [*(gap for table in case.tables if (gap := _table_gap(case, table))), *_passage_gaps(case)]
    missing = {item for _, numbers in gaps for item in numbers}
    rest = [b for b in case.numbers if b.kind == "number" and b.number.digits > 2 and b not in missing]
    logged = sum(item.agrees or item.is_wrong for item in rest)
    if logged < max(FEWEST_IN_TABLE, MOSTLY_LOGGED * len(rest)):
        return
    for reason, numbers in gaps:
        for item in (*numbers, *_resting_on(case, numbers)):
            yield replace(item.claim, verdict=Verdict.UNSUPPORTED, reason=reason)
    if gaps:
        first, *others = (Related(numbers[0].number.location, reason) for reason, numbers in gaps)
        yield Finding(NAME, Severity.WARNING, first.message, first.location, tuple(others))


def _resting_on(case: Case, numbers: Sequence[Checked]) -> Iterator[Checked]:
    """Their ± values, and their repeats in the text."""
    owners = {item.entry or item.mention for item in numbers}
    printed = {(b.number.value, b.number.step) for b in numbers if b.number.digits > 2}
    for item in filter(_is_unknown, case.numbers):
        is_a_spread = item.kind == "spread" and (item.entry or item.mention) in owners
        is_repeated = item.mention and (item.number.value, item.number.step) in printed
        if is_a_spread or is_repeated or any(cell.entry in owners for cell in item.proposal.rests_on):
            yield item


def _passage_gaps(case: Case) -> Iterator[Gap]:
    passages: dict[Passage, list[Checked]] = defaultdict(list)
    for item in case.prose:
        if item.mention and item.mention.is_own_result and item.proposal.is_absent:
            passages[item.mention.sentence.passage] += [item] * item.number.is_decimal
    for absent in passages.values():
        telling = [b for b in absent if b.number.digits > 2 and not b.number.is_approximate]
        if len({item.number.value for item in telling}) >= FEWEST_IN_PASSAGE:
            listed = ", ".join(dict.fromkeys(str(item.number) for item in telling[:3]))
            yield f"no result file holds {listed}, though values of their kind are logged", absent


def _table_gap(case: Case, table: CheckedTable) -> Gap | None:
    cells, name = list(filter(_is_a_result, table.values.values())), table.grid.table.name
    if _is_unlogged_table(table, cells):
        return f"no result file holds the values of {name}", list(filter(_is_missing, cells))
    columns = dict(_unlogged_columns(case, table, cells))
    labels = ", ".join(f'"{label}"' for label in columns)
    unlogged = [cell for column in columns.values() for cell in column]
    return (f"no result file holds the values under {labels} in {name}", unlogged) if columns else None


def _is_a_result(cell: Checked) -> bool:
    entry = cell.entry
    if entry is None or entry.is_setting or entry.is_aside or entry.number.bound:
        return False
    is_quoted = any(line.cites or line.is_given for line in (entry.row, entry.column))
    is_computed = cell.number.is_signed or entry.is_a_change
    return cell.number.is_decimal and cell.number.digits > 1 and not is_quoted and not is_computed


def _is_logged(cell: Checked) -> bool:
    return cell.agrees and cell.kind == "number" and cell.number.digits > 2


def _is_unknown(item: Checked) -> bool:
    return item.verdict is Verdict.UNCHECKED and not item.results


def _is_missing(cell: Checked) -> bool:
    return _is_unknown(cell) and (
        cell.verification.code in ("no-match", "not-named") or cell.kind == "derived"
    )


def _is_unlogged_table(table: CheckedTable, cells: Sequence[Checked]) -> bool:
    words = meaning_of(" ".join([table.grid.caption, *(entry.labels for entry in table.values)]))
    missing = sum(1 + bool(cell.entry and cell.entry.spread) for cell in filter(_is_missing, cells))
    logged = sum(cell.agrees for cell in cells)
    is_measured = bool(words & (_QUALITIES | {"ablation"})) or all(c.stated.has_a_spread for c in cells)
    return is_measured and missing >= FEWEST_IN_TABLE and logged <= BY_LUCK * len(cells)


def _unlogged_columns(
    case: Case, table: CheckedTable, cells: Sequence[Checked]
) -> Iterator[tuple[str, list[Checked]]]:
    logged = [cell.number for cell in cells if _is_logged(cell)]
    for column in table.grid.columns:
        own = [cell for cell in cells if cell.entry and cell.entry.column is column]
        is_computed = meaning_of(column.name) & (COMPUTED | COSTS)
        if len(own) < FEWEST_IN_COLUMN or is_computed or not logged or not all(map(_is_unknown, own)):
            continue
        numbers = (cell.number for cell in own)
        is_alike = all(
            any(n.step == m.step and distance(n.value, m.value) < 0.7 for m in logged) for n in numbers
        )
        if is_alike or _names_an_unlogged_measure(case, column):
            yield column.name, own


def _names_an_unlogged_measure(case: Case, column: Line) -> bool:
    measures = column.words & _QUALITIES - {"score"}
    return bool(measures) and not case.glossary.names_with(measures)

"""What was found and done, a sentence each, with how to overrule it."""

from collections.abc import Iterator, Sequence

from holdsup.core.study.structure import Grouping, Structure
from holdsup.core.study.structure.finding import Declared, why_no_variable
from holdsup.core.study.table import Table


def describe(structure: Structure, declared: Declared) -> Iterator[str]:
    by_code: dict[tuple[str, ...], list[str]] = {}
    for code in structure.missing_codes:
        by_code.setdefault(code.values, []).append(code.column)
    for values, columns in by_code.items():
        yield f"In {listed(columns)}, {listed(values, 'or')} was read as missing (--keep-codes keeps it)."
    if declared.independent:
        yield "As asked, no dependence between rows was looked for."
    if unit := structure.unit:
        remedy = "" if declared.group else _overruled("--group")
        yield f"{_alike(unit)}, so they count as one and stay on one side of the split{remedy}."
    for grouping in structure.held_fixed:
        remedy = " (overrule with --independent)" if grouping.period else _overruled("--group")
        yield f"{_alike(grouping)}, so links are tested within each {grouping.name}{remedy}."
    if series := structure.series:
        along = f"along {listed(structure.clock)}" if structure.clock else "in the file's order"
        each = f" for each {listed(series.apart_by)}" if series.apart_by else ""
        done = "tests allow for the likeness of neighbouring rows"
        if series.drifting:
            done = f"what drifts ({listed(series.drifting)}) is compared by its changes"
            done += f", in percent for {listed(series.compounding)}" if series.compounding else ""
        remedy = "" if declared.time else _overruled("--time")
        yield f"The rows are a series{each} {along}, so {done}{remedy}."
    if (space := structure.space) and space.smooth:
        remedy = "" if declared.place else _overruled("--place")
        yield (
            f"Places near in {listed(space.coordinates)} are alike in {listed(space.smooth)}, so tests allow "
            f"for that, and take a number against its surroundings{remedy}."
        )


def dealing(structure: Structure) -> str:
    """How the rows were split."""
    unit = structure.unit
    return {
        "rows": "by a hash of each row",
        "units": f"by {unit.name}"
        if unit and unit.kind == "label"
        else "by a hash of each row, copies together",
        "stretches": "in stretches of neighbouring rows",
        "time": "in time order",
        "place": "into strips of the map",
    }[structure.dealt_by]


def unusable(table: Table, structure: Structure) -> Iterator[str]:
    named = {
        name for grouping in structure.groupings if grouping.kind == "label" for name in grouping.columns
    }
    for name in structure.left_out:
        if name not in named and not table[name].origin and (reason := why_no_variable(table[name])):
            yield f"{name} was left out: {reason}."


def listed(names: Sequence[str], word: str = "and") -> str:
    *others, last = (*names[:3], f"{len(names) - 3} more") if len(names) > 4 else names
    return f"{', '.join(others)} {word} {last}" if others else last


def _alike(grouping: Grouping) -> str:
    if grouping.kind in ("label", "cycle"):
        return f"Rows with the same {grouping.name} are alike"
    return f"Some rows are {grouping.kind} of others"


def _overruled(flag: str) -> str:
    return f" (overrule with {flag} or --independent)"

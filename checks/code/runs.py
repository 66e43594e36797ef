"""Which code belongs to the runs that the paper reports."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.code.flaws import Flaw
from holdsup.audit.code.reading import Code, read_code
from holdsup.audit.paper.text import Text
from holdsup.audit.proposers.settings.runs import Bearing
from holdsup.audit.words import tokens_of
from holdsup.checks.code.findings import is_scratch


def reported_scripts(case: Case) -> set[str]:
    """The scripts that lie in a reported run's folder, or are named after it."""
    names = (module.name for module in case.folder.parsed(read_code).modules)
    return {name for name in names if case.checked.settings.runs.bearing(name) is Bearing.OWN}


def unreported_snapshots(code: Code, reported: set[str]) -> set[str]:
    """`run_5.py` where the paper reports `run_4.py`, and any exact copy of it under another name."""
    series = set(map(_unnumbered, reported))
    own = {module.text for module in code.modules if module.name in reported}
    others = {module.text for module in code.modules if _unnumbered(module.name) in series} - own
    return {module.name for module in code.modules if module.text in others}


def _unnumbered(file: str) -> tuple[str, ...]:
    return tuple(token for token in tokens_of(str(PurePosixPath(file))) if not token.isdigit())


def distinct(case: Case, code: Code, flaws: Iterable[Flaw]) -> list[Flaw]:
    """One flaw for each line of code that bears on the paper, however many scripts repeat the line."""
    flaws = [flaw for flaw in flaws if not code.is_trial(flaw.site.context)]
    reported = reported_scripts(case) if flaws else set()
    stale = unreported_snapshots(code, reported)
    by_line: dict[str, Flaw] = {}

    def remoteness(flaw: Flaw) -> tuple[bool, bool, bool]:
        return (
            flaw.site.location.file not in reported,
            not flaw.is_certain,
            is_scratch(flaw.site.location.file),
        )

    for flaw in sorted(flaws, key=remoteness):
        if flaw.site.location.file not in stale:
            by_line.setdefault(flaw.site.quote, flaw)
    return list(by_line.values())


def reported_folders(case: Case) -> set[str]:
    """The folders of the result files that the paper's tables draw on."""
    cells = (cell for table in case.tables for cell in table.values.values())
    return {result.file.rpartition("/")[0] for cell in cells for result in cell.results[:1]}


def scripts_by_row(case: Case, code: Code) -> Iterator[tuple[Text, set[str]]]:
    """Each label whose rows' values come from one run, with that run's own scripts."""
    for table in case.tables:
        runs: dict[str, set[str]] = defaultdict(set)
        for entry, cell in table.values.items():
            for label in entry.row.labels if cell.agrees and cell.results else ():
                runs[label].add(cell.results[0].file.rpartition("/")[0])
        cells = {cell.text.string: cell.text for row in table.grid.table.rows for cell in row.cells}
        for label, (run, *others) in runs.items():
            if run and not others and label in cells:
                names = (module.name for module in code.modules)
                yield cells[label], {name for name in names if run in (name[:-3], name.rpartition("/")[0])}

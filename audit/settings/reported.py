"""Which scripts and logged settings belong to the runs that the paper reports."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from holdsup.audit.checked import CheckedTable
from holdsup.audit.report import Location
from holdsup.audit.results.tables import Result
from holdsup.audit.settings.sources import Script, Setting
from holdsup.audit.vocabulary import CONTAINERS
from holdsup.audit.words import meaning_of, tokens_of


@dataclass(frozen=True, slots=True)
class RunSettings:
    #: From the reported runs' own folders and snapshots.
    own: tuple[Setting, ...]
    others: tuple[Setting, ...]
    own_optimisers: tuple[Setting, ...]
    other_optimisers: tuple[Setting, ...]
    #: Whether every reported run has settings of its own in the package.
    is_complete: bool


def run_settings(
    tables: Sequence[CheckedTable], results: Sequence[Result], scripts: Sequence[Script]
) -> RunSettings:
    runs = _reported_folders(tables)
    settings: dict[bool, list[Setting]] = defaultdict(list)
    optimisers: dict[bool, list[Setting]] = defaultdict(list)
    covered: set[PurePosixPath] = set()
    # Rows of one file repeat their settings, and the first row speaks for all.
    distinct: dict[tuple[str, str, float], Result] = {}
    for result in results:
        if not result.summary and not result.place.spread and result.is_setting:
            distinct.setdefault((result.file, result.measure, result.value), result)
    logged = [
        Script(f.file, (Setting(f.measure, f.value, Location(f.file, 1, 1, 1, 1), f.pointer),), ())
        for f in distinct.values()
    ]
    owners_of = cache(lambda file: [run for run in runs if _belongs(PurePosixPath(file), run)])
    for script in (*scripts, *logged):
        owners = owners_of(script.file)
        covered.update(owners if script.settings else ())
        settings[bool(owners)] += script.settings
        optimisers[bool(owners)] += script.optimisers
    return RunSettings(
        tuple(settings[True]),
        tuple(settings[False]),
        tuple(optimisers[True]),
        tuple(optimisers[False]),
        covered == runs,
    )


def _reported_folders(tables: Sequence[CheckedTable]) -> set[PurePosixPath]:
    """The folders that most of some row or column comes from. One stray cell does not make a run reported."""
    lines: dict[object, Counter[PurePosixPath]] = defaultdict(Counter)
    for table in tables:
        for entry, cell in table.values.items():
            for result in cell.results[:1] if cell.kind == "number" else ():
                for line in (entry.row, entry.column):
                    lines[line][PurePosixPath(result.file).parent] += 1
    folders = (
        folder
        for counts in lines.values()
        for folder, n in counts.items()
        if 2 * n > counts.total() and (n > 1 or len(lines) < 8)
    )
    return {folder for folder in folders if not meaning_of(folder.name) <= CONTAINERS}


def _belongs(file: PurePosixPath, run: PurePosixPath) -> bool:
    """It is in the run's folder, or is a snapshot named after it: `run_3.py` beside `run_3/`."""
    return file.is_relative_to(run) or tokens_of(file.stem) == tokens_of(run.name)

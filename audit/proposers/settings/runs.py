"""Which runs a paper reports, and so whose configuration and code speak for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import PurePosixPath

from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.vocabulary import CONTAINERS
from holdsup.audit.words import meaning_of, tokens_of


class Bearing(IntEnum):
    """What a file has to do with the reported runs, from most to least."""

    #: It is in a reported run's folder, or is a snapshot named after it: `run_3.py` beside `run_3/`.
    OWN = 0
    #: It belongs to no run in particular.
    SHARED = 1
    #: It is that of a run beside them, from which the paper takes no number.
    UNREPORTED = 2


@dataclass(frozen=True, eq=False)
class Runs:
    reported: frozenset[PurePosixPath]
    unreported: frozenset[PurePosixPath]
    #: The result files that the paper draws on.
    cited: frozenset[str]

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], PurePosixPath]:
        """Of namesakes, the deepest."""
        runs = sorted(self.reported | self.unreported, key=lambda run: (-len(run.parts), run))
        return {tokens_of(run.name): run for run in reversed(runs)}

    def owner(self, file: str) -> PurePosixPath | None:
        path = PurePosixPath(file)
        homes = (home for home in (path, *path.parents) if home in self.reported or home in self.unreported)
        return next(homes, None) or self._by_name.get(tokens_of(path.stem))

    def bearing(self, file: str) -> Bearing:
        owner = self.owner(file)
        if owner in self.reported or self.cited == {file}:
            return Bearing.OWN
        return Bearing.UNREPORTED if owner else Bearing.SHARED

    def named_in(self, words: frozenset[str]) -> set[PurePosixPath]:
        return {run for run in self.reported | self.unreported if meaning_of(run.name) <= words}


def find_runs(work: Workspace) -> Runs:
    """A run is reported if nearly all of a row or column comes from it. With no tables, the text decides."""
    shown = {
        claim: proposal.readings[0].result
        for claim, proposal in work.proposals.items()
        if proposal.firmness and proposal.readings and claim.kind == "number"
        if proposal.is_computed or claim.number.admits(proposal.readings[0].value)
    }
    cited = {origin.file for result in shown.values() for origin in result.origins()}
    lines: dict[object, Counter[PurePosixPath]] = defaultdict(Counter)
    for claim, result in shown.items():
        for line in (claim.entry.row, claim.entry.column) if claim.entry else ():
            lines[line][PurePosixPath(result.file).parent] += 1
    tabled = {
        folder
        for counts in lines.values()
        for folder, n in counts.items()
        if 4 * n >= 3 * counts.total() and (n > 1 or len(lines) < 8)
    }
    reported = frozenset(filter(_is_a_run, tabled or _folders(cited)))
    series = {run.parent for run in reported}
    others = _folders(work.results.files) - _folders(cited)
    return Runs(
        reported, frozenset(r for r in others if r.parent in series and _is_a_run(r)), frozenset(cited)
    )


def _folders(files: Iterable[str]) -> set[PurePosixPath]:
    return {PurePosixPath(file).parent for file in files}


def _is_a_run(folder: PurePosixPath) -> bool:
    return not meaning_of(folder.name) <= CONTAINERS

"""Columns that generated code made, as a run keeps them. Reading them back runs no code."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.errors import DamagedFileError
from holdsup.core.study.hypothesis import Hypothesis, UntestableError
from holdsup.core.study.journal import Event, Journal
from holdsup.core.study.judging import ManufacturedError, Part
from holdsup.core.study.storage import digest_of, kinds_of, restore_table, save_table
from holdsup.core.study.table import Column, Kind, Sample, Table

#: The column that says which row of the part each prepared row is.
ROW = "(row)"


@dataclass(frozen=True, eq=False)
class PreparedStore:
    journal: Journal

    def entry(self, h: Hypothesis, part: Part) -> Event | None:
        file = _file(h, part)
        return next((event for event in self.journal.of("prepared") if event["file"] == file), None)

    def keep(self, h: Hypothesis, part: Part, made: Table) -> None:
        file = _file(h, part)
        digest = save_table(made, self.journal.path.parent / file)
        self.journal.add("prepared", file=file, sha256=digest, kinds=kinds_of(made))

    def keep_failure(self, h: Hypothesis, part: Part, error: UntestableError) -> None:
        is_manufactured = isinstance(error, ManufacturedError)
        self.journal.add("prepared", file=_file(h, part), failure=str(error), is_manufactured=is_manufactured)

    def recall(self, h: Hypothesis, part: Part, sample: Sample) -> Sample:
        if not (entry := self.entry(h, part)):
            raise UntestableError("its prepared columns were not kept")
        if "failure" in entry:
            raise (ManufacturedError if entry["is_manufactured"] else UntestableError)(entry["failure"])
        path = self.journal.path.parent / _file(h, part)
        if digest_of(path) != entry["sha256"]:
            raise DamagedFileError(f"{entry['file']} is not as the run wrote it")
        return joined(sample, restore_table(path, entry["kinds"]))


def with_rows(rows: list[int], columns: tuple[Column, ...]) -> Table:
    return Table((Column(ROW, Kind.NUMBER, np.array(rows, float)), *columns))


def joined(sample: Sample, made: Table) -> Sample:
    """The rows that the code kept, with its columns beside the input's."""
    kept = sample.take(made[ROW].values.astype(int))
    others = (column for column in kept.table if column.name not in made)
    return replace(kept, table=Table((*others, *made)))


def _file(h: Hypothesis, part: Part) -> str:
    question = ascii((h.test, h.code, [(term.column, term.level, term.sources) for term in h.terms]))
    return f"prepared/{hashlib.sha256(question.encode()).hexdigest()[:16]}-{part}.csv"

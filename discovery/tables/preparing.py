"""Run a hypothesis's code in the sandbox. It only prepares columns: every statistic is computed here."""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.sandbox import Child, ChildError, Job, Sandbox
from holdsup.core.study.hypothesis import Figures, Hypothesis, UntestableError
from holdsup.core.study.judging import ALPHA, ManufacturedError, Part
from holdsup.core.study.loading import typed_column
from holdsup.core.study.methods import METHODS, freeze
from holdsup.core.study.prepared import PreparedStore, joined, with_rows
from holdsup.core.study.table import Kind, Sample, Table

SECONDS = 30
MEMORY = 2 * 2**30
SHUFFLES = 12
#: An honest preparation reaches this many significant shuffles in 1 of 450 cases.
TOO_MANY_SIGNIFICANT = 4
_WORKER = Path(__file__).with_name("worker.py")


class Preparer:
    def __init__(
        self, store: PreparedStore, find_sandbox: Callable[[], Sandbox], seconds: float = SECONDS
    ) -> None:
        self._store, self._find_sandbox, self._seconds = store, find_sandbox, seconds
        self._resources = ExitStack()
        self._child: Child | None = None

    def __call__(self, h: Hypothesis, part: Part, sample: Sample) -> Sample:
        if not self._store.entry(h, part):
            try:
                made = self._run(h, sample.table)
                self._control(h, sample, made)
                self._store.keep(h, part, made)
            except UntestableError as error:
                self._store.keep_failure(h, part, error)
            finally:
                if part == "sealed":  # Nothing that saw these rows may meet other code.
                    self.close()
        return self._store.recall(h, part, sample)

    def close(self) -> None:
        self._resources.close()
        self._child = None

    def _control(self, h: Hypothesis, sample: Sample, made: Table) -> None:
        """With y's sources shuffled against the other columns, no effect is left but what the code makes."""
        seen = _measured(h, joined(sample, made))
        if seen is None or seen.p > ALPHA:
            return
        rng, nulls = np.random.default_rng(0), []
        for _ in range(SHUFFLES):
            order = rng.permutation(len(sample))
            table = Table(tuple(c.take(order) if c.name in h.y.inputs else c for c in sample.table))
            nulls.append(_measured(h, joined(replace(sample, table=table), self._run(h, table))))
        effects = np.array([null.effect if null else 0 for null in nulls]) * np.sign(seen.effect)
        # A fitted test leans one way on its own rows, with any data.
        leans = not METHODS[h.test].is_fitted and effects.mean() > max(
            abs(seen.effect) / 4, 1.5 * effects.std()
        )
        if leans or sum(null is not None and null.p <= ALPHA for null in nulls) >= TOO_MANY_SIGNIFICANT:
            raise ManufacturedError(
                f"its code gives an effect of {np.abs(effects).mean():.2f} "
                f"even with {', '.join(h.y.inputs)} shuffled"
            )

    def _run(self, h: Hypothesis, table: Table) -> Table:
        inputs = [name for term in h.terms for name in term.inputs]
        if unknown := [name for name in inputs if name not in table]:
            raise UntestableError(f"there is no column {unknown[0]!r}; a made column must list its sources")
        given, wanted = table.select(inputs), [term.column for term in h.terms if term.sources]
        columns = {c.name: [t or None for t in c.texts()] if c.levels else c.values.tolist() for c in given}
        dates = [column.name for column in given if column.kind is Kind.DATE]
        line = self._ask(json.dumps({"code": h.code, "columns": columns, "dates": dates, "wanted": wanted}))
        return _made(line, wanted, len(table))

    def _ask(self, request: str) -> bytes:
        if self._child is None:
            folder = Path(self._resources.enter_context(tempfile.TemporaryDirectory(prefix="holdsup-")))
            script = folder / _WORKER.name
            script.write_bytes(_WORKER.read_bytes())
            threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
            job = Job((sys.executable, "-I", script.name), folder, (), threads, seconds=1e6, memory=MEMORY)
            self._child = self._resources.enter_context(self._find_sandbox().start(job))
        try:
            self._child.send(request.encode())
            return self._child.receive(self._seconds)
        except ChildError as error:
            self.close()
            raise UntestableError(f"its code failed: {error}") from error


def _made(line: bytes, wanted: list[str], size: int) -> Table:
    """The reply is untrusted: rows may only be left out, never repeated or invented."""
    try:
        reply = json.loads(line)
        if "error" in reply:
            raise UntestableError(f"its code failed: {str(reply['error'])[:500]}")
        rows = reply["rows"]
        if len(set(rows)) < len(rows) or not all(type(row) is int and 0 <= row < size for row in rows):
            raise UntestableError("its code must keep the table's index, and repeat no row")
        columns = tuple(typed_column(name, reply["columns"][name]) for name in dict.fromkeys(wanted))
        if not rows or any(len(column.values) != len(rows) for column in columns):
            raise UntestableError("its code returned no rows, or columns of unequal length")
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, HoldsupError) as error:
        raise UntestableError("its code returned something that is not a table") from error
    return with_rows(rows, columns)


def _measured(h: Hypothesis, sample: Sample) -> Figures | None:
    try:
        return freeze(h, sample).on_training(robust=True)
    except UntestableError:
        return None

"""What the user knows about each package: its group, and its reviewers' score."""

import os
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.core.tables import Value, read_table

UNGROUPED = "(none)"


class Metadata:
    """A table whose column `path`, or else whose first, names the packages. A package may have many rows."""

    def __init__(self, file: Path, paths: Sequence[str]) -> None:
        try:
            table = read_table(read_text(file))
        except DamagedFileError as error:
            raise HoldsupError(f"cannot read {file}: {error}") from error
        if table.ragged_lines:
            raise HoldsupError(f"{file}, line {table.ragged_lines[0]}: its fields do not fit the header")
        self._file, self._columns = file, [column.casefold() for column in table.columns]
        key = self._columns.index("path") if "path" in self._columns else 0
        by_ending = _by_ending(paths)
        self._rows: dict[str, list[tuple[int, tuple[Value, ...]]]] = defaultdict(list)
        for record in table.records:
            name = _text(record.values[key]).replace("\\", "/")
            named = by_ending.get(Path(name).parts) or by_ending.get(_parts(file.parent / name), [])
            if len(named) > 1:
                raise HoldsupError(
                    f'{file}, line {record.line}: "{name}" fits several packages; give more of its path'
                )
            for path in named:
                self._rows[path].append((record.line, record.values))
        if not self._rows:
            raise HoldsupError(f"no row of {file} names one of the packages; its column `path` should")

    def groups(self, column: str, paths: Sequence[str]) -> dict[str, str]:
        position = self._position(column)
        named = {path: _text(rows[0][1][position]) for path, rows in self._rows.items()}
        return {path: named.get(path) or UNGROUPED for path in paths}

    def scores(self, column: str) -> dict[str, float]:
        """The mean, where a package has a row for each reviewer."""
        position, scores = self._position(column), {}
        for path, rows in self._rows.items():
            for line, values in rows:
                if isinstance(values[position], str):
                    raise HoldsupError(
                        f'{self._file}, line {line}: the score "{values[position]}" is no number'
                    )
            if given := [score for _, values in rows if isinstance(score := values[position], float)]:
                scores[path] = statistics.fmean(given)
        return scores

    def _position(self, column: str) -> int:
        if column.casefold() not in self._columns:
            raise HoldsupError(f'{self._file} has no column "{column}"; it has {", ".join(self._columns)}')
        return self._columns.index(column.casefold())


def groups_by_folder(paths: Sequence[str], level: int | None) -> dict[str, str]:
    """The folder at this level below the one that all paths share; without a level, each one's parent."""
    parts = {path: _parts(Path(path)) for path in paths}
    if level is None:
        return {path: own[-2] if len(own) > 1 else UNGROUPED for path, own in parts.items()}
    # It is given lists of folders here; `commonpath` would raise for two Windows drives.
    depth = len(os.path.commonprefix([own[:-1] for own in parts.values()])) + level - 1  # noqa: RUF071
    return {path: own[depth] if depth < len(own) else UNGROUPED for path, own in parts.items()}


def _parts(path: Path) -> tuple[str, ...]:
    return Path(os.path.normpath(path.absolute())).parts


def _by_ending(paths: Sequence[str]) -> dict[tuple[str, ...], list[str]]:
    endings = defaultdict(list)
    for path in paths:
        parts = _parts(Path(path))
        for start in range(len(parts)):
            endings[parts[start:]].append(path)
    return dict(endings)


def _text(value: Value) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value or ""

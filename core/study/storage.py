"""The copy of a table that a run keeps: plain CSV, which reads back exactly, with nothing left to guess."""

import csv
import hashlib
import io
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from holdsup.core.errors import DamagedFileError
from holdsup.core.files import write_text
from holdsup.core.study.table import Column, Kind, Table, categories


def save_table(table: Table, path: Path) -> str:
    """Write the table, and return the file's digest."""
    write_text(path, _as_csv(table))
    return digest_of(path)


def table_digest(table: Table) -> str:
    """The digest that its file will have."""
    return hashlib.sha256(_as_csv(table).encode(errors="replace")).hexdigest()


def kinds_of(table: Table) -> dict[str, str]:
    return {column.name: column.kind.value for column in table}


def restore_table(path: Path, kinds: Mapping[str, str]) -> Table:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            csv.field_size_limit(max(csv.field_size_limit(), path.stat().st_size))
            cells = zip(*csv.reader(file), strict=True)
            return Table(tuple(_restored(name, Kind(kinds[name]), texts) for name, *texts in cells))
    except (OSError, ValueError, KeyError, csv.Error) as error:
        raise DamagedFileError(f"{path.name} cannot be read back ({error})") from error


def digest_of(path: Path) -> str:
    """Line endings do not count, since git may change them. A missing file has an empty digest."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() if path.is_file() else ""


@lru_cache(maxsize=1)
def _as_csv(table: Table) -> str:
    text = io.StringIO()
    rows = zip(*(column.texts() for column in table), strict=True)
    csv.writer(text, lineterminator="\n").writerows((table.names, *rows))
    return text.getvalue()


def _restored(name: str, kind: Kind, texts: list[str]) -> Column:
    if kind is Kind.CATEGORY:
        return categories(name, (text or None for text in texts))
    if kind is Kind.DATE:
        return Column(name, kind, (np.array(texts, "M8[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    return Column(name, kind, np.array([float(text or "nan") for text in texts]))

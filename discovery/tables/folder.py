"""Begin a run's folder, or take up the one that is there. Nothing of the user's is overwritten."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.study.journal import CLAIMS, DATA, JOURNAL, Journal
from holdsup.core.study.links import GRAPH
from holdsup.core.study.pictures import origins_of
from holdsup.core.study.settings import Settings
from holdsup.core.study.storage import digest_of, kinds_of, save_table, table_digest
from holdsup.core.study.table import Table
from holdsup.discovery.graphs.describing import DOT
from holdsup.discovery.tables.reporting import REPORTS

MODEL_JOURNAL = "model.jsonl"


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Two runs in one folder would interleave their journals. The lock ends with the process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HoldsupError(f"cannot make the folder {folder}: {error.strerror}") from error
    if os.name != "posix":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HoldsupError(f"another run is writing in {folder}") from None
        yield
    finally:
        os.close(handle)


def earlier_journal(folder: Path) -> Journal:
    if not (folder / JOURNAL).is_file():
        raise HoldsupError(f"{folder} holds no discovery run")
    return Journal.read(folder)


def settings_of(journal: Journal, asked: Settings) -> Settings:
    """The run's own settings. Those left at their default need not be given again; others must agree."""
    usual = asdict(Settings())
    kept = usual | journal.events[0]["settings"]
    for name, value in asdict(asked).items():
        if value not in (usual[name], kept[name]):
            raise HoldsupError(f"the run in {journal.path.parent} has {name} {kept[name]!r}, not {value!r}")
    return Settings(**kept)


def check_same_data(journal: Journal, table: Table) -> None:
    if table_digest(table) != journal.events[0]["data"]["sha256"]:
        raise HoldsupError(f"the run in {journal.path.parent} was made on other data")


def take_up(journal: Journal, table: Table) -> Journal:
    journal.mend()
    if not (copy := journal.path.with_name(DATA)).exists():
        save_table(table, copy)
    if digest_of(copy) != journal.events[0]["data"]["sha256"]:
        raise HoldsupError(f"{copy} was changed after the run began")
    return journal


def check_free(folder: Path) -> None:
    if (folder / JOURNAL).exists():
        raise HoldsupError(f"{folder} holds a run already; continue it with --resume, or name another folder")
    for file in (DATA, CLAIMS, MODEL_JOURNAL, *REPORTS, GRAPH, DOT, "plots", "prepared"):
        if os.path.lexists(folder / file):
            raise HoldsupError(f"a run would overwrite {folder / file}; name another folder")


def begin(folder: Path, table: Table, name: str, settings: Settings, replayed: Journal | None) -> Journal:
    check_free(folder)
    run = replayed.events[0]["run"] if replayed else secrets.token_hex(8)
    data = {
        "name": name,
        "sha256": table_digest(table),
        "kinds": kinds_of(table),
        "origins": origins_of(table),
    }
    journal = Journal.begin(folder, run=run, settings=asdict(settings), data=data)
    if replayed and (replies := replayed.path.with_name(MODEL_JOURNAL)).is_file():
        shutil.copyfile(replies, folder / MODEL_JOURNAL)
    return take_up(journal, table)

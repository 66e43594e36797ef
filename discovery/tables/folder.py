"""Begin a run's folder, or take up the one that is there. Nothing of the user's is overwritten."""

import os
import secrets
import shutil
from dataclasses import asdict
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.study.journal import CLAIMS, DATA, REPORTS, VERSION, Journal
from holdsup.core.study.links import GRAPH
from holdsup.core.study.pictures import origins_of
from holdsup.core.study.recorded import recorded_settings, recorded_table
from holdsup.core.study.settings import Settings
from holdsup.core.study.storage import digest_of, kinds_of, save_table, table_digest
from holdsup.core.study.structure import Structure
from holdsup.core.study.table import Table
from holdsup.discovery.graphs.describing import DOT

MODEL_JOURNAL = "model.jsonl"


def journal_to_replay(folder: Path) -> Journal:
    if not Journal.has_begun(folder):
        raise HoldsupError(f"{folder} holds no discovery run")
    if not (journal := Journal.read(folder)).of("finished"):
        raise HoldsupError(f"the run in {folder} did not finish; continue it with --resume")
    return journal


def settings_of(journal: Journal, asked: Settings) -> Settings:
    """The run's own settings. Those left at their default need not be given again; others must agree."""
    usual, kept = asdict(Settings()), asdict(recorded_settings(journal))
    for name, value in asdict(asked).items():
        if value not in (usual[name], kept[name]):
            raise HoldsupError(f"the run in {journal.path.parent} has {name} {kept[name]!r}, not {value!r}")
    return recorded_settings(journal)


def as_the_run_read_it(journal: Journal, table: Table) -> Table:
    """Version 1 read some cells otherwise, such as NA and <0.5, so there the numbers and dates must agree."""
    if table_digest(table) == journal.events[0]["data"]["sha256"]:
        return table
    if journal.version == 1 and journal.path.with_name(DATA).is_file():
        kept = recorded_table(journal)
        if len(kept) == len(table) and len(kept.columns) == len(table.columns):
            pairs = ((old, new) for old, new in zip(kept, table, strict=True) if not old.levels)
            if all((old.values == new.values)[old.present].all() for old, new in pairs):
                return kept
    raise HoldsupError(f"the run in {journal.path.parent} was made on other data")


def take_up(journal: Journal, table: Table) -> Journal:
    journal.mend()
    if not (copy := journal.path.with_name(DATA)).exists():
        save_table(table, copy)
    if digest_of(copy) != journal.events[0]["data"]["sha256"]:
        raise HoldsupError(f"{copy} was changed after the run began")
    return journal


def check_free(folder: Path) -> None:
    if Journal.has_begun(folder):
        raise HoldsupError(f"{folder} holds a run already; continue it with --resume, or name another folder")
    for file in (DATA, CLAIMS, MODEL_JOURNAL, *REPORTS, GRAPH, DOT, "plots", "prepared"):
        if os.path.lexists(folder / file):
            raise HoldsupError(f"a run would overwrite {folder / file}; name another folder")


def begin(
    folder: Path, table: Table, name: str, settings: Settings, structure: Structure, replayed: Journal | None
) -> Journal:
    check_free(folder)
    run = replayed.events[0]["run"] if replayed else secrets.token_hex(8)
    data = {
        "name": name,
        "sha256": table_digest(table),
        "kinds": kinds_of(table),
        "origins": origins_of(table),
    }
    version = replayed.version if replayed else VERSION
    journal = Journal.begin(
        folder, version, run=run, settings=asdict(settings), data=data, structure=asdict(structure)
    )
    if replayed and (replies := replayed.path.with_name(MODEL_JOURNAL)).is_file():
        shutil.copyfile(replies, folder / MODEL_JOURNAL)
    return take_up(journal, table)

"""MLflow's two local stores: a folder for each run, or one SQLite file."""

import re
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from holdsup.audit.folder import Folder
from holdsup.audit.results.documents import Document, as_number
from holdsup.audit.results.formats import FileFormat
from holdsup.audit.results.formats.trackers.run import TrackedRun
from holdsup.core.errors import DamagedFileError, UnreadFileError

if TYPE_CHECKING:
    import sqlite3

_FAILED = {"4": "FAILED", "5": "KILLED", "FAILED": "FAILED", "KILLED": "KILLED"}
_TABLES = {"runs", "metrics", "params", "experiments"}


@FileFormat(r"/\d+/[0-9a-f]{32}/(?:meta\.yaml|metrics/.+)")
def read_run_file(folder: Folder, path: Path, into: Document) -> None:
    """A run's meta.yaml says how it ended, and each file under metrics/ is one measure."""
    home = next(parent for parent in path.parents if re.fullmatch(r"[0-9a-f]{32}", parent.name))
    meta = _meta(folder, home)
    if meta.get("lifecycle_stage") == "deleted":
        return
    settings: dict[str, object] = {file.name: _text(folder, file) for file in folder.walk(home / "params")}
    run = TrackedRun(_text(folder, home / "tags" / "mlflow.runName") or meta.get("run_name", ""), settings)
    broken = []
    if path.parent == home:
        run.failure = _failure(meta.get("status", ""))
    else:
        name = path.relative_to(home / "metrics").as_posix()
        for number, line in enumerate(_text(folder, path).splitlines(), 1):
            if len(fields := line.split()) >= 3:
                run.log(name, as_number(fields[2]) or 0, fields[1])
            elif fields:
                broken.append(number)
    run.add_to(into, ("mlruns", home.parent.name), _experiment(_meta(folder, home.parent).get("name", "")))
    if broken:
        raise DamagedFileError(f"line {broken[0]} is not a time, a value and a step", broken[0])


def _meta(folder: Folder, home: Path) -> dict[str, str]:
    fields = re.findall(r"^(\w+): (.*)", _text(folder, home / "meta.yaml"), re.MULTILINE)
    return {key: value.strip("'\" ") for key, value in fields}


def _text(folder: Folder, path: Path) -> str:
    return folder.read(path).text.strip() if folder.has_file(path) else ""


def _failure(status: str) -> str:
    return f'its status is "{_FAILED[status]}"' if status in _FAILED else ""


def _experiment(name: str) -> str:
    return "" if name == "Default" else name


@FileFormat(r"\.db|\.sqlite3?")
def read_database(folder: Folder, path: Path, into: Document) -> None:
    import sqlite3

    # SQLite writes beside a database that it only reads, and recent values may still be in its log.
    with TemporaryDirectory(prefix="holdsup-") as scratch:
        for ending in ("", "-wal"):
            if folder.has_file(original := path.with_name(path.name + ending)):
                shutil.copyfile(original, Path(scratch, f"store{ending}"))
        try:
            with closing(sqlite3.connect(Path(scratch, "store"))) as database:
                runs = _runs(database)
        except (sqlite3.Error, ValueError) as error:
            raise UnreadFileError(f"it cannot be read as MLflow's store ({error!s:.80})") from error
    for identity, (experiment, run) in runs.items():
        run.add_to(into, ("mlflow", "mlruns"), _experiment(experiment), identity)


def _runs(database: "sqlite3.Connection") -> dict[str, tuple[str, TrackedRun]]:
    """Each run by its identifier, with the name of its experiment."""
    database.execute("pragma trusted_schema = off")
    # A view under one of these names could compute for ever.
    tables = {name for (name,) in database.execute("select name from sqlite_master where type = 'table'")}
    if not tables >= _TABLES:
        raise UnreadFileError("of SQLite databases, only MLflow's store is read")
    experiments = dict(database.execute("select experiment_id, name from experiments"))
    listed = "select run_uuid, experiment_id, name, status from runs where lifecycle_stage != 'deleted'"
    runs = {
        str(identity): (
            str(experiments.get(experiment, "")),
            TrackedRun(str(name or ""), failure=_failure(status)),
        )
        for identity, experiment, name, status in database.execute(listed)
    }
    for identity, key, value in database.execute("select run_uuid, key, value from params"):
        if identity in runs:
            runs[identity][1].settings[str(key)] = value
    logged = "select run_uuid, key, step, value from metrics where not is_nan order by step, timestamp, rowid"
    for identity, key, step, value in database.execute(logged):
        if identity in runs:
            runs[identity][1].log(str(key), as_number(step) or 0, value)
    return runs

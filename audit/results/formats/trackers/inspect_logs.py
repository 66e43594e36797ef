"""The logs of Inspect: a .eval archive, of which only the header is read, or the same as JSON."""

import sys
import zlib
from pathlib import Path
from typing import Any

from holdsup.audit.folder import LARGEST_FILE, Folder
from holdsup.audit.results.documents import Document, Row, Run
from holdsup.audit.results.formats import FileFormat, TextFormat
from holdsup.audit.results.formats.json_files import parse_json_file, read_json
from holdsup.core.errors import DamagedFileError, UnreadFileError

_HEADER, _START = "header.json", "_journal/start.json"


@FileFormat(r"\.eval", cost=0)
def read_archive(folder: Folder, path: Path, into: Document) -> None:
    # Inspect packs its logs with Zstandard.
    if sys.version_info >= (3, 14):
        import zipfile

        from compression import zstd
    else:
        from backports import zstd
        from backports.zstd import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            # An evaluation that did not finish has only its start.
            name = _HEADER if _HEADER in archive.namelist() else _START
            with archive.open(name) as member:
                header = member.read(LARGEST_FILE).decode()
    except (
        zipfile.BadZipFile,
        zstd.ZstdError,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        ValueError,
    ) as error:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise UnreadFileError("of .eval files, only Inspect's are read") from error
        raise DamagedFileError("it is cut short, or is not a log of Inspect") from error
    _add(parse_json_file(header), into)


@TextFormat(r"/\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d[^/]*\.json", may_be_prose=True)
def read_dated_json(text: str, into: Document) -> None:
    is_a_log = all(f'"{key}":' in text[:2000] for key in ("eval", "run_id", "task_id"))
    if is_a_log:
        _add(parse_json_file(text), into)
    else:
        read_json(text, into)


def _add(log: Any, into: Document) -> None:
    try:
        about, status = log["eval"], log.get("status", "started")
        scores = _scores((log.get("results") or {}).get("scores", ()))
        settings = {"model": about["model"], "task": about["task"]}
        for group in ("task_args", "model_args", "model_generate_config"):
            settings |= about.get(group, {})
        names = tuple(about[key].rpartition("/")[2] for key in ("model", "task"))
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise DamagedFileError("it is not laid out as a log of Inspect") from error
    data = next(iter(scores.values())) if len(scores) == 1 else scores
    failure = "" if status == "success" else f'its status is "{status}"'
    own_name = Path(into.file.removesuffix(".gz")).stem.lower()
    into.runs.append(Run(data, "", settings, names, (own_name,), failure))


def _scores(listed: Any) -> dict[str, Row]:
    """Each scorer's metrics. Its bare `stderr` and `std` are those of the first other one."""
    scores = {}
    for score in listed:
        metrics = {name: metric["value"] for name, metric in score["metrics"].items()}
        spreads = {"stderr", "std"} & set(metrics)
        centre = next((name for name in metrics if name not in spreads), "")
        scores[f"{score['name']} {score.get('reducer') or ''}".strip()] = {
            f"{centre}_{name}" if name in spreads else name: value for name, value in metrics.items()
        }
    return scores

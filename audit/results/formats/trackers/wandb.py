"""A run of Weights & Biases. Its .wandb file holds its name, settings, history and summary, but no tables."""

import glob
import json
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from holdsup.audit.folder import Folder
from holdsup.audit.results.documents import Document, Rows, Run
from holdsup.audit.results.formats import FileFormat, TextFormat
from holdsup.audit.results.formats.json_files import parse_json_file
from holdsup.audit.results.formats.trackers.protobuf import Message
from holdsup.audit.results.formats.trackers.run import TrackedRun
from holdsup.core.errors import DamagedFileError
from holdsup.core.files import read_text

WANDB_FOLDERS = ("wandb", "offline-run-", "run-")
RUN_FOLDER = r"(?:offline-)?run-\d{8}_\d{6}-\w+/"
_TABLE = re.compile(rf"(.*/{RUN_FOLDER})files/media/table/(.+)_(\d+)_[0-9a-f]+\.table\.json")
# Field numbers of Record, RunRecord, and the items of a history, a summary or a configuration.
_HISTORY, _SUMMARY, _CONFIG, _RUN, _EXIT = 2, 3, 5, 17, 18
_RUN_CONFIG, _DISPLAY_NAME, _EXIT_CODE = 4, 8, 1
_ITEMS, _KEY, _NESTED_KEY, _JSON = 1, 1, 2, 16
#: The file is a LevelDB log: blocks of chunks, of which a record takes one or several.
_MARK, _BLOCK, _CHUNK_HEAD = b":W&B", 32768, struct.Struct("<IHB")
_WHOLE, _LAST = 1, 4
_BROKEN = (ValueError, RecursionError, struct.error)


@FileFormat(r"\.wandb")
def read_wandb(folder: Folder, path: Path, into: Document) -> None:
    run, summary = TrackedRun(), dict[str, object]()
    try:
        for record in map(Message, _records(path.read_bytes())):
            _take(record, run)
            summary |= _items(record.inner(_SUMMARY))
    except _BROKEN as error:
        raise DamagedFileError("it is cut short or is no W&B run; its whole records were read") from error
    finally:
        for name, value in summary.items():
            logged = run.series.get(name)
            if not name.startswith("_") and not (logged and logged[-1][1] == value):
                run.log(f"summary/{name}" if logged else name, 0, value)
        run.add_to(into, WANDB_FOLDERS)


@TextFormat(rf"{RUN_FOLDER}files/wandb-summary\.json")
def read_summary(text: str, into: Document) -> None:
    summary = parse_json_file(text)
    run = TrackedRun(Path(into.file).parent.parent.name)
    for name, value in summary.items() if isinstance(summary, dict) else ():
        if not name.startswith("_"):
            run.log(name, 0, value)
    run.add_to(into, WANDB_FOLDERS)


@FileFormat(r"\.table\.json")
def read_table(folder: Folder, path: Path, into: Document) -> None:
    table: Any = parse_json_file(read_text(path))
    try:
        columns = list(map(str, table["columns"]))
        rows = Rows((str(n), dict(zip(columns, row, strict=True))) for n, row in enumerate(table["data"]))
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedFileError("it is not a table of `columns` and `data`") from error
    logged = _TABLE.fullmatch(path.as_posix())
    if not logged:  # It was downloaded, or is an artifact's.
        into.add(rows)
        return
    home, title, step = logged.groups()
    run = _start_of(folder, Path(home))
    is_a_series = len(list(path.parent.glob(f"{glob.escape(Path(title).name)}_[0-9]*"))) > 1
    names = (run.name, title, f"step {step}" * is_a_series)
    into.runs.append(Run(rows, "", run.settings, names, WANDB_FOLDERS))


def _start_of(folder: Folder, home: Path) -> TrackedRun:
    """The run's name and settings, from its first records."""
    run = TrackedRun(home.name)
    for path in filter(folder.has_file, home.glob("*.wandb")):
        # Damage is reported where that file is read whole.
        with path.open("rb") as file, suppress(*_BROKEN):
            for record in islice(_records(file.read(4 * _BLOCK)), 20):
                _take(Message(record), run)
    return run


def _take(record: Message, run: TrackedRun) -> None:
    started = record.inner(_RUN)
    run.name = started.text(_DISPLAY_NAME) or run.name
    for settings in (started.inner(_RUN_CONFIG), record.inner(_CONFIG)):
        run.settings.update(_items(settings))
    row = _items(record.inner(_HISTORY))
    step = row.get("_step")
    for name, value in row.items():
        if not name.startswith("_"):
            run.log(name, step if isinstance(step, int) else 0, value)
    if code := record.inner(_EXIT).integer(_EXIT_CODE):
        run.failure = f"it exited with status {code}"


def _items(record: Message) -> dict[str, object]:
    return {
        item.text(_KEY) or b"/".join(item.every(_NESTED_KEY)).decode(errors="replace"): json.loads(
            item.text(_JSON) or "null"
        )
        for item in map(Message, record.every(_ITEMS))
    }


def _records(data: bytes) -> Iterator[bytes]:
    if not data.startswith(_MARK):
        raise ValueError("the file lacks its mark")
    position, chunks = len(_MARK) + 3, []
    while position < len(data):
        if (room := _BLOCK - position % _BLOCK) < _CHUNK_HEAD.size or not any(data[position : position + 7]):
            position += room
            continue
        checksum, size, kind = _CHUNK_HEAD.unpack_from(data, position)
        position += _CHUNK_HEAD.size + size
        chunks.append(data[position - size : position])
        if zlib.crc32(bytes([kind]) + chunks[-1]) != checksum:
            raise ValueError("a checksum is wrong")
        if kind in (_WHOLE, _LAST):
            yield b"".join(chunks)
            chunks = []

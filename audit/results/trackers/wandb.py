"""The .wandb file of a Weights & Biases run, which holds its name, settings, history and summary."""

import json
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.results.documents import Document
from holdsup.audit.results.trackers.protobuf import Message
from holdsup.audit.results.trackers.run import WANDB_FOLDERS, TrackedRun
from holdsup.core.errors import DamagedFileError

# Field numbers of Record, RunRecord, and the items of a history, a summary or a configuration.
_HISTORY, _SUMMARY, _CONFIG, _RUN, _EXIT = 2, 3, 5, 17, 18
_RUN_CONFIG, _DISPLAY_NAME, _EXIT_CODE = 4, 8, 1
_ITEMS, _KEY, _NESTED_KEY, _JSON = 1, 1, 2, 16
#: The file is a LevelDB log: blocks of chunks, of which a record takes one or several.
_MARK, _BLOCK, _CHUNK_HEAD = b":W&B", 32768, struct.Struct("<IHB")
_WHOLE, _LAST = 1, 4


def read_wandb(folder: Folder, path: Path, into: Document) -> None:
    run, summary = TrackedRun(), dict[str, object]()
    try:
        for record in map(Message, _records(path.read_bytes())):
            _take(record, run)
            summary |= _items(record.inner(_SUMMARY))
    except (ValueError, RecursionError, struct.error) as error:
        raise DamagedFileError("it is cut short or is no W&B run; its whole records were read") from error
    finally:
        for name, value in summary.items():
            logged = run.series.get(name)
            if not name.startswith("_") and not (logged and logged[-1][1] == value):
                run.log(f"summary/{name}" if logged else name, 0, value)
        run.add_to(into, WANDB_FOLDERS)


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

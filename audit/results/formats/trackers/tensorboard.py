"""The scalars of a TensorBoard event file."""

import struct
from collections.abc import Iterator
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.results.documents import Document
from holdsup.audit.results.formats import FileFormat
from holdsup.audit.results.formats.trackers.protobuf import Message
from holdsup.audit.results.formats.trackers.run import TrackedRun
from holdsup.core.errors import DamagedFileError

# Field numbers of Event, Summary.Value and TensorProto.
_STEP, _SUMMARY = 2, 5
_VALUES, _TAG, _SIMPLE_VALUE, _TENSOR = 1, 1, 2, 8
_TYPE, _CONTENT, _FLOATS, _DOUBLES = 1, 4, 5, 6
_FLOAT_TYPES = {1: "<f", 2: "<d"}
#: A record is its length and a checksum, its data, and another checksum.
_HEAD, _FOOT = 12, 4


@FileFormat(r"\.tfevents\.[^/]*")
def read_events(folder: Folder, path: Path, into: Document) -> None:
    run = TrackedRun()
    try:
        for event in map(Message, _records(path.read_bytes())):
            for value in map(Message, event.inner(_SUMMARY).every(_VALUES)):
                run.log(value.text(_TAG), event.integer(_STEP), _scalar(value))
    except ValueError as error:
        raise DamagedFileError("it is cut short or is no event file; its whole records were read") from error
    finally:
        run.add_to(into, ("events.out",))


def _records(data: bytes) -> Iterator[bytes]:
    position = 0
    while position < len(data):
        end = position + _HEAD + int.from_bytes(data[position : position + 8], "little")
        if end + _FOOT > len(data):
            raise ValueError("a record runs past the end of the file")
        yield data[position + _HEAD : end]
        position = end + _FOOT


def _scalar(value: Message) -> float | None:
    layout, data = "<f", value.data(_SIMPLE_VALUE)
    if not data:
        tensor = value.inner(_TENSOR)
        layout = _FLOAT_TYPES.get(tensor.integer(_TYPE), "")
        data = tensor.data(_CONTENT) or tensor.data(_FLOATS) or tensor.data(_DOUBLES)
    if not layout or len(data) != struct.calcsize(layout):
        return None
    (number,) = struct.unpack(layout, data)
    # Single precision holds seven digits; the rest would be noise in a message.
    return float(f"{number:.7g}" if layout == "<f" else number)

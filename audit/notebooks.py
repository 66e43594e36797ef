"""The cells of a Jupyter notebook, with the place in the saved file of every string."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from holdsup.core.errors import DamagedFileError

_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)


class Saved(str):
    """A JSON string that knows where it stands, without its quotation marks."""

    start: int
    end: int

    def spans(self, file_text: str) -> Iterator[tuple[int, int]]:
        """Where each of its characters is spelt."""
        return (match.span() for match in _CHARACTER.finditer(file_text, self.start, self.end))


@dataclass(frozen=True, slots=True)
class NotebookCell:
    #: "markdown", "code" or "raw".
    kind: Saved
    source: tuple[Saved, ...]
    #: When it was run: the 3 of "In [3]".
    count: int | None
    outputs: tuple[dict[str, Any], ...]

    def printed(self) -> Iterator[Saved]:
        """The plain text of its outputs."""
        for output in self.outputs:
            data = output.get("data")
            yield from strings_of(data.get("text/plain") if isinstance(data, dict) else output.get("text"))


def read_cells(text: str) -> list[NotebookCell]:
    try:
        cells = _decoder().decode(text)["cells"]
        return [_cell(cell) for cell in cells]
    except json.JSONDecodeError as error:
        raise DamagedFileError(f"it is not valid JSON ({error.msg})", error.lineno, error.colno) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise DamagedFileError("it is not laid out as a notebook of format 4") from error


def strings_of(value: object) -> tuple[Saved, ...]:
    """A notebook saves a text as one string or as a list of its lines."""
    return tuple(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Saved))


def _cell(cell: dict[str, Any]) -> NotebookCell:
    (kind,), count = strings_of(cell["cell_type"]), cell.get("execution_count")
    outputs = tuple(output for output in cell.get("outputs") or () if isinstance(output, dict))
    return NotebookCell(kind, strings_of(cell.get("source")), count if type(count) is int else None, outputs)


def _decoder() -> json.JSONDecoder:
    decoder: Any = json.JSONDecoder(strict=False)
    scan_string = decoder.parse_string

    def parse_string(text: str, start: int, strict: bool) -> tuple[Saved, int]:
        value, end = scan_string(text, start, strict)
        saved = Saved(value)
        saved.start, saved.end = start, end - 1
        return saved, end

    # Only the scanner written in Python calls back for strings.
    decoder.parse_string = parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder  # type: ignore[no-any-return]

"""JSON and JSON Lines, also as people edit them."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile

from holdsup.audit.results.documents import Document, Rows, refuse_lines
from holdsup.audit.results.formats import TextFormat
from holdsup.core.errors import DamagedFileError

_HAND_EDITS = re.compile(
    r'(?P<string>"(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[}\]])', re.DOTALL
)


@TextFormat(r"\.json", may_be_prose=True)
def read_json(text: str, into: Document) -> None:
    try:
        data = parse_json_file(text)
    except DamagedFileError as error:
        if "Extra data" not in str(error) or error.column > 1:
            raise
        _read_json_values(text, into)
    else:
        into.add(data)


def parse_json_file(text: str) -> object:
    try:
        return _parse_json(text)
    except json.JSONDecodeError as error:
        raise DamagedFileError(f"it is not valid JSON ({error.msg})", error.lineno, error.colno) from error
    except (RecursionError, ValueError) as error:
        raise DamagedFileError("it nests too deep or holds too long a number") from error


@TextFormat(r"\.jsonl|\.ndjson", may_be_prose=True)
def read_json_lines(text: str, into: Document) -> None:
    is_one_array = text.lstrip().startswith("[")
    (read_json if is_one_array else _read_json_values)(text, into)


def _read_json_values(text: str, into: Document) -> None:
    rows, broken = Rows(), []
    for number, value in _top_level_values(text):
        try:
            data = _parse_json(value)
        except (ValueError, RecursionError):
            broken.append(number)
        else:
            rows[str(number)] = data if isinstance(data, dict) else {"value": data}
    if rows:
        into.add(rows)
    refuse_lines(broken, "is not valid JSON")


def _top_level_values(text: str) -> Iterator[tuple[int, str]]:
    """Each value with its first line. A value is one line, or an indented block that a lone brace opens."""
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if line.rstrip() == "{":
            inside = takewhile(lambda inner: inner.rstrip() != "}", (inner for _, inner in lines))
            yield number, "\n".join(["{", *inside, "}"])
        elif line.strip() and not line.lstrip().startswith(("//", "#")):
            yield number, line


def _parse_json(text: str) -> object:
    """JSON, with the comments and trailing commas that editing by hand leaves."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError:
        tidied = _HAND_EDITS.sub(lambda match: match["string"] or re.sub(".", " ", match[0]), text)
        return json.loads(tidied, strict=False)

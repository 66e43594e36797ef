"""Parse one result file."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import PurePath
from typing import Any

from holdsup.audit.results.documents import Document, Rows
from holdsup.audit.results.logs import read_log
from holdsup.audit.results.notebook_outputs import read_notebook_outputs
from holdsup.audit.results.totals import take_totals
from holdsup.core.errors import DamagedFileError
from holdsup.core.tables import read_table

Reader = Callable[[str, Document], None]

#: What a YAML file's aliases and merges may stand for.
MOST_VALUES = 150_000
PICKLED = "it is a pickle, which could run code when loaded; save the results as JSON"
_HAND_EDITS = re.compile(
    r'(?P<string>"(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[}\]])', re.DOTALL
)
_LOG_NAMES = re.compile(r"log|out|result|metric|score|eval|train|test|bench|stat|summary|run", re.IGNORECASE)
_NOT_LOGS = re.compile(
    r"note|readme|requirements|licen[cs]e|review|prompt|idea|plan|vocab|merges", re.IGNORECASE
)


def reader_for(name: str) -> Reader | None:
    path = PurePath(name)
    suffix = path.suffix.lower()
    if suffix == ".txt" or path.name in ("stdout", "stderr"):
        return read_text_file if _LOG_NAMES.search(name) and not _NOT_LOGS.search(path.name) else None
    return _READERS.get(suffix)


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
    _complain(broken, "is not valid JSON")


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


def read_delimited(text: str, into: Document, sheet: str = "") -> None:
    table = read_table(text)
    columns = [
        name if name not in table.columns[:n] else f"{name} {n + 1}" for n, name in enumerate(table.columns)
    ]
    rows = Rows(
        (str(record.line), dict(zip(columns, record.values, strict=True))) for record in table.records
    )
    if totals := take_totals(rows):
        into.add(totals, f"{sheet} totals".strip())
    into.add(rows, sheet)
    _complain(list(table.ragged_lines), f"does not have the header's {len(columns)} fields")


def read_text_file(text: str, into: Document) -> None:
    """A .txt file is a log, unless it is a table of tab-separated values."""
    lines = [line for line in text.split("\n", 20)[:20] if line.strip()]
    is_table = len(lines) > 1 and "\t" in lines[0] and len({line.count("\t") for line in lines}) == 1
    (read_delimited if is_table and ":" not in lines[0] else read_log)(text, into)


def read_yaml(text: str, into: Document) -> None:
    import yaml

    class Loader(yaml.SafeLoader):
        """Reads the tags that `yaml.dump` writes for Python objects as plain data."""

        def flatten_mapping(self, node: yaml.MappingNode) -> None:
            super().flatten_mapping(node)
            if len(node.value) > MOST_VALUES:  # Merges of merges grow exponentially.
                raise DamagedFileError(f"it holds more than {MOST_VALUES:,} values")

    def untagged(loader: Loader, _: str, node: yaml.Node) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return loader.construct_sequence(node, deep=True)
        return loader.construct_mapping(node, deep=True) if isinstance(node, yaml.MappingNode) else node.value

    Loader.add_multi_constructor("", untagged)
    try:
        documents = list(yaml.load_all(text.replace("\u00a0", " "), Loader))
        if "*" in text and _expanded_size(documents, {}) > MOST_VALUES + len(text):
            raise DamagedFileError(f"its aliases stand for more than {MOST_VALUES:,} values")
    except yaml.MarkedYAMLError as error:
        line, column = (error.problem_mark.line, error.problem_mark.column) if error.problem_mark else (0, 0)
        raise DamagedFileError(f"it is not valid YAML ({error.problem})", line + 1, column + 1) from error
    except (yaml.YAMLError, RecursionError, ValueError, AttributeError, LookupError, TypeError) as error:
        # A value that does not fit its tag, as in `!!bool 3`, fails inside PyYAML in any of these ways.
        raise DamagedFileError("it is not valid YAML") from error
    into.add(documents[0] if len(documents) == 1 else documents)


def _expanded_size(data: object, known: dict[int, int]) -> int:
    """How many values there are with every alias spelt out, counted without spelling them out."""
    if not isinstance(data, dict | list):
        return 1
    if id(data) not in known:
        known[id(data)] = 1  # It may hold itself.
        inner = data.values() if isinstance(data, dict) else data
        known[id(data)] += sum(_expanded_size(item, known) for item in inner)
    return known[id(data)]


def _complain(lines: list[int], fault: str) -> None:
    if lines:
        others = f", like {len(lines) - 1} more" if len(lines) > 1 else ""
        raise DamagedFileError(f"line {lines[0]} {fault}{others}", lines[0])


_READERS: dict[str, Reader] = {
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".yaml": read_yaml,
    ".yml": read_yaml,
    ".log": read_log,
    ".out": read_log,
    ".ipynb": read_notebook_outputs,
}

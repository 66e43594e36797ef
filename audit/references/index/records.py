"""Read the files that an index is built from: JSON Lines, BibTeX and DBLP's XML dump."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from html.entities import entitydefs
from pathlib import Path
from typing import IO, cast
from xml.etree import ElementTree

from holdsup.audit.folder import Source
from holdsup.audit.references.fields import work_from_fields
from holdsup.audit.references.model import Work
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text

_DBLP_KINDS = frozenset({"article", "inproceedings", "incollection", "book", "phdthesis", "mastersthesis"})


def read_records(path: Path) -> Iterator[Work]:
    readers = {
        ".jsonl": _json_lines,
        ".ndjson": _json_lines,
        ".json": _json_lines,
        ".bib": _bibtex,
        ".xml": _dblp,
    }
    reader = readers.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if reader is None:
        raise HoldsupError(
            f"cannot index {path}: records must be .jsonl, .bib or DBLP's .xml, plain or gzipped"
        )
    try:
        yield from (work for work in reader(path) if work.title)
    except (DamagedFileError, OSError, EOFError, UnicodeError, zlib.error, ElementTree.ParseError) as error:
        raise HoldsupError(f"cannot index {path}: {getattr(error, 'strerror', None) or error}") from error


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _open(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if _is_gzipped(path) else path.open("rb")


def _json_lines(path: Path) -> Iterator[Work]:
    with io.TextIOWrapper(_open(path), encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                fields = {name.lower(): _as_field(value) for name, value in json.loads(line).items()}
            except (ValueError, AttributeError) as error:
                raise DamagedFileError(f"line {number} is not a JSON object") from error
            yield work_from_fields(fields, path.name, fields.get("key") or str(number))


def _as_field(value: object) -> str:
    if isinstance(value, list):
        return " and ".join(map(str, value))
    return "true" if value is True else str(value or "")


def _bibtex(path: Path) -> Iterator[Work]:
    from holdsup.audit.references.reading.bibtex import read_bibtex

    text = gzip.decompress(path.read_bytes()).decode("utf-8-sig") if _is_gzipped(path) else read_text(path)
    for entry in read_bibtex(Source(path.name, text)):
        if entry.damage:
            raise DamagedFileError(f"the entry on line {entry.location.line} is damaged: {entry.damage}")
        yield work_from_fields(entry.fields, path.name, entry.key)


def _dblp(path: Path) -> Iterator[Work]:
    parser = ElementTree.XMLParser()
    parser.entity.update(
        entitydefs
    )  # The dump spells accents as HTML does, and defines them in another file.
    with _open(path) as stream:
        events = ElementTree.iterparse(stream, ("start", "end"), parser)
        _, root = next(events)
        for event, element in events:
            if event == "end" and "key" in element.attrib:
                if element.tag in _DBLP_KINDS:
                    yield work_from_fields(_dblp_fields(element), path.name, element.attrib["key"])
                root.clear()  # The dump is gigabytes long.


def _dblp_fields(record: ElementTree.Element) -> dict[str, str]:
    def texts(tag: str) -> list[str]:
        return ["".join(child.itertext()) for child in record.findall(tag)]

    return {
        **{tag: "".join(texts(tag)[:1]) for tag in ("year", "booktitle", "journal", "volume")},
        "title": "".join(texts("title")).removesuffix("."),
        "author": " and ".join(texts("author")),
        "url": " ".join(texts("ee")),
        "retracted": "true" if record.get("publtype") == "withdrawn" else "",
    }


def coverage_file(records: Path) -> Path:
    name = records.stem if _is_gzipped(records) else records.name
    return records.with_name(f"{Path(name).stem}.coverage.csv")


def read_coverage(records: Path) -> Iterator[tuple[str, int]]:
    """The venues and years that the records are declared to hold whole."""
    path = coverage_file(records)
    if not path.is_file():
        return
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(read_text(path).splitlines())]
    except (DamagedFileError, csv.Error) as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error
    for number, row in enumerate(rows, 1):
        if len(row) > 1 and row[0] and row[1].isdecimal():
            yield row[0], int(row[1])
        elif any(row) and [cell.lower() for cell in row[:2]] != ["venue", "year"]:
            raise HoldsupError(f"cannot read {path}: line {number} is not a venue, a comma and a year")

"""The index on disk: an SQLite file of records, each filed under a few handles.

A handle is a hash of something that survives a miscitation: an identifier, the title, one end of the
title, or the first authors. The handles are part of the stored format.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from holdsup.audit.options import Progress
from holdsup.audit.references.index.records import coverage_file, read_coverage, read_records
from holdsup.audit.references.model import Work
from holdsup.audit.references.names import name_parts
from holdsup.audit.references.spelling import are_alike, main_title, title_key
from holdsup.audit.references.venues import read_venue, same_venue
from holdsup.core.errors import HoldsupError
from holdsup.core.storage import cache_folder

VERSION = 1
APPLICATION_ID = int.from_bytes(b"hold")
TITLE_END = 24
MOST_PER_HANDLE = 60
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE records (id INTEGER PRIMARY KEY, title TEXT, authors TEXT, has_more_authors INTEGER,
    year INTEGER, venue TEXT, doi TEXT, arxiv TEXT, abstract TEXT, is_retracted INTEGER,
    source TEXT, source_id TEXT);
CREATE TABLE handles (handle INTEGER, record INTEGER, PRIMARY KEY (handle, record)) WITHOUT ROWID;
CREATE TABLE coverage (venue TEXT, year INTEGER);
CREATE TEMP TABLE unsorted (handle INTEGER, record INTEGER);
"""
_FILED_UNDER = "SELECT records.* FROM handles JOIN records ON id = record WHERE handle = ? LIMIT ?"


class Index:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
        try:
            if self._rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
                raise HoldsupError(f"{path} is not an index; make one with `holdsup index build`")
            if self._rows("PRAGMA user_version")[0][0] > VERSION:
                raise HoldsupError(f"{path} was built by a later release of holdsup")
            self._coverage = self._rows("SELECT venue, year FROM coverage")
        except HoldsupError:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def exact(self, cited: Work) -> list[Work]:
        """The records with this title or one of these identifiers."""
        return [_work(row) for row in self._filed_under(_exact_handles(cited))]

    def near(self, cited: Work) -> list[Work]:
        """The records that this could be a garbled citation of."""
        rows = self._filed_under(_near_handles(cited))
        return [_work(row) for row in rows if are_alike(cited.title, row[1])]

    def holds_whole(self, cited: Work) -> bool:
        venue = read_venue(cited.venue)
        declared = (read_venue(name) for name, year in self._coverage if year == cited.year)
        return venue.is_published and any(
            other.is_published and venue.is_side_track == other.is_side_track and same_venue(venue, other)
            for other in declared
        )

    def _filed_under(self, handles: list[int]) -> list[Any]:
        rows = (row for handle in handles for row in self._rows(_FILED_UNDER, handle, MOST_PER_HANDLE))
        return list(dict.fromkeys(rows))

    def _rows(self, query: str, *parameters: int) -> list[Any]:
        try:
            return self._database.execute(query, parameters).fetchall()
        except sqlite3.Error as error:
            raise HoldsupError(f"cannot read the index {self._path}: {error}") from error


def _hashed(*handles: str) -> list[int]:
    digests = (hashlib.blake2b(handle.encode(errors="replace"), digest_size=6).digest() for handle in handles)
    return [int.from_bytes(digest, signed=True) for digest in digests]


def _exact_handles(work: Work) -> list[int]:
    return _hashed(*work.identifiers, f"title:{title_key(work.title)}")


def _near_handles(work: Work) -> list[int]:
    key = title_key(work.title)
    families = ["".join(name_parts(name)[-1:]) for name in work.authors[:3]]
    return _hashed(
        f"main:{title_key(main_title(work.title))}",
        f"start:{key[:TITLE_END]}",
        f"end:{key[-TITLE_END:]}",
        *([f"authors:{' '.join(families)}"] if families else []),
    )


def build_index(sources: Sequence[Path], target: Path, progress: Progress) -> int:
    """Write the index in one step, and return how many records it holds."""
    if target.exists() and not _is_index(target):
        raise HoldsupError(f"{target} exists and is not an index, so it was not replaced")
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as database:
                count = _fill(database, sources, progress)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, UnicodeError, sqlite3.Error) as error:
        raise HoldsupError(f"cannot write {target}: {getattr(error, 'strerror', None) or error}") from error
    return count


def _fill(database: sqlite3.Connection, sources: Sequence[Path], progress: Progress) -> int:
    database.executescript(_SCHEMA)
    count = 0
    for source in sources:
        database.executemany("INSERT INTO coverage VALUES (?, ?)", list(read_coverage(source)))
        before, works = count, enumerate(read_records(source), count + 1)
        while batch := list(islice(works, 20_000)):
            database.executemany(
                f"INSERT INTO records VALUES (?{', ?' * 11})", (_row(*item) for item in batch)
            )
            database.executemany("INSERT INTO unsorted VALUES (?, ?)", _filings(batch))
            count += len(batch)
            progress(f"indexing {source.name}: {count - before:,} read")
        if count == before:
            raise HoldsupError(f"cannot index {source}: it holds no record with a title")
    database.execute("INSERT OR IGNORE INTO handles SELECT * FROM unsorted ORDER BY handle, record")
    database.commit()
    return count


def _row(number: int, work: Work) -> tuple[object, ...]:
    described = (work.title, json.dumps(work.authors), work.has_more_authors, work.year, work.venue)
    return (
        number,
        *described,
        work.doi,
        work.arxiv,
        work.abstract,
        work.is_retracted,
        work.source,
        work.source_id,
    )


def _work(row: Sequence[Any]) -> Work:
    _, title, authors, has_more, year, venue, doi, arxiv, abstract, is_retracted, *source = row
    people = tuple(json.loads(authors))
    return Work(title, people, bool(has_more), year, venue, doi, arxiv, abstract, bool(is_retracted), *source)


def _filings(batch: list[tuple[int, Work]]) -> Iterator[tuple[int, int]]:
    return (
        (handle, number) for number, work in batch for handle in _exact_handles(work) + _near_handles(work)
    )


def _is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise HoldsupError(f"cannot read {path}: {error.strerror}") from error


def _is_index(path: Path) -> bool:
    """A tracker's database is SQLite too, but has another application id in its header."""
    if not _is_database(path):
        return False
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)


def open_index(path: Path, progress: Progress) -> Index:
    """Open an index. Raw records are indexed into the user's cache, and again only when they change."""
    if not path.is_file():
        raise HoldsupError(f"no such index: {path}")
    if _is_database(path):
        return Index(path)
    files = [file.stat() for file in (path, coverage_file(path)) if file.is_file()]
    place, state = _hashed(str(path.resolve()), str([VERSION, *((s.st_size, s.st_mtime_ns) for s in files)]))
    built = cache_folder() / "indexes" / f"{abs(place):x}-{abs(state):x}.sqlite"
    if not built.is_file():
        for stale in built.parent.glob(f"{abs(place):x}-*.sqlite"):
            stale.unlink(missing_ok=True)
        build_index([path], built, progress)
    return Index(built)

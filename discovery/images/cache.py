"""What was computed or bought for a picture, kept by its content."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass

import numpy as np

from holdsup.core.storage import cache_folder
from holdsup.core.study.table import Array

FILE = "images-v1.sqlite"


@dataclass(frozen=True, slots=True)
class Cache:
    """One that cannot be read or written is only empty."""

    #: Names all that the numbers depend on, apart from the picture.
    recipe: str

    def recall(self, digests: Iterable[str]) -> dict[str, Array]:
        found = {}
        with suppress(sqlite3.Error, OSError, ValueError), closing(_connect()) as database:
            for digest in digests:
                query = "SELECT numbers FROM vectors WHERE recipe = ? AND digest = ?"
                if row := database.execute(query, (self.recipe, digest)).fetchone():
                    found[digest] = np.frombuffer(row[0], "<f4")
        return found

    def keep(self, vectors: Mapping[str, Array]) -> None:
        rows = [(self.recipe, digest, vector.astype("<f4").tobytes()) for digest, vector in vectors.items()]
        with suppress(sqlite3.Error, OSError), closing(_connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def _connect() -> sqlite3.Connection:
    cache_folder().mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(cache_folder() / FILE)
    database.execute("CREATE TABLE IF NOT EXISTS vectors (recipe, digest, numbers, UNIQUE (recipe, digest))")
    return database

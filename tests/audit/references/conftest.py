"""All the titles, authors and identifiers in these tests are invented."""

import json

import pytest

from holdsup import check_citations

LEDGERS = {
    "title": "Detecting Irregularities in Tidal Ledgers with Sparse Probes",
    "author": "Ada Quill and Jiří Drábek and Mei-Lin van der Oost",
    "year": "2021",
    "booktitle": "Proceedings of the 38th International Conference on Machine Learning, {ICML} 2021, Virtual",
}


@pytest.fixture
def ledgers():
    return dict(LEDGERS)


@pytest.fixture
def bibtex():
    def write(key="quill", kind="inproceedings", **changes):
        fields = LEDGERS | {"booktitle": "ICML"} | changes
        lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value is not None]
        return f"@{kind}{{{key},\n{''.join(lines)}}}\n"

    return write


@pytest.fixture
def cite(package):
    """Check the first of the files offline, against the given records if there are any."""

    def check(files, records=(), coverage="", **options):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        folder = package({**files, "records.jsonl": lines, "records.coverage.csv": f"venue,year\n{coverage}"})
        index = folder / "records.jsonl" if records else None
        return check_citations(folder / next(iter(files)), online=False, index=index, **options)

    return check

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from holdsup import HoldsupError, check_citations
from holdsup.audit.references.index.store import build_index

STORED = Path(__file__).parent / "stored"
DBLP = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp><www key="homepages/1"><author>Ada Quill</author><title>Home Page</title></www>
<inproceedings key="conf/icml/Quill21"><author>Ada Quill 0002</author><author>Jiri Dr&aacute;bek</author>
<author>Mei-Lin van der Oost</author>
<title>Detecting Irregularities in <i>Tidal</i> Ledgers with Sparse Probes.</title>
<year>2021</year><booktitle>ICML</booktitle><ee>https://doi.org/10.1145/12.34</ee></inproceedings></dblp>
"""


@pytest.mark.parametrize("packing", ["", ".gz"])
@pytest.mark.parametrize("kind", ["jsonl", "bib", "xml"])
def test_each_kind_of_records(tmp_path, bibtex, ledgers, kind, packing):
    entry = bibtex(doi="10.1145/12.34")
    content = {"jsonl": json.dumps(ledgers | {"doi": "10.1145/12.34"}), "bib": entry, "xml": DBLP}[
        kind
    ].encode()
    records = tmp_path / f"records.{kind}{packing}"
    records.write_bytes(gzip.compress(content) if packing else content)
    (tmp_path / "records.coverage.csv").write_text("venue,year\nICML,2021\n")
    (tmp_path / "r.bib").write_text(entry + bibtex("gulls", title="Counting Gulls"), encoding="utf-8")
    assert build_index([records], tmp_path / "index", print) == 1
    report = check_citations(tmp_path / "r.bib", online=False, index=tmp_path / "index")
    assert [claim.verdict for claim in report.claims] == ["supported", "unsupported"]


def test_raw_records_are_indexed_once_and_again_when_they_change(package, bibtex, ledgers):
    folder = package({"r.bib": bibtex(), "records.jsonl": ledgers})
    built = []

    def verdict():
        report = check_citations(
            folder / "r.bib", online=False, index=folder / "records.jsonl", progress=built.append
        )
        return report.claims[0].verdict

    assert (verdict(), verdict(), len(built)) == ("supported", "supported", 1)
    package({"records.jsonl": ledgers | {"year": 1999}})
    assert (verdict(), len(built)) == ("contradicted", 2)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.jsonl": '{"title": "A"}\n[1]'}, "line 2 is not a JSON object"),
        ({"a.jsonl": '{"name": "A"}'}, "no record with a title"),
        ({"a.jsonl.gz": "plain"}, "Not a gzipped file"),
        ({"a.xml": "<dblp><article"}, "line 1"),
        ({"a.csv": "title"}, "records must be"),
        ({"a.jsonl": '{"title": "A"}', "a.coverage.csv": "ICML,soon"}, "line 1 is not a venue"),
        ({"a.jsonl": '{"title": "A"}', "index": "my notes"}, "was not replaced"),
    ],
)
def test_bad_records_name_the_cause_and_leave_nothing(package, files, cause):
    folder = package(files)
    with pytest.raises(HoldsupError, match=cause):
        build_index([folder / next(iter(files))], folder / "index", print)
    assert {path.name for path in folder.iterdir()} == set(files)


def test_an_index_of_version_1_still_opens():
    report = check_citations(
        STORED / "references.bib", online=False, index=STORED / "index_v1.sqlite", ignore_lock=True
    )
    assert [(claim.text, claim.verdict) for claim in report.claims] == [
        ("exact", "supported"),
        ("near", "contradicted"),
        ("absent", "unsupported"),
        ("borrowed-doi", "contradicted"),
    ]


def test_an_index_of_a_later_version_is_refused(tmp_path):
    index = tmp_path / "index"
    index.write_bytes((STORED / "index_v1.sqlite").read_bytes())
    with closing(sqlite3.connect(index)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(HoldsupError, match="later release"):
        check_citations(STORED / "references.bib", online=False, index=index)

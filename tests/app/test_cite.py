import json
import socket
import subprocess
import sys
from importlib.resources import files

import jsonschema
import pytest

from holdsup.cli import main

RECORD = {"title": "Tidal Ledgers", "author": "Ada Quill", "year": 2021, "booktitle": "ICML"}
ENTRY = (
    "@inproceedings{quill, title = {Tidal Ledgers}, author = {Quill, A.}, booktitle = {ICML}, year = 2021}"
)
PAPER = r"As shown \cite{quill}.\bibliography{r}"


@pytest.fixture(autouse=True)
def folder(package, monkeypatch):
    monkeypatch.chdir(package({"paper.tex": PAPER, "r.bib": ENTRY, "records.jsonl": RECORD, "empty.bib": ""}))
    monkeypatch.setattr(socket, "socket", None)


def test_build_an_index_lock_a_bibliography_and_audit(capsys):
    assert main(["index", "build", "records.jsonl"]) == 0
    assert main(["cite", "paper.tex", "--offline", "--index", "index.sqlite", "--lock"]) == 0
    output = capsys.readouterr()
    assert "1 claim: 1 supported" in output.out and "wrote holdsup.lock (1 of 1" in output.err
    assert main(["audit", "."]) == 0
    assert "rest on holdsup.lock" in capsys.readouterr().out


@pytest.mark.parametrize("command", [["cite", "r.bib"], ["audit", "."]])
@pytest.mark.parametrize(
    ("year", "status", "verdict"), [("2021", 0, "supported"), ("2016", 1, "contradicted")]
)
def test_the_json_report(package, capsys, command, year, status, verdict):
    package({"r.bib": ENTRY.replace("2021", year)})
    assert main([*command, "--offline", "--index", "records.jsonl", "--format", "json"]) == status
    report = json.loads(capsys.readouterr().out)
    jsonschema.validate(report, json.loads((files("holdsup.reports") / "report.schema.json").read_text()))
    assert [(c["kind"], c["text"], c["verdict"]) for c in report["claims"]] == [
        ("reference", "quill", verdict)
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cite", "absent.bib"], "no such file"),
        (["cite", "."], "is a folder"),
        (["cite", "empty.bib"], "no references"),
        (["cite", "records.jsonl"], "references are read from"),
        (["cite", "r.bib", "--index", "absent"], "no such index"),
        (["audit", ".", "--index", "paper.tex"], "cannot index"),
        (["audit", ".", "--online"], "not allowed with"),
    ],
)
def test_what_cannot_run_exits_2_with_one_line(capsys, arguments, cause):
    assert main([*arguments, "--offline"]) == 2
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1


def test_an_offline_audit_loads_no_client_and_no_index():
    script = "import sys, holdsup; holdsup.audit_package('.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"httpx", "rapidfuzz", "sqlite3", "bibtexparser"} & set(loaded.split()) == {"bibtexparser"}

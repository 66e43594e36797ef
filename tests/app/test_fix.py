import json
import subprocess

import pytest

from holdsup.audit.claims.respelling import respelt
from holdsup.cli import main

RESULTS = {
    "r.json": {"forest": {"accuracy": 0.9123, "f1": 0.8841}, "ridge": {"accuracy": 0.8312, "f1": 0.7915}}
}
SOUND = """# Café

| Method | Accuracy | F1 |
|---|---|---|
| Forest | 91.2 | 88.4 |
| Ridge | 83.1 | 79.2 |

The forest has an accuracy of 91.2%.

F1 rises from 79.2 to 88.4, a gain of 11.7%.
"""
FAULTY = SOUND.replace("91.2", "95.2").replace("11.7", "13.9")


def test_a_diff_is_shown_that_applies_and_nothing_is_written(package, capsys):
    root = package({"paper.md": FAULTY, **RESULTS})
    assert main(["fix", str(root)]) == 0
    assert (root / "paper.md").read_text() == FAULTY
    subprocess.run(["git", "apply"], input=capsys.readouterr().out.encode(), cwd=root, check=True)
    assert (root / "paper.md").read_text() == SOUND


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("cp1252", "\n"), ("utf-16", "\r\n")]
)
def test_applying_keeps_the_encoding_and_the_line_endings(package, encoding, ending):
    root = package({"paper.md": FAULTY.replace("\n", ending).encode(encoding), **RESULTS})
    assert main(["fix", str(root), "--apply"]) == 0
    assert (root / "paper.md").read_bytes() == SOUND.replace("\n", ending).encode(encoding)
    assert main(["audit", str(root)]) == 0


def test_a_misplaced_number_is_left_to_a_person(package, capsys):
    root = package({"paper.md": SOUND.replace("| 83.1 |", "| 91.2 |"), **RESULTS})
    main(["fix", str(root)])
    assert capsys.readouterr() == ("", "0 corrections. Left to a person: 1 finding.\n")


def test_a_field_of_a_reference(package, tmp_path):
    record = {"title": "Detecting irregularities in tidal ledgers", "year": 2019, "booktitle": "ICML"}
    (tmp_path / "index.jsonl").write_text(json.dumps(record | {"author": "Ada Quill and Bo Drabek"}))
    entry = "@inproceedings{q, title={%s}, author={%s}, year=2019, booktitle={ICML}}"
    paper = r"\begin{document}See \cite{q}.\bibliography{refs}\end{document}"
    root = package({"paper.tex": paper, "refs.bib": entry % (record["title"], "Cy Marsh and Di Fenn")})
    main(["fix", str(root), "--apply", "--index", str(tmp_path / "index.jsonl")])
    assert (root / "refs.bib").read_text() == entry % (record["title"], "Ada Quill and Bo Drabek")


@pytest.mark.parametrize(
    ("written", "value", "spelt"),
    [
        (".45", 0.412, ".41"),
        ("1,250", 1337.2, "1,337"),
        ("+0.5", -0.31, "-0.3"),
        ("−2.0", 1, None),
        (r"\best", 1, None),
    ],
)
def test_a_value_is_spelt_like_the_one_it_replaces(written, value, spelt):
    assert respelt(written, value) == spelt


def test_two_faults_in_one_row_are_left_to_a_person(package, capsys):
    paper = SOUND.replace("| Ridge | 83.1 | 79.2 |", "| Ridge | 85.3 | 76.0 |").split("The forest")[0]
    main(["fix", str(package({"paper.md": paper, **RESULTS}))])
    assert capsys.readouterr().out == ""

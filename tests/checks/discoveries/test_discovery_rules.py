import json
import shutil
from pathlib import Path

import pytest

from holdsup import audit_package


@pytest.fixture
def run(tmp_path):
    """A run as version 1 of the journal and of claims.json stored it."""
    return shutil.copytree(Path(__file__).with_name("version_1"), tmp_path / "run")


def errors(run):
    return [finding.rule for finding in audit_package(run).findings if finding.severity == "error"]


def edit(path, change):
    path.write_text(change(path.read_text()))


def test_a_version_1_run_is_derived_again(run):
    report = audit_package(run)
    assert (report.findings, report.examined) == ((), ("results",))
    assert [(claim.text, claim.verdict) for claim in report.claims] == [("crop rises with rain", "supported")]


@pytest.mark.parametrize(
    "change",
    [
        lambda claims: claims[0]["sealed"].update(effect=0.99),
        lambda claims: claims[0]["sealed"].update(p=claims[0]["sealed"]["p"] / 2),
        lambda claims: claims[0].update(sign=-1),
        lambda claims: claims[0].update(statement="Rain causes crops"),
        lambda claims: claims[1].update(status="supported"),
        lambda claims: claims.pop(),
        lambda claims: claims.append(claims[0]),
    ],
)
def test_an_edited_claim(run, change):
    document = json.loads((run / "claims.json").read_text())
    change(document["claims"])
    (run / "claims.json").write_text(json.dumps(document))
    assert errors(run) == ["discovery-mismatch"]


def test_the_finding_points_at_the_edited_value(run):
    edit(run / "claims.json", lambda text: text.replace('"sign": 1', '"sign": -1', 1))
    report = audit_package(run)
    assert report.findings[0].location.text_in(report.source_lines[0].text) == "-1"
    assert report.claims[0].verdict == "contradicted"


@pytest.mark.parametrize("name", ["data.csv", "report.md", "report.html"])
def test_an_edited_or_missing_file(run, name):
    edit(run / name, lambda text: text.replace("7", "8", 1))
    assert errors(run) == ["run-altered"]
    (run / name).unlink()
    assert errors(run) == ["run-altered"]


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (lambda lines: [*lines, lines[-2]], "seal-reopened"),
        (lambda lines: [lines[0], lines[-2], *lines[1:-2], lines[-1]], "seal-reopened"),
        (lambda lines: [line.replace('"n": 30', '"n": 300') for line in lines], "discovery-mismatch"),
        (lambda lines: lines[:-1], "run-altered"),
        (lambda lines: [*lines, '{"event": "trial"}\n'], "run-altered"),
        (lambda lines: [], "run-altered"),
    ],
)
def test_an_edited_journal(run, change, rule):
    edit(run / "journal.jsonl", lambda text: "".join(change(text.splitlines(keepends=True))))
    assert errors(run) == [rule]


def test_a_paper_beside_the_run_is_not_passed_in_silence(run):
    (run / "paper.tex").write_text("We reach 99%.")
    assert [item.subject for item in audit_package(run).not_checked] == ["paper.tex"]

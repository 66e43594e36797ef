import json
import re
import shutil
from pathlib import Path

import pytest

from holdsup import audit_package, discover
from holdsup.core.study.storage import digest_of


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
    assert report.claims[0].basis == "found"


@pytest.fixture
def walks(tmp_path):
    """Version 1 took these random walks for independent rows. Only rain and crop are linked."""
    return shutil.copytree(Path(__file__).with_name("version_1_series"), tmp_path / "walks")


def test_what_todays_method_would_not_support_is_said(walks):
    report = audit_package(walks)
    assert [(finding.rule, finding.severity) for finding in report.findings] == [
        ("not-replicated", "warning")
    ]
    verdicts = {claim.text: claim.verdict for claim in report.claims}
    assert verdicts.pop("crop rises with rain") == "supported"
    assert list(verdicts.values()) == ["unsupported"]


def test_a_version_1_run_is_resumed_and_replayed_on_its_own_split(walks, tmp_path):
    def figures(claims):
        return [
            (claim["statement"], claim["status"], round(claim["sealed"]["effect"], 6)) for claim in claims
        ]

    stored = figures(json.loads((walks / "claims.json").read_text())["claims"])
    assert figures(discover(walks / "data.csv", tmp_path / "again", replay=walks).claims) == stored
    edit(walks / "journal.jsonl", lambda text: "".join(text.splitlines(keepends=True)[:3]))
    resumed = discover(walks / "data.csv", walks, resume=True)
    assert figures(resumed.claims)[:2] == stored
    assert "Today's method would not support" in resumed.warnings[-1]


def test_a_version_2_run_is_derived_again(tmp_path):
    report = audit_package(shutil.copytree(Path(__file__).with_name("version_2"), tmp_path / "run"))
    assert report.findings == ()
    assert [claim.text for claim in report.claims] == ["The change in crop rises with the change in rain"]


@pytest.mark.parametrize("version", ["version_1", "version_2"])
@pytest.mark.parametrize("name", ["report.md", "report.html"])
@pytest.mark.parametrize(("old", "new"), [(r"(\| |<td>)0\.\d\d", r"\g<1>0.99"), (r"\d held", "7 held")])
def test_a_report_that_was_edited_along_with_its_digest(tmp_path, version, name, old, new):
    run = shutil.copytree(Path(__file__).with_name(version), tmp_path / "run")
    digest = digest_of(run / name)
    edit(run / name, lambda text: re.sub(old, new, text, count=1))
    edit(run / "journal.jsonl", lambda text: text.replace(digest, digest_of(run / name)))
    assert errors(run) == ["discovery-mismatch"]


@pytest.mark.parametrize(
    "change",
    [
        lambda claims: claims[0]["sealed"].update(effect=0.99),
        lambda claims: claims[0]["sealed"].update(p=claims[0]["sealed"]["p"] / 2),
        lambda claims: claims[0].update(sign=-1),
        lambda claims: claims[0].update(statement="Rain causes crops"),
        lambda claims: claims[1].update(status="supported"),
        lambda claims: claims[0].update(accuracy=0.99),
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
    report = audit_package(run)
    assert (report.papers, report.passes()) == (("paper.tex", "claims.json"), False)

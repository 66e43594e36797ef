import json
import os
import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from holdsup import Candidate, Evidence, Severity, Skipped, audit_package, load_report
from holdsup.audit.own_output import is_own_output
from holdsup.audit.report import Coverage, ReviewTask
from holdsup.cli import main
from holdsup.commands.output import FORMATS
from holdsup.reports.view import View


def render(name, report):
    return import_module(f"holdsup.reports.{name}_format").render(report, View(every_claim=True))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_the_finding_the_waiver_and_what_was_not_checked(rendered, name):
    shown = rendered(name)
    assert "0.9123" in shown and "undefined-reference" in shown and "y.pkl" in shown
    assert "\x1b" not in shown


def test_sarif_places_the_finding_from_the_current_folder(rendered):
    error = json.loads(rendered("sarif"))["runs"][0]["results"][0]
    place = error["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (
        "package/a%2C%20b/paper.md",
        9,
    )
    assert error["level"] == "error"


def test_sarif_opens_no_alert_for_a_waived_finding(rendered):
    (run,) = json.loads(rendered("sarif"))["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["number-mismatch"]
    notes = [note["message"]["text"] for note in run["invocations"][0]["toolExecutionNotifications"]]
    assert any(note.startswith("waived: undefined-reference") and r"\[a\](b)" in note for note in notes)


def test_sarif_has_the_fingerprint_and_the_links_that_code_scanning_reads(rendered, faulty):
    def first():
        return json.loads(rendered("sarif"))["runs"][0]["results"][0]

    result, paper = first(), faulty / "a, b/paper.md"
    linked = re.findall(r"(?<!\\)\]\((\d+)\)", result["message"]["text"])
    assert linked == [str(related["id"]) for related in result["relatedLocations"]] != []
    paper.write_text(paper.read_text().replace("## Results", "An opening.\n\n## Results"))
    key = "primaryLocationLineHash"
    assert first()["partialFingerprints"][key] == result["partialFingerprints"][key] != ""


def test_sarif_fixes_correct_the_paper(rendered):
    (fix,) = json.loads(rendered("sarif"))["runs"][0]["results"][0]["fixes"]
    (change,) = fix["artifactChanges"]
    lines = Path(unquote(change["artifactLocation"]["uri"])).read_text().split("\n")
    for replacement in change["replacements"]:
        region = replacement["deletedRegion"]
        deleted = lines[region["startLine"] - 1][region["startColumn"] - 1 : region["endColumn"] - 1]
        assert (deleted, replacement["insertedContent"]["text"]) == ("0.952", "0.912")


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no copy of the 2.1.0 schema")
def test_sarif_is_valid_against_its_schema(rendered):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text(encoding="utf-8"))
    jsonschema.validate(json.loads(rendered("sarif")), schema)


def test_junit_fails_once_for_one_cause(rendered):
    suite = ElementTree.fromstring(rendered("junit"))[0]
    assert suite.get("failures") == "1"
    assert int(suite.get("tests")) == len(suite) > int(suite.get("skipped")) > 0


def test_annotations_hold_no_command_of_the_papers(rendered):
    shown = rendered("github")
    error, notice, *counts = shown.splitlines()
    assert error.startswith("::error file=package/a%2C b/paper.md,line=9,endLine=9,col=47,endColumn=51,")
    assert notice.startswith("::notice ") and not any("::" in line for line in counts)
    assert "##[" not in shown


def test_the_worst_ten_of_a_level_are_annotated_and_the_rest_counted(faulty):
    report = audit_package(faulty)
    wide = next(finding for finding in report.findings if finding.related)
    lone = replace(wide, related=(), message="alone ##[error]\n::error::")
    findings = (*[lone] * 12, replace(wide, message="wide"), *[replace(lone, severity=Severity.NOTE)] * 10)
    lines = render("github", replace(report, findings=findings)).splitlines()
    errors, notices = ([line for line in lines if line.startswith(f"::{n} ")] for n in ("error", "notice"))
    assert (len(errors), len(notices)) == (10, 10)
    assert "::wide" in errors[0]
    assert "3 more errors" in notices[-1] and "1 more note." in notices[-1]
    assert sum(line.startswith("error[number-mismatch] at ") for line in lines) == 3
    assert not any("##[" in line for line in lines)


@pytest.mark.parametrize("name", ["text", "junit", "github", "sarif"])
def test_a_cut_list_of_evidence_says_so(faulty, name):
    report = audit_package(faulty)
    finding = replace(report.findings[0], evidence=report.findings[0].evidence[:1], evidence_count=41)
    assert "and 40 more logged values" in render(name, replace(report, findings=(finding,)))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("text", ["declared by the author", "SOURCE", "READING", "no-match", "STEP", "NEAR", "A YEAR"]),
        ("junit", ["declared by the author", "SOURCE", "READING", "STEP", "NEAR"]),
        ("markdown", ["STEP"]),
    ],
)
def test_sources_next_steps_and_skipped_numbers_are_shown(faulty, name, wanted):
    report = audit_package(faulty)
    first, *_, last = report.claims
    claims = (
        replace(first, source="SOURCE", reading="READING", basis="declared"),
        replace(last, code="no-match", next_step="STEP", candidates=(Candidate("NEAR", 41.4),)),
    )
    shown = render(name, replace(report, claims=claims, skipped=(Skipped("2019", last.location, "A YEAR"),)))
    assert [words for words in wanted if words not in shown] == []


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "json"])
def test_every_format_says_how_far_a_review_got_and_what_was_set_aside(faulty, name):
    report = audit_package(faulty)
    unread = render(name, replace(report, review=Coverage()))
    assert "method and conclusions were not read" in unread and "--trust-author" in unread
    at = report.claims[0].location
    tasks = tuple(ReviewTask("method", at, outcome) for outcome in ("holds", "cannot tell", "not reviewed"))
    read = replace(report.findings[0], evidence=(Evidence("run.py", "/3", None, "epochs = 1"),))
    shown = render(name, replace(report, review=Coverage("an agent", tasks, 1), findings=(read,)))
    assert "an agent examined 2 of 3 tasks, and could not tell in 1; 1 concern still" in shown
    assert name == "markdown" or "epochs = 1" in shown
    assert name != "html" or "not reviewed: method at" in shown


@pytest.mark.parametrize("name", FORMATS)
def test_a_report_with_next_steps_is_known_as_holdsups_own(faulty, name):
    report = audit_package(faulty)
    report = replace(report, claims=tuple(replace(claim, next_step="log it") for claim in report.claims))
    assert is_own_output(import_module(f"holdsup.reports.{name}_format").render(report))


def test_markdown_holds_no_markup_of_the_papers(rendered):
    page = MarkdownIt().enable("table").render(rendered("markdown"))
    assert "&lt;img src=x" in page
    assert not any(markup in page for markup in ("<img", "<a ", "</script", "@team"))


def test_several_formats_from_one_run_and_json_reads_back(faulty, tmp_path, capsys):
    more = ["--also", f"json={tmp_path}/r.json", "--also", f"junit={tmp_path}/r.xml"]
    assert main(["audit", str(faulty), "--offline", *more]) == 1
    assert "error[number-mismatch]" in capsys.readouterr().out
    assert ElementTree.parse(tmp_path / "r.xml").getroot().tag == "testsuites"
    assert load_report(tmp_path / "r.json") == audit_package(faulty)


@pytest.mark.parametrize("content", ["", "[]", '{"schema_version": 2}', '{"schema_version": 1, "claims": 3}'])
def test_a_file_that_is_no_report_is_refused(faulty, tmp_path, capsys, content):
    (tmp_path / "old.json").write_text(content)
    assert main(["audit", str(faulty), "--baseline", str(tmp_path / "old.json")]) == 2
    assert "cannot read the report" in capsys.readouterr().err


def test_a_report_of_version_1_opens():
    report = load_report(Path(__file__).with_name("report_v1.json"))
    assert [finding.rule for finding in report.findings] == ["number-mismatch"]
    assert report.claims[0].evidence[0].value == 0.9123

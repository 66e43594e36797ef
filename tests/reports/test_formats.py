import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from holdsup import audit_package, load_report
from holdsup.cli import main
from holdsup.commands.output import FORMATS


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_the_finding_the_waiver_and_what_was_not_checked(rendered, name):
    shown = rendered(name)
    assert "0.9123" in shown and "undefined-reference" in shown and "y.pkl" in shown
    assert "\x1b" not in shown


def test_sarif_places_the_finding_from_the_current_folder(rendered):
    error, waived = json.loads(rendered("sarif"))["runs"][0]["results"]
    place = error["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (
        "package/a%2C%20b/paper.md",
        9,
    )
    assert (error["level"], error["suppressions"]) == ("error", [])
    assert r"\[a\](b)" in json.dumps(rendered("sarif")).replace("\\\\\\\\", "\\")
    assert waived["suppressions"][0]["kind"] == "inSource"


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

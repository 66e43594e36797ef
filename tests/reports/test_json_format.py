import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from holdsup import Candidate, Skipped, audit_package
from holdsup.reports import json_format
from holdsup.reports.view import View

FIXTURES = Path(__file__).parents[2] / "fixtures"
SCHEMA = json.loads(files("holdsup.reports").joinpath("report.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)


def document_for(folder):
    return json.loads(json_format.render(audit_package(folder)))


def faults_in(document):
    return [error.message for error in VALIDATOR.iter_errors(document)]


@pytest.mark.parametrize("name", ["neighbours_sound", "neighbours_faulty", "clinic_sound", "clinic_faulty"])
def test_real_reports_follow_the_schema(name):
    Draft202012Validator.check_schema(SCHEMA)
    assert faults_in(document_for(FIXTURES / name)) == []


def test_a_report_on_damaged_files_follows_the_schema(package):
    document = document_for(package({"paper.tex": "Accuracy is {91.2.", "a.json": "{", "b.pkl": b"\0"}))
    assert document["findings"] and document["not_checked"]
    assert faults_in(document) == []


def test_new_fields_kinds_and_rules_are_allowed():
    document = document_for(FIXTURES / "clinic_faulty")
    document["waivers"] = []
    document["claims"][0] |= {"kind": "proof", "confidence": 0.5}
    document["findings"][0]["rule"] = "a-later-rule"
    assert faults_in(document) == []


@pytest.mark.parametrize("change", [{"verdict": "likely"}, {"verdict": "supported", "evidence": []}])
def test_the_schema_rejects_an_unknown_verdict_and_support_without_evidence(change):
    document = document_for(FIXTURES / "clinic_sound")
    document["claims"][0] |= change
    assert len(faults_in(document)) == 1


def test_a_finding_names_its_claim_and_the_summary_counts_both():
    document = document_for(FIXTURES / "clinic_faulty")
    claims = {claim["id"]: claim for claim in document["claims"]}
    assert "21.3" in [claims[f["claim"]]["text"] for f in document["findings"] if f["claim"]]
    assert sum(document["summary"]["claims"].values()) == len(claims)
    assert sum(document["summary"]["findings"].values()) == len(document["findings"])


def test_sources_next_steps_and_skipped_numbers_are_stored_and_read_back():
    report = audit_package(FIXTURES / "clinic_faulty")
    source = 'read("a.json", "/loss")'
    claim = replace(
        report.claims[0],
        source=source,
        basis="declared",
        next_step="name the run",
        candidates=(Candidate(source, 0.5),),
        evidence_count=40,
    )
    report = replace(report, claims=(claim,), skipped=(Skipped("2019", claim.location, "a year"),))
    assert faults_in(json.loads(json_format.render(report))) == []
    assert json_format.parse(json_format.render(report)) == report


@pytest.mark.parametrize(("fail_on", "passed"), [("error", False), ("never", True)])
def test_passed_agrees_with_the_exit_status(fail_on, passed):
    report = audit_package(FIXTURES / "clinic_faulty")
    assert json.loads(json_format.render(report, View(fail_on)))["passed"] is passed
    assert not report.passed


def test_a_report_from_before_those_fields_follows_the_schema():
    assert faults_in(json.loads(Path(__file__).with_name("report_v1.json").read_text())) == []

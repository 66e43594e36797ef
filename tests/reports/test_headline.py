import json
from dataclasses import replace

import pytest

from holdsup import Severity, Verdict, audit_package
from holdsup.cli import main
from holdsup.commands.output import FORMATS
from holdsup.reports.headline import State, headline_of

TABLE = (
    "# A study\n\n| Method | Accuracy | F1 |\n|-|-|-|\n| Forest | %s | 0.884 |\n| Ridge | 0.831 | 0.792 |\n"
)
RESULTS = {"forest": {"accuracy": 0.9123, "f1": 0.8841}, "ridge": {"accuracy": 0.8312, "f1": 0.7915}}
SOUND = {"paper.md": TABLE % 0.912, "results.json": RESULTS}
WRONG = {"paper.md": TABLE % 0.952, "results.json": RESULTS}


@pytest.mark.parametrize(
    ("files", "status", "title"),
    [
        (WRONG, 1, "Faults shown"),
        (SOUND, 0, "No fault found in 4 of 4 claims"),
        ({"paper.md": TABLE % 0.912}, 1, "Could not be checked"),
    ],
)
def test_every_format_gives_the_same_of_three_states(package, tmp_path, files, status, title):
    more = [f"--also={name}={tmp_path / name}.out" for name in FORMATS]
    assert main(["audit", str(package(files)), "--offline", *more]) == status
    assert [name for name in FORMATS if title not in (tmp_path / f"{name}.out").read_text()] == []
    assert json.loads((tmp_path / "json.out").read_text())["passed"] is (status == 0)


def test_a_waived_wrong_number_is_counted(package, tmp_path):
    (config := tmp_path / "gate.toml").write_text('[[waivers]]\nrule = "number-mismatch"\nreason = "by hand"')
    assert headline_of(audit_package(package(WRONG), config=config)).lines == (
        "Faults shown, and waived. The gate passed.",
        "4 claims: 3 supported, 1 contradicted, 0 unsupported, 0 unchecked; 1 of them waived",
        "0 errors, 0 warnings, 0 notes; 1 error waived",
    )


def test_a_baseline_opens_the_gate_and_hides_no_fault(package):
    folder = package(WRONG)
    headline = headline_of(audit_package(folder, baseline=audit_package(folder)))
    assert (headline.state, headline.passed) == (State.FAULTS_SHOWN, True)
    assert headline.findings.endswith("; 1 error accepted as old")


def test_a_contradicted_claim_is_a_fault_at_any_severity(package):
    assert headline_of(replace(audit_package(package(WRONG)), findings=())).state is State.FAULTS_SHOWN


def test_a_warning_is_named_and_is_no_shown_fault(package):
    warning = replace(audit_package(package(WRONG)).findings[0], severity=Severity.WARNING)
    report = replace(audit_package(package(SOUND)), findings=(warning,))
    line = "No fault found in 4 of 4 claims, with 1 warning. The gate failed."
    assert headline_of(report, "warning").lines[0] == line


def test_no_finding_is_not_no_fault_where_nothing_was_supported(package):
    report = audit_package(package(SOUND))
    claims = tuple(replace(claim, verdict=Verdict.UNCHECKED) for claim in report.claims)
    assert headline_of(replace(report, claims=claims)).state is State.NOT_CHECKED

from types import SimpleNamespace

import pytest

from holdsup import Claim, Finding, Location, Severity, Verdict
from holdsup.audit.engine import run_audit
from holdsup.audit.gate.verdict import gated
from holdsup.audit.options import Options
from holdsup.audit.proposers.tables.cells import TableProposer
from holdsup.checks import GATE_RULES
from holdsup.checks.numbers import number_mismatch

FILES = {
    "paper.md": (
        "| Model | Loss |\n|-|-|\n| Ridge | 0.346 |\n| Forest | 0.291 |\n\nThe ridge's loss is 0.346."
    ),
    "results.json": {"ridge": {"loss": 0.3461}, "forest": {"loss": 0.2614}},
}


def broken(*_):
    raise KeyError("oops")


def test_a_rule_that_breaks_is_listed_and_the_others_still_run(package, monkeypatch):
    monkeypatch.delenv("HOLDSUP_TRACEBACK")
    rules = [SimpleNamespace(NAME="fragile", check=broken), number_mismatch]
    report = run_audit(package(FILES), rules, Options())
    assert [item.reason for item in report.not_checked] == [
        "fragile stopped on an internal error: KeyError('oops')"
    ]
    assert [finding.rule for finding in report.findings] == ["number-mismatch"]


def test_a_table_that_breaks_is_listed_and_the_prose_is_still_checked(audit, monkeypatch):
    monkeypatch.delenv("HOLDSUP_TRACEBACK")
    monkeypatch.setattr(TableProposer, "assign", broken)
    report = audit(FILES).report
    assert "reading the table stopped" in report.not_checked[0].reason
    assert [claim.verdict for claim in report.claims] == ["unchecked", "unchecked", "supported"]


@pytest.mark.parametrize(
    ("severity", "verdict", "rules"),
    [
        (Severity.ERROR, "contradicted", ["doubter"]),
        (Severity.WARNING, "unchecked", ["doubter"]),
        (None, "contradicted", ["contradicted-claim"]),
    ],
)
def test_a_contradicted_claim_always_comes_with_an_error(package, severity, verdict, rules):
    place = Location("paper.md", 1, 1, 1, 5)
    items = [Claim("trend", "Loss", place, Verdict.CONTRADICTED, "it rises")]
    items += [Finding("doubter", severity, "it rises", place)] if severity else []
    rule = SimpleNamespace(NAME="doubter", check=lambda _: items)
    report = gated(run_audit(package({"paper.md": "Loss falls."}), [rule], Options()), GATE_RULES, Options())
    assert (report.claims[0].verdict, [finding.rule for finding in report.findings]) == (verdict, rules)
    assert report.passes() == (verdict == "unchecked")

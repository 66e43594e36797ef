import json

import pytest

from holdsup import audit_package, pin_sources
from holdsup.audit.claims.respelling import respelt
from holdsup.cli import main

PAPER = """Brisk reaches {brisk} ± {spread}% accuracy, and Baseline reaches 85.3%.

Brisk improves accuracy by {gain} points over Baseline, from 85.3% to {brisk}%.

| Model | Accuracy | Loss |
|---|---|---|
| Brisk | {brisk} | {loss} |
| Baseline | 85.3 | 0.447 |
"""


@pytest.fixture
def rerun(package, files):
    """Pin the paper, and then give Brisk other scores."""

    def change(*scores):
        root = package(files(PAPER.format(brisk=91.1, spread=2.4, gain=5.8, loss=0.389)))
        assert not pin_sources(root).left
        package({name: run for name, run in files("", scores={"brisk": scores}).items() if "runs" in name})
        return root

    return change


def test_every_number_follows_its_source(rerun, files):
    root = rerun(0.951, 0.942, 0.96)
    assert main(["fix", str(root), "--apply"]) == 0
    expected = files(PAPER.format(brisk=95.1, spread=0.9, gain=9.8, loss=0.349))["paper.md"]
    assert ((root / "paper.md").read_text(), audit_package(root).passed) == (expected, True)


def test_a_gain_that_became_a_loss_is_named_and_still_fails(rerun, capsys):
    root = rerun(0.821, 0.812, 0.83)
    main(["fix", str(root), "--apply"])
    assert 'reword this: the text says "Brisk improves accuracy by 3.2' in capsys.readouterr().err
    assert "false-statement" in [finding.rule for finding in audit_package(root).findings]


def test_sarif_carries_the_fixes(rerun, capsys):
    main(["audit", str(rerun(0.951, 0.942, 0.96)), "--format", "sarif"])
    [run] = json.loads(capsys.readouterr().out)["runs"]
    changes = [
        change for r in run["results"] for fix in r.get("fixes", ()) for change in fix["artifactChanges"]
    ]
    written = [each["insertedContent"]["text"] for change in changes for each in change["replacements"]]
    assert sorted(written) == ["0.349", "0.9", "9.8", "95.1", "95.1", "95.1"]


def test_a_bound_is_left_to_a_person(package, files, claim):
    root = package(files("Brisk reaches more than 95.5% accuracy.", claim("more than {}", "mean($brisk)")))
    assert [finding.fixes for finding in audit_package(root).findings if finding.stops("error")] == [()]


@pytest.mark.parametrize(
    ("written", "value", "spelt"),
    [
        ("1.2e-3", 0.00047, "4.7e-4"),
        (r"1.2 \times 10^{-3", 0.00047, r"4.7 \times 10^{-4"),
        ("1{,}024", 20480, "20{,}480"),
        ("-0.4", 1.26, "1.3"),
    ],
)
def test_a_number_keeps_its_notation(written, value, spelt):
    assert respelt(written, value, may_lose_its_sign=True) == spelt

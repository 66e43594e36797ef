from functools import partial

import pytest

from holdsup.audit import engine

WRONG = {"0.912": "0.952"}
NAMED = {
    "paper.md": "| Model | Loss |\n|-|-|\n| Ridge | 0.346 |\n| Forest | 0.291 |",
    "r.json": {"ridge": {"loss": 0.3461}, "forest": {"loss": 0.2614}, "lucky": {"loss": 0.2912}},
}


@pytest.fixture
def doubted(gate):
    return partial(gate, trust_author=False)


@pytest.mark.parametrize(
    ("config", "entry"),
    [
        (
            '[[waivers]]\nrule = "number-mismatch"\nreason = "A typo."',
            "the waiver of number-mismatch on line 1",
        ),
        ('[severity]\nnumber-mismatch = "warning"', "number-mismatch = warning"),
        ('[severity]\nnumber-mismatch = "off"', "number-mismatch = off"),
    ],
)
def test_the_packages_entry_opens_the_gate_only_by_the_callers_leave(doubted, tmp_path, config, entry):
    report = doubted(config, WRONG).report
    (item,) = report.set_aside
    assert (report.passes(), item.file, item.entry) == (False, "holdsup.toml", entry)
    assert "--trust-author" in item.remedy
    for leave in ({"trust_author": True}, {"config_file": tmp_path / "package/holdsup.toml"}):
        report = doubted(config, WRONG, **leave).report
        assert (report.passes(), report.set_aside) == (True, ())


def test_the_package_may_make_its_gate_stricter(doubted):
    audited = doubted(
        'min_checked = 1\n[severity]\nundefined-reference = "error"',
        more="Table 1: A.\n\nThe purity is 41.37.",
    )
    assert ("too-little-checked", "error") in audited.alarms
    missing = {"paper.tex": r"\begin{document}See \ref{none}.\end{document}"}
    assert ("undefined-reference", "error") in doubted(files=missing).alarms


def test_its_paper_is_audited_as_well_and_not_instead(doubted):
    report = doubted('paper = "stub.md"', WRONG, files={"stub.md": "Nothing yet."}).report
    assert (report.papers, report.passes()) == (("paper.md", "stub.md"), False)


def test_its_names_clear_no_error(audit):
    files = {**NAMED, "holdsup.toml": '[names]\nForest = "lucky"'}
    assert audit(files, trust_author=True).alarms == []
    audited = audit(files)
    (finding,) = audited.report.findings
    assert (finding.severity, audited.verdicts("0.346", "0.291")) == ("error", ["supported", "contradicted"])
    assert finding.claim == audited.claim("0.291").id
    assert finding.message.endswith("(without the names in holdsup.toml)")
    assert audited.report.set_aside[0].entry == f"its names, as far as they would clear {finding.rule}"


def test_its_directions_clear_no_finding(audit):
    paper = NAMED["paper.md"].replace("0.291", "0.261") + "\n\nRidge outperforms Forest in loss."
    files = {**NAMED, "paper.md": paper, "holdsup.toml": '[directions]\nloss = "higher"'}
    assert audit(files, trust_author=True).alarms == []
    assert [rule for rule, _ in audit(files).alarms] == ["false-comparison"]


def test_its_results_clear_no_error(audit):
    paper = "The forest's loss is 0.291."
    files = {"paper.md": paper, ".x/r.json": {"forest": {"loss": 0.291}}, "holdsup.toml": 'results = ".x"'}
    assert (audit(files, trust_author=True).report.passes(), audit(files).report.passes()) == (True, False)


def test_its_names_may_show_a_fault_and_a_fault_found_both_ways_is_given_once(audit):
    paper = "| Model | Wins |\n|-|-|\n| Ours | 12.35 |\n\nThe forest's loss is 0.35."
    results = {"a7": {"wins": 14.25}, "b2": {"wins": 9.75}, "forest": {"loss": 0.31}}
    audited = audit({"paper.md": paper, "r.json": results, "holdsup.toml": '[names]\nOurs = "a7"'})
    assert sorted(f.location.line for f in audited.report.findings) == [3, 5]
    assert audited.report.set_aside == ()


@pytest.mark.parametrize(
    ("config", "trusted", "readings"),
    [
        ('paper = "paper.md"', False, 1),
        ('[names]\nOurs = "run_2"', True, 1),
        ('[names]\nOurs = "run_2"', False, 2),
    ],
)
def test_a_second_audit_is_made_only_for_hints_that_are_not_trusted(
    gate, monkeypatch, config, trusted, readings
):
    calls, real = [], engine._audit
    monkeypatch.setattr(engine, "_audit", lambda *given: calls.append(given) or real(*given))
    gate(config, trust_author=trusted)
    assert len(calls) == readings

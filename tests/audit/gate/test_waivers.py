import pytest

from holdsup.reports import json_format

WRONG = {"0.912": "0.952"}
SENTENCE = "On Winds, ours has a score of 0.934."
WAIVER = "<!-- holdsup: waive number-mismatch: from the long run -->"


@pytest.mark.parametrize("text", [f"{SENTENCE} {WAIVER}", f"{WAIVER}\n{SENTENCE}", f"  {WAIVER}\n{SENTENCE}"])
def test_a_comment_waives_its_own_line_or_the_next(gate, text):
    report = gate(edits=WRONG, more=text).report
    (waiver,) = report.waivers
    assert (waiver.reason, len(waiver.findings)) == ("from the long run", 1)
    assert [(f.rule, f.location.line) for f in report.findings] == [("number-mismatch", 6)]


def test_a_latex_comment(audit):
    paper = (
        "\\begin{document}\nThe forest's loss is 0.35. % holdsup: waive number-mismatch: "
        "older run\n\\end{document}"
    )
    report = audit({"paper.tex": paper, "r.json": {"forest": {"loss": 0.31}}}, trust_author=True).report
    assert (report.findings, report.waivers[0].reason) == ((), "older run")


def test_a_waiver_without_a_reason_waives_nothing(gate):
    audited = gate(more=f"{SENTENCE} <!-- holdsup: waive number-mismatch -->")
    assert audited.alarms == [("number-mismatch", "error"), ("stale-waiver", "warning")]


@pytest.mark.parametrize(
    ("narrowing", "alarms"),
    [("", 0), ('text = "0.952"', 0), ('file = "*.md"', 0), ('text = "0.5"', 2), ('file = "*.tex"', 2)],
)
def test_a_configured_waiver_and_a_stale_one(gate, narrowing, alarms):
    audited = gate(
        f'version = 1\n[[waivers]]\nrule = "number-mismatch"\nreason = "known"\n{narrowing}', WRONG
    )
    assert audited.alarms == [("number-mismatch", "error"), ("stale-waiver", "warning")][:alarms]
    assert audited.report.waivers[0].location.line == 2


def test_a_configuration_from_outside_ignores_the_packages_own(gate, tmp_path):
    (tmp_path / "gate.toml").write_text("version = 1")
    own = '[severity]\nnumber-mismatch = "off"'
    audited = gate(own, more=f"{SENTENCE} {WAIVER}", config_file=tmp_path / "gate.toml", trust_author=False)
    assert audited.alarms == [("number-mismatch", "error")]
    assert [item.entry for item in audited.report.set_aside] == ["the waiver of number-mismatch on line 8"]


def test_a_baseline_accepts_old_findings_that_moved_and_stops_new_ones(gate, tmp_path):
    first = gate(edits=WRONG).report
    (tmp_path / "old.json").write_text(json_format.render(first))
    moved = {**WRONG, "# Scores": "# Scores\n\nA new opening.\n\nAnd more."}
    second = gate(edits=moved, baseline=tmp_path / "old.json").report
    assert second.passes()
    assert [f.fingerprint for f in second.findings] == [f.fingerprint for f in first.findings]
    assert gate(edits=moved, baseline=second).report.passes()
    assert not gate(edits={**moved, "0.792": "0.752"}, baseline=first).report.passes()
    assert not gate(edits=moved, more=SENTENCE, baseline=first).report.passes()


def waiver(narrowing):
    return f'[[waivers]]\nrule = "number-mismatch"\nreason = "known"\n{narrowing}'


TWO_WRONG = {**WRONG, "0.792": "0.772"}


@pytest.mark.parametrize(
    ("before", "after"),
    [(WRONG, {"0.912": "0.992"}), (WRONG, TWO_WRONG), (TWO_WRONG, {**WRONG, "0.792": "0.762"})],
    ids=["its number", "a new number beside it", "another that it gathers"],
)
def test_a_waiver_by_fingerprint_lapses_with_any_number_that_it_covers(gate, before, after):
    (finding,) = gate(edits=before).report.findings
    config = waiver(f'fingerprint = "{finding.fingerprint}"')
    assert gate(config, {**before, "# Scores": "# Scores\n\nMoved."}).alarms == []
    error, stale = gate(config, after).report.findings
    assert (error.severity, stale.rule) == ("error", "stale-waiver")
    assert error.fingerprint in stale.related[0].message


def test_the_fingerprint_of_one_wrong_number_is_that_of_version_1(gate):
    assert gate(edits=WRONG).report.findings[0].fingerprint == "368b7014446ab751-1"


def test_a_waiver_by_text_covers_its_repeats_and_no_other_number(gate):
    config = waiver('text = "0.952"')
    assert gate(config, WRONG, "On Tides, ours has a score of 0.952.").report.passes()
    assert not gate(config, TWO_WRONG).report.passes()


def test_a_comment_on_one_row_does_not_waive_the_table(gate):
    commented = {"0.627 |": f"0.627 | {WAIVER}"}
    assert gate(edits=WRONG | commented).report.passes()
    assert not gate(edits=TWO_WRONG | commented).report.passes()


@pytest.mark.parametrize(("number", "passes"), [("0.934", True), ("0.994", False)])
def test_a_comment_that_names_its_number_lapses(gate, number, passes):
    comment = "<!-- holdsup: waive number-mismatch [0.934]: from the long run -->"
    report = gate(more=f"{SENTENCE.replace('0.934', number)} {comment}").report
    assert (report.passes(), report.waivers[0].reason) == (passes, "from the long run")


def test_a_baseline_does_not_accept_another_whole_number_in_the_same_finding(audit):
    paper = "|Site|Visits|\n|-|-|\n|North|9125|\n|South|{}|\n|East|1482|\n|West|1873|\n|Bay|2291|"
    log = "site,visits\nnorth,3125\nsouth,2764\neast,1482\nwest,1873\nbay,2291\n"
    first = audit({"paper.md": paper.format(2964), "results.csv": log}).report
    assert audit({}, baseline=first).report.passes()
    assert not audit({"paper.md": paper.format(2994)}, baseline=first).report.passes()

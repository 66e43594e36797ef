import pytest

SOURCE = "read('results.json', '/gated/accuracy') - read('results.json', '/plain/accuracy')"
LEAD = "mean(read('extra.json', '/zq'))"


@pytest.fixture
def with_a_number(reviewing):
    """Its words name nothing that is logged."""
    (reviewing.root / "extra.json").write_text('{"zq": [12.0, 13.0, 13.1], "zr": 14.9}')
    reviewing.edit("paper.md", "each input.", "each input. Its latency is 12.70 on average.")
    assert verdict_of(reviewing, "12.70") == "unchecked"
    return reviewing


def verdict_of(reviewing, text):
    reviewing.tool("submit")
    return next(claim.verdict for claim in reviewing.audit().claims if claim.text == text)


def test_a_source_settles_a_number_and_catches_a_later_edit(with_a_number):
    (number,) = with_a_number.tool("tasks")["tasks"][-1]["open"]
    assert with_a_number.tool("submit", sources=[{"number": number, "source": LEAD}])["accepted"] == 1
    claim = next(claim for claim in with_a_number.audit().claims if claim.text == "12.70")
    assert (claim.verdict, claim.basis, claim.source) == ("supported", "reviewed", LEAD)
    with_a_number.edit("paper.md", "12.70", "11.20")
    assert verdict_of(with_a_number, "11.20") == "contradicted"
    assert with_a_number.severities() == ["error"]


def test_a_source_accuses_only_on_purpose(with_a_number):
    given = {"number": "paper.md:16: 12.70", "source": "read('extra.json', '/zr')"}
    assert '"disagrees": true' in with_a_number.refusal(sources=[given])
    assert with_a_number.severities() == []
    with_a_number.tool("submit", sources=[given | {"disagrees": True}])
    assert with_a_number.severities() == ["error"]


@pytest.mark.parametrize(
    ("source", "words"), [("12.7", "constant"), ("read('extra.json', '/zp')", "no number")]
)
def test_a_source_that_fails(with_a_number, source, words):
    assert words in with_a_number.refusal(sources=[{"number": "paper.md:16: 12.70", "source": source}])


def test_a_concern_that_its_source_proves_needs_no_second_reader(with_a_number):
    proof = {"says": ["paper.md:16: 12.70"], "evidence": [], "source": "read('extra.json', '/zr')"}
    with_a_number.tool("submit", concerns=[with_a_number.concern | proof])
    assert with_a_number.severities() == ["error"]
    assert with_a_number.tool("awaiting")["concerns"] == []


def test_a_true_test_proves_no_concern_and_a_false_one_is_refused(reviewing):
    assert "does not hold" in reviewing.refusal(concerns=[reviewing.concern | {"source": f"{SOURCE} < 0"}])
    reviewing.tool("submit", concerns=[reviewing.concern | {"source": f"{SOURCE} > 0"}])
    assert reviewing.severities() == ["warning"]


def test_reading_settles_a_result_only_by_a_line_that_has_it(with_a_number):
    confirms = [{"says": "paper.md:16: latency is 12.70", "evidence": ['extra.json:1: "zr": 14.9']}]
    answer = {"task": with_a_number.task("conclusion"), "outcome": "holds", "confirms": confirms}
    assert "give that a source" in with_a_number.refusal(answers=[answer])


def test_a_source_clears_no_contradiction(reviewing):
    reviewing.edit("paper.md", "88.4", "85.1")
    (reviewing.root / "extra.json").write_text('{"zq": 85.1}')
    reviewing.tool("submit", sources=[{"number": "paper.md:12: 85.1", "source": LEAD}])
    assert verdict_of(reviewing, "85.1") == "contradicted"
    error, dispute = reviewing.audit().findings
    assert (error.rule, error.severity, dispute.severity) == ("number-mismatch", "error", "note")
    assert LEAD in dispute.message


def test_a_source_answers_a_rule_that_found_none(reviewing):
    (reviewing.root / "extra.json").write_text('{"zq": [80.0, 81.4]}')
    reviewing.edit("paper.md", "| Plain | 88.4 |", "| Plain | 88.4 |\n| Frozen | 80.7 |")
    assert verdict_of(reviewing, "80.7") == "unsupported"
    assert [finding for finding in reviewing.audit().findings if finding.stops("warning")]
    reviewing.tool("submit", sources=[{"number": "paper.md:13: 80.7", "source": LEAD}])
    assert verdict_of(reviewing, "80.7") == "supported"
    assert not [finding for finding in reviewing.audit().findings if finding.stops("warning")]


def test_notes_settle_no_value(with_a_number):
    (with_a_number.root / "notes.md").write_text("The latency came to 12.70.\n")
    confirms = [{"says": "paper.md:16: latency is 12.70", "evidence": ["notes.md:1: came to 12.70"]}]
    answer = {"task": with_a_number.task("conclusion"), "outcome": "holds", "confirms": confirms}
    assert "give that a source" in with_a_number.refusal(answers=[answer])


def test_a_setting_proves_a_concern(reviewing):
    reviewing.edit("paper.md", "a cosine schedule", "a cosine schedule of 40 epochs")
    reviewing.edit("train.py", "), 10)", "), T_max=10)\n\nfit(None)")
    proof = {"says": ["paper.md:5: 40"], "evidence": [], "source": "setting('train.py', 'T_max')"}
    assert "is proved" in reviewing.tool("submit", concerns=[reviewing.concern | proof])["remarks"][0]


def test_a_review_confirms_that_a_declared_source_means_its_sentence(reviewing):
    reviewing.edit("paper.md", "88.4", "85.1")
    (reviewing.root / "rerun.json").write_text('{"zq": [84.0, 85.1]}')
    (reviewing.root / "holdsup.sources.toml").write_text(
        "version = 1\n[[claim]]\nfile = 'paper.md'\nat = 'Gated | {}'\n"
        """source = 'read("results.json", "/gated/accuracy")'\n"""
        "[[claim]]\nfile = 'paper.md'\nat = 'Plain | {}'\n"
        """source = 'max(read("rerun.json", "/zq"))'\n"""
    )
    (table,) = (task for task in reviewing.tool("tasks")["tasks"] if "declared" in task)
    assert table["declared"]["paper.md:12:11: 85.1"] == 'max(read("rerun.json", "/zq"))'
    reviewing.tool("submit")
    assert {f.rule for f in reviewing.audit().findings} == {"number-mismatch", "doubtful-source"}
    reviewing.tool("submit", answers=reviewing.answers())
    report = reviewing.audit()
    assert report.findings == ()
    assert [claim.basis for claim in report.claims if claim.text == "85.1"] == ["reviewed"]


def test_the_wrong_numbers_of_a_passage_are_one_finding(with_a_number):
    with_a_number.edit("paper.md", "on average.", "on average, and its delay is 11.30.")
    given = {"source": "read('extra.json', '/zr')", "disagrees": True}
    with_a_number.tool(
        "submit", sources=[given | {"number": f"paper.md:16: {n}"} for n in ("12.70", "11.30")]
    )
    assert with_a_number.severities() == ["error"]
    assert [c.text for c in with_a_number.audit().claims if c.verdict == "contradicted"] == ["12.70", "11.30"]


def test_to_fault_a_supported_number_takes_a_second_reader(reviewing):
    other = "read('results.json', '/plain/accuracy')"
    given = {"number": "paper.md:11: 91.2", "source": other, "disagrees": True}
    assert "raise a concern" in reviewing.refusal(sources=[given])
    reviewing.tool("submit", concerns=[reviewing.concern | {"says": [given["number"]], "source": other}])
    assert reviewing.severities() == ["warning"]

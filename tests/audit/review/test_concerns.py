import pytest

from holdsup import HoldsupError, audit_package


def test_a_concern_is_an_error_once_a_second_reader_upholds_it(reviewing):
    assert reviewing.tool("submit", concerns=[reviewing.concern])["accepted"] == 1
    assert reviewing.severities() == ["warning"]
    (shown,) = reviewing.tool("awaiting")["concerns"]
    assert shown["evidence"] == ["train.py:5: weight = 0.5"]
    assert shown["places"]["paper.md:16:11"].startswith("Thanks to [[the learned gate]], the model")
    reviewing.tool("second_reading", readings=[reviewing.upheld])
    report = reviewing.audit()
    (finding,) = (each for each in report.findings if each.rule == "model-concern")
    assert (finding.severity, finding.mode) == ("error", "method differs from code")
    assert [(place.file, place.line) for place in finding.places] == [
        ("paper.md", 5),
        ("train.py", 5),
        ("paper.md", 16),
    ]
    assert [c.text for c in report.claims if c.verdict == "contradicted"] == [
        "a learned gate",
        "the learned gate",
    ]


@pytest.mark.parametrize(
    ("reading", "severity"),
    [
        ({"bears_on_result": False}, "warning"),
        ({"stands": False, "evidence": ["train.py:4: def mix"]}, "note"),
    ],
)
def test_a_second_reader_can_soften_a_concern_but_not_hide_it(reviewing, reading, severity):
    reviewing.tool("submit", concerns=[reviewing.concern])
    reviewing.tool("second_reading", readings=[reviewing.upheld | reading])
    assert reviewing.severities() == [severity]


def test_a_second_reader_needs_evidence_and_may_strike_a_place(reviewing):
    reviewing.tool("submit", concerns=[reviewing.concern])
    readings = [reviewing.upheld | {"stands": False}, reviewing.upheld | {"sound_places": ["paper.md:16:11"]}]
    assert "evidence" in reviewing.tool("second_reading", readings=readings)["rejected"][0]["why"]
    assert [c.text for c in reviewing.audit().claims if c.verdict == "contradicted"] == ["a learned gate"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"evidence": ["train.py:5: weight = 0.25"]}, "weight = 0.5"),
        ({"evidence": ["trian.py:5: weight = 0.5"]}, "nearest is train.py"),
        ({"evidence": ["../package/train.py:5: weight = 0.5"]}, "not a file of the package"),
        ({"evidence": ["train.py:5: 0.5"]}, "too short"),
        ({"evidence": ["weight = 0.5"]}, "FILE:LINE"),
        ({"evidence": []}, "needs `evidence`"),
        ({"says": ["train.py:5: weight"]}, "not the paper"),
        ({"says": ["paper.md:2: learned gate"]}, "paper.md:5:33, paper.md:16:15"),
        ({"absent": {"words": ["COSINE"]}}, "not absent: see train.py:2"),
        ({"absent": {"words": ["gate"], "glob": "*.rs"}}, "files that match"),
    ],
)
def test_a_rejection_says_how_to_mend_it(reviewing, change, words):
    assert words in reviewing.refusal(concerns=[reviewing.concern | change])
    assert reviewing.severities() == []


def test_one_cause_is_one_concern(reviewing):
    reviewing.tool("submit", concerns=[reviewing.concern])
    assert '"replaces": "k1"' in reviewing.refusal(concerns=[reviewing.concern])
    reviewing.tool("second_reading", readings=[reviewing.upheld])
    reviewing.tool("submit", concerns=[reviewing.concern | {"replaces": "k1"}])
    assert reviewing.severities() == ["warning"]


def test_an_absence_is_searched_for_again(reviewing):
    absent = reviewing.tool("search", "--words", "sigmoid", "Parameter(", "--glob", "*.py")["absent"]
    reviewing.tool("submit", concerns=[reviewing.concern | {"absent": absent}], answers=reviewing.answers())
    assert reviewing.severities() == ["warning"]
    (reviewing.root / "gate.py").write_text("from torch import sigmoid\n")
    assert reviewing.severities() == []
    assert reviewing.open_kinds() == ["method", "metric", "conclusion"]
    assert "gate.py:1" in reviewing.tool("tasks")["lapsed_concerns_to_replace_or_withdraw"]["k1"]


def test_a_concern_follows_its_words_and_never_moves_to_others(reviewing):
    concern = reviewing.concern | {"says": ["paper.md:5: learned gate"]}
    reviewing.tool("submit", concerns=[concern])
    reviewing.edit("paper.md", "## Method", "Some new words.\n\n## Method")
    assert [f.location.line for f in reviewing.audit().findings if f.rule == "model-concern"] == [7]
    reviewing.edit("paper.md", "a learned gate", "a fixed gate")
    assert reviewing.severities() == []
    assert not reviewing.audit().review.is_complete


def test_only_a_review_that_the_caller_passes_counts(reviewing):
    reviewing.tool("submit", concerns=[reviewing.concern], answers=reviewing.answers())
    report = audit_package(reviewing.root)
    assert not report.review.tasks
    assert not [claim for claim in report.claims if claim.basis == "reviewed"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"review_version": 2}', "later release"),
        ('{"review_version": "1"}', "Expected `int`"),
        ('{"review_version": 1, "answers": [{"task": 3}]}', "not a review"),
        ('{"schema_version": 1}', "not a review"),
        ("[", "not a review"),
    ],
)
def test_a_file_that_is_no_review_is_refused_and_left_alone(reviewing, tmp_path, text, words):
    (file := tmp_path / "other.json").write_text(text)
    with pytest.raises(HoldsupError, match=words):
        audit_package(reviewing.root, review=file)
    assert reviewing.run("tool", "submit", reviewing.root, "--review", file, given={})[0] == 2
    assert file.read_text() == text


def test_a_second_reader_is_told_the_page_and_may_correct_the_mode(reviewing):
    (reviewing.root / "plots.pdf").write_bytes(b"%PDF-1.4")
    reviewing.tool("submit", concerns=[reviewing.concern | {"evidence": ["plots.pdf, page 5"]}])
    assert reviewing.tool("awaiting")["concerns"][0]["evidence"] == ["plots.pdf:1: page 5"]
    reviewing.tool("second_reading", readings=[reviewing.upheld | {"mode": "over-interpretation"}])
    assert [finding.mode for finding in reviewing.audit().findings] == ["over-interpretation"]


@pytest.mark.parametrize(
    ("mode", "verdict"), [("leakage", "unchecked"), ("misreported numbers", "contradicted")]
)
def test_a_logged_number_is_refuted_only_by_a_concern_about_itself(reviewing, mode, verdict):
    says = [*reviewing.concern["says"], "paper.md:11: 91.2"]
    reviewing.tool("submit", concerns=[reviewing.concern | {"mode": mode, "says": says}])
    reviewing.tool("second_reading", readings=[reviewing.upheld])
    assert [claim.verdict for claim in reviewing.audit().claims if claim.text == "91.2"] == [verdict]

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "t(30) = 2.50, p = .018",
        "t(30) = 2.50, p < .05",
        "one-sided, t(24) = -1.90, p = .965",
        "one-sided, t(24) = -1.90, p = .035",
        "F(2, 57) = 4.21, p = .020",
        "χ²(3) = 9.10, p = .028",
        r"$\chi^2(3, N = 120) = 9.10, p = .028$",
        "r(48) = .35, p = .013",
        "z = 1.96, p = .05",
    ],
)
def test_a_p_value_that_follows_from_its_statistic(audit, text):
    audited = audit({"paper.md": f"# Results\n\nThe groups differ ({text})."})
    assert audited.findings("p-value-mismatch") == []
    assert "contradicted" not in [claim.verdict for claim in audited.report.claims]


@pytest.mark.parametrize(
    ("text", "true"),
    [
        ("t(30) = 2.50, p = .30", "0.018"),
        ("t(30) = 1.20, p < .05", "0.24"),
        ("F(2, 57) = 1.21, p = .020", "0.3"),
        ("χ²(3) = 2.10, p = .028", "0.55"),
        ("r(48) = .15, p = .013", "0.3"),
        ("z = 0.96, p = .05", "0.34"),
    ],
)
def test_a_p_value_that_does_not(audit, text, true):
    (finding,) = audit({"paper.md": f"# Results\n\nThe groups differ ({text})."}).findings("p-value-mismatch")
    assert finding.severity == "error"
    assert true.lstrip("0") in finding.message


def test_a_damaged_statistic_is_unchecked_and_the_next_is_still_read(audit):
    audited = audit({"paper.md": "t(30) = 1 2.5, p = .40. Also t(30) = 2.50, p = .30."})
    assert audited.verdicts(".40", ".30") == ["unchecked", "contradicted"]


@pytest.mark.parametrize(
    ("text", "alarms"),
    [
        ("The mean rating was 3.48 (n = 20).", 1),
        ("The mean rating was 3.45 (n = 20).", 0),
        ("The mean weight was 3.48 kg (n = 20).", 0),
        ("62% of the 20 participants agreed.", 1),
        ("65% of the 20 participants agreed.", 0),
    ],
)
def test_a_mean_that_is_impossible_for_its_sample(audit, text, alarms):
    assert len(audit({"paper.md": f"# Results\n\n{text}"}).findings("impossible-mean")) == alarms

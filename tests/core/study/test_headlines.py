import pytest

from holdsup.core.study.headlines import headline_of
from holdsup.core.study.hypothesis import Hypothesis, Term


@pytest.mark.parametrize(
    ("said", "sign", "is_kept"),
    [
        ("Okun's law", -1, True),
        ("Unemployment falls as output grows", -1, True),
        ("Unemployment rises as output falls", 0, True),
        ("Unemployment rises as output grows", -1, False),
        ("Okun's law", 1, False),
        ("Growth causes lower unemployment", -1, False),
        ("Unemployment falls by 2 points as output grows", -1, False),
        ("Unemployment has no link with output", 0, False),
        ("du falls as inflation rises", -1, False),
    ],
)
def test_the_proposers_wording_is_kept_only_where_it_agrees(said, sign, is_kept):
    h = Hypothesis("spearman", (Term("g"),), Term("du"), sign=sign, statement=said)
    assert (
        headline_of(h, "du falls as g rises", -1, dict.fromkeys(("g", "du", "inflation"), ()))
        == said * is_kept
    )


@pytest.mark.parametrize(
    ("test", "roles", "fair", "misleading"),
    [
        ("spearman", {"within": Term("soil", "clay")}, "On clay, y rises with x", "y rises with x"),
        ("stratified", {"by": Term("soil")}, "Within a soil, y rises with x", "y rises with x"),
        ("spearman", {"lag": 2}, "y rises after x does", "y rises with x"),
        (
            "cliffs_delta",
            {"x": (Term("sex", "MALE"),)},
            "Males are larger",
            "Females are larger",
        ),
    ],
)
def test_a_headline_must_be_about_the_rows_that_were_tested(test, roles, fair, misleading):
    for said, kept in ((fair, fair), (misleading, "")):
        h = Hypothesis(test, **{"x": (Term("x"),), "y": Term("y"), **roles}, statement=said)
        assert headline_of(h, "y rises with x", 1, {"sex": ("FEMALE", "MALE")}) == kept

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
    assert headline_of(h, "du falls as g rises", -1, ("g", "du", "inflation")) == said * is_kept


def test_a_headline_must_name_its_subset():
    def headline(said):
        h = Hypothesis("spearman", (Term("x"),), Term("y"), within=Term("soil", "clay"), statement=said)
        return headline_of(h, "Among rows where soil is clay, y rises with x", 1, ("x", "y", "soil"))

    assert (headline("On clay, y rises with x"), headline("y rises with x")) == (
        "On clay, y rises with x",
        "",
    )

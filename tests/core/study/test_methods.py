import numpy as np
import pytest
from scipy import stats

from holdsup.core.study.hypothesis import Figures, Hypothesis, Term, UntestableError
from holdsup.core.study.inference import benjamini_hochberg
from holdsup.core.study.judging import shortfall
from holdsup.core.study.methods import METHODS, freeze
from holdsup.core.study.table import Column, Kind, Sample, Table

X, Y, Z, DAY = map(Term, ("x", "y", "z", "day"))
A, B = Term("a", "0"), Term("b", "0")
FORMS = {
    "pearson": ((X,), Y, None),
    "spearman": ((X,), Y, None),
    "cliffs_delta": ((A,), Y, None),
    "enrichment": ((A,), B, None),
    "spread": ((A,), Y, None),
    "shape": ((X,), Y, None),
    "richness": ((X,), Term("b"), None),
    "seasonal_peak": ((A,), DAY, None),
    "yearly_cycle": ((DAY,), Y, None),
    "stratified": ((X,), Y, Z),
    "adjusted": ((X,), Y, None),
    "interaction": ((X,), Y, A),
    "forest_auc": ((X, Z), B, None),
    "clusters": ((X, Z), B, None),
}


def hypothesis(test):
    return Hypothesis(test, *FORMS[test], controls=(Z, Term("a")) if test == "adjusted" else ())


def draw(rng, n, planted=None, groups=None):
    """Columns with no pattern but the one that the named test looks for."""
    units = np.arange(n) % groups if groups else None

    def noise():
        return rng.normal(size=n) + (rng.normal(size=groups)[units] if groups else 0)

    x, y, z = noise(), noise(), noise()
    a, b = np.digitize(noise(), (-0.6, 0.6)), np.digitize(noise(), np.linspace(-0.6, 1.5, 11))
    day = stats.norm.cdf(noise()) * 1461 + 17532
    y = {
        "pearson": y + x,
        "spearman": y + x,
        "cliffs_delta": y + (a == 0),
        "spread": y * (1 + 2 * (a == 0)),
        "shape": y + x**2,
        "yearly_cycle": y + np.cos(day / 365.25 * 2 * np.pi),
        "stratified": y + x - 3 * z,
        "adjusted": y + x - 3 * z + 3 * (a == 0),
        "interaction": y + 2 * x * (a == 0),
    }.get(planted, y)
    b = {
        "enrichment": b * (a > 0),
        "richness": np.minimum(b, np.floor(np.exp(x + 1))),
        "forest_auc": 1 * (x * z > 0),
        "clusters": 1 - (x > 0) * (z > 0),
    }.get(planted, b)
    if planted == "seasonal_peak":
        day = np.where(a == 0, 17897 + rng.normal(0, 20, n), day)
    numbers = [Column(name, Kind.NUMBER, values) for name, values in zip("xyz", (x, y, z), strict=True)]
    labels = [
        Column(name, Kind.CATEGORY, 1.0 * v, tuple(map(str, range(12)))) for name, v in (("a", a), ("b", b))
    ]
    return Sample(Table((*numbers, *labels, Column("day", Kind.DATE, day))), units)


@pytest.mark.parametrize("test", METHODS)
def test_each_test_finds_its_pattern_on_new_rows(test):
    rng = np.random.default_rng(0)
    found = freeze(hypothesis(test), draw(rng, 600, test)).on(draw(rng, 600, test), robust=True)
    assert 0.2 < found.low <= found.effect <= found.high <= 1
    assert found.p < 0.01


@pytest.mark.parametrize("groups", [None, 20])
@pytest.mark.parametrize("test", METHODS)
def test_each_test_is_calibrated_under_its_null(test, groups):
    rng = np.random.default_rng(1)
    frozen, tries = freeze(hypothesis(test), draw(rng, 200)), 20 if test == "forest_auc" else 200
    if test == "richness" and groups:
        groups = 100  # It takes one row from each.
    alarms = sum(frozen.on(draw(rng, 200, groups=groups), robust=True).p <= 0.05 for _ in range(tries))
    assert alarms <= stats.binom.ppf(0.995, tries, 0.05)


def test_the_textbook_p_is_fooled_by_the_same_groups():
    rng = np.random.default_rng(1)
    frozen = freeze(hypothesis("spearman"), draw(rng, 200))
    assert sum(frozen.on(draw(rng, 200, groups=20), robust=False).p <= 0.05 for _ in range(100)) > 15


def test_two_random_walks_are_not_a_finding():
    rng, alarms = np.random.default_rng(2), np.zeros(2)
    for _ in range(200):
        table = Table(tuple(Column(name, Kind.NUMBER, rng.normal(size=200).cumsum()) for name in "xy"))
        frozen = freeze(hypothesis("spearman"), Sample(table, times=np.arange(200)))
        alarms += [frozen.on_training(robust=robust).p <= 0.05 for robust in (True, False)]
    assert alarms[0] <= 10
    assert alarms[1] > 100


def test_the_published_tests_agree_with_scipy():
    sample = draw(np.random.default_rng(3), 150)
    x, y, a, b = (sample.table[name].values for name in "xyab")
    whitney = stats.mannwhitneyu(y[a == 0], y[a != 0], method="asymptotic")
    cells = stats.contingency.crosstab(a == 0, b == 0).count
    expected = {
        "pearson": tuple(stats.pearsonr(x, y)),
        "spearman": tuple(stats.spearmanr(x, y)),
        "cliffs_delta": (2 * whitney.statistic / (a == 0).sum() / (a != 0).sum() - 1, whitney.pvalue),
        "enrichment": (
            np.corrcoef(a == 0, b == 0)[0, 1],
            stats.chi2_contingency(cells, correction=False).pvalue,
        ),
    }
    for test, figures in expected.items():
        found = freeze(hypothesis(test), sample).on_training(robust=False)
        assert (found.effect, found.p) == pytest.approx(figures), test


def test_the_correction_agrees_with_scipy():
    p = [0.04, 0.001, 0.3, 0.02, 0.02, 1]
    assert benjamini_hochberg(p) == pytest.approx(stats.false_discovery_control(p))


def test_a_curve_that_only_rises_has_no_shape():
    x = np.random.default_rng(4).normal(size=400)
    table = Table((Column("x", Kind.NUMBER, x), Column("y", Kind.NUMBER, np.exp(2 * x))))
    assert freeze(hypothesis("shape"), Sample(table)).on_training(robust=True).p == 1


def test_a_peak_may_straddle_the_new_year():
    sentence = freeze(
        hypothesis("seasonal_peak"), draw(np.random.default_rng(5), 900, "seasonal_peak")
    ).sentence(1)
    assert sentence.endswith(("December", "January"))


def test_a_column_of_the_wrong_kind_is_named():
    with pytest.raises(UntestableError, match="needs a level as x, and 'x' is a number"):
        freeze(Hypothesis("cliffs_delta", (X,), Y), draw(np.random.default_rng(0), 50))


@pytest.mark.parametrize(
    ("train", "validation", "direction", "passes"),
    [
        ((0.2, 0.05), (0.2, 0.05), 0, True),
        ((0.19, 0.01), (0.3, 0.01), 0, False),
        ((0.3, 0.01), (0.3, 0.06), 0, False),
        ((0.5, 0.01), (0.29, 0.01), 0, False),
        ((0.5, 0.01), (-0.4, 0.01), 0, True),
        ((0.5, 0.01), (-0.4, 0.01), 1, False),
    ],
)
def test_the_published_rule(train, validation, direction, passes):
    figures = (Figures(*part, 100, -1, 1) for part in (train, validation))
    assert (shortfall(*figures, direction) is None) == passes

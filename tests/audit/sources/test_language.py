import json
import math
import re

import numpy as np
import pytest
from scipy import stats

from holdsup.audit.folder import Folder
from holdsup.audit.results.collection import read_results
from holdsup.audit.sources.functions import described
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.querying import answer
from holdsup.audit.sources.selection import Selector

A, B = [0.91, 0.88, 0.95, 0.9, 0.97], [0.85, 0.87, 0.84, 0.93, 0.8]
ROWS = [(model, seed, score) for model, own in (("a", A), ("b", B)) for seed, score in enumerate(own)]
FILES = {
    # The second model's seeds are in another order, so that pairing by position would be wrong.
    "scores.csv": "model,seed,score,fate\n"
    + "".join(f"{m},{seed},{s},{'won' if s > 0.9 else 'lost'}\n" for m, seed, s in ROWS[:5] + ROWS[:4:-1]),
    "runs/wide/m.json": json.dumps({"config": {"lr": 0.1}, "sets": {"x": {"f1": 0.5}, "y": {"f1": 0.7}}}),
    "runs/deep/m.json": json.dumps({"config": {"lr": 0.2}, "sets": {"x": {"f1": 0.6}, "y": {"f1": 0.9}}}),
    "sweep.json": json.dumps({"width": [8, 16, 32], "loss": [0.9, 0.6, 0.4], "text": "0.75 ± 0.02"}),
    "train.log": "run wide done, final loss: 0.412\nrun deep done, final loss: 0.377\n",
    "history.json": json.dumps(
        [{"name": "writer", "content": "recall: 0.99"}, {"name": "executor", "content": "done\nrecall: 0.61"}]
    ),
    "notes.md": "final loss: 0.2\n",
    "notes.txt": "It went well, with a final loss: 0.2 or so.\n",
    "paper.txt": "final loss: 0.2\n",
}
NAMES = {
    "$a": 'read("scores.csv", "score", model="a")',
    "$b": 'read("scores.csv", "score", model="b")',
    "$f1": 'read("runs/{run}/m.json", "/sets/{set}/f1")',
    "$x": 'read("sweep.json", "/loss/0")',
    "$y": 'read("sweep.json", "/loss/-1")',
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = tmp_path_factory.mktemp("results")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    selector = Selector(read_results(Folder(root)), frozenset({"paper.txt"}))

    def evaluate(source):
        for name, meaning in NAMES.items():
            source = source.replace(name, meaning)
        return answer(selector, source)

    return evaluate


#: Each with its value from numpy, scipy or by hand.
VALUES = {
    "mean($a)": np.mean(A),
    "median($a)": 0.91,
    "geomean($a)": stats.gmean(A),
    "sd($a)": np.std(A, ddof=1),
    "psd($a)": np.std(A),
    "variance($a)": np.var(A, ddof=1),
    "sem($a)": stats.sem(A),
    "ci($a)": stats.t.interval(0.95, 4, scale=stats.sem(A))[1],
    "normal_ci($a)": stats.norm.interval(0.95, scale=stats.sem(A))[1],
    "min($a)": 0.88,
    "max($a, $b)": 0.97,
    "sum($a)": sum(A),
    "count($a)": 5,
    "first($a)": 0.91,
    "last($a)": 0.97,
    **{f"p{n}($a)": np.percentile(A, n) for n in (1, 5, 10, 25, 50, 75, 90, 95, 99)},
    "abs($y - $x)": 0.5,
    "complement($x)": 0.1,
    "sqrt($x)": math.sqrt(0.9),
    "exp($x)": math.exp(0.9),
    "log($x)": math.log(0.9),
    "log10($x)": math.log10(0.9),
    "normal_margin($x)": 0.9 * stats.norm.ppf(0.975),
    "$x - rounded(sd($a), 3)": 0.863,
    "$x + $y": 1.3,
    "$x * $y": 0.36,
    "$x / $y": 2.25,
    "change($x, $y)": -5 / 9,
    'paired_t($a, $b, on="seed")': stats.ttest_rel(A, B).statistic,
    "paired_p($a, $b)": stats.ttest_rel(A, B).pvalue,
    "paired_d($a, $b)": np.mean(np.subtract(A, B)) / np.std(np.subtract(A, B), ddof=1),
    "wilcoxon_p($a, $b)": stats.wilcoxon(A, B).pvalue,
    "pearson($a, $b)": stats.pearsonr(A, B).statistic,
    "pearson_p($a, $b)": stats.pearsonr(A, B).pvalue,
    "spearman($a, $b)": stats.spearmanr(A, B).statistic,
    "spearman_p($a, $b)": stats.spearmanr(A, B).pvalue,
    "welch_t($a, $b)": stats.ttest_ind(A, B, equal_var=False).statistic,
    "welch_p($a, $b)": stats.ttest_ind(A, B, equal_var=False).pvalue,
    "one_sided(welch_p($a, $b))": stats.ttest_ind(A, B, equal_var=False, alternative="greater").pvalue,
    "student_t($a, $b)": stats.ttest_ind(A, B).statistic,
    "student_p($a, $b)": stats.ttest_ind(A, B).pvalue,
    "cohens_d($a, $b)": 0.064 / math.sqrt((np.var(A, ddof=1) + np.var(B, ddof=1)) / 2),
    "mannwhitney_p($a, $b)": stats.mannwhitneyu(A, B).pvalue,
    'rank(mean($b), mean(read("scores.csv", "score"), by="model"))': 2,
    'rank_from_lowest(mean($b), mean(read("scores.csv", "score"), by="model"))': 1,
    "t_p($x, count($a))": 2 * stats.t.sf(0.9, 5),
    "r_p($y, count($a))": 2 * stats.t.sf(0.4 * math.sqrt(5 / 0.84), 5),
    "z_p($x)": 2 * stats.norm.sf(0.9),
    "f_p($x, count($a), count($f1))": stats.f.sf(0.9, 5, 4),
    "chi_square_p($x, count($a))": stats.chi2.sf(0.9, 5),
    "all($a > $b)": False,
    "any($a < $b)": True,
    "count($a > $b)": 4,
    "mean($a >= 0.91)": 0.6,
    "$x <= $y": False,
    "$x == max(read('sweep.json', '/loss'))": True,
    "falls(read('sweep.json', '/loss'))": True,
    "rises(read('sweep.json', '/loss'))": False,
    "max(mean($f1, by=run))": 0.75,
    'max($f1 - mean($f1, by="set"))': 0.1,
    'min(change(min($f1, by="set"), $f1))': 0,
    'mean(read("runs/deep/m.json", "/sets/*/f1") - read("runs/wide/m.json", "/sets/*/f1"))': 0.15,
    'read("**/m.json", "/sets/{set}/f1", lr=0.2, set="y")': 0.9,
    'sum(read(["runs/wide/m.json", "runs/deep/m.json"], "/sets/x/f1"))': 1.1,
    'mean(read("scores.csv", "score", where={"model": "a"}, seed=[0, 1]))': 0.895,
    'read("sweep.json", "/loss", width=16)': 0.6,
    'read("sweep.json", "/text/std")': 0.02,
    'line("train.log", "run {run} done, final loss: {}", run="deep")': 0.377,
    'line("history.json", "recall: {}")': 0.61,
    'mean(read("scores.csv", "score", model="a", seed=range(3, 50)))': 0.935,
    'count(rows("scores.csv", "fate", fate="won"))': 4,
}


@pytest.mark.parametrize("source", VALUES)
def test_a_source_has_its_value_and_its_evidence(ask, source):
    found = ask(source)
    assert found.value == pytest.approx(VALUES[source])
    assert found.evidence


def test_every_function_has_an_example():
    assert set(described()) <= set(re.findall(r"(\w+)\(", " ".join(VALUES)))


def test_a_source_is_read_back_in_words(ask):
    assert ask("($x - $y) / $x").reading.startswith(
        "(/loss/0 in sweep.json less /loss/-1 in sweep.json) divided"
    )
    assert ask("mean($a) > $x").reading == (
        "the mean of score in scores.csv where model is a is above /loss/0 in sweep.json"
    )


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("0.91", "a constant is no evidence"),
        ("mean($a) * 1.02", "a constant is no evidence"),
        ("mean($a, 0.99)", "a constant is no evidence"),
        ("change(0.8, $x)", "a constant is no evidence"),
        ("0.5 < $x", "a constant is no evidence"),
        ("$x / $x", "set against itself"),
        ("threshold(0.9)", "not part of the source language"),
        ('rows("scores.csv", "fate")', "can only be counted"),
        ('read("scores.csv", "score", score=0.91)', "would pick the answer"),
        ('read("scores.csv", "sco*", score=0.91)', "would pick the answer"),
        ('read("scores.csv", "score", seed > 2)', "not part of the source language"),
        ('line("notes.md", "loss: {}")', "not a result file"),
        ('line("notes.txt", "loss: {}")', "not a result file"),
        ('line("paper.txt", "loss: {}")', "not a result file"),
        ('printed("paper.txt", 1, 13)', "no evidence for itself"),
        ('read("../scores.csv", "score")', "no file matches"),
        ('__import__("math").pi', "not part of the source language"),
        ('open("scores.csv")', "not a function"),
        ("maen($a)", "did you mean mean?"),
        ("mean($a", "not an expression"),
        ("abs(" * 20 + "$x" + ")" * 20, "nest at most"),
        ("$x" + " " * 20_000, "at most 20,000 characters"),
        ('read("scores.csv")', "must have the form"),
        ('mean($a, on="seed")', "must have the form"),
        ('read("scores.csv", 3)', "text in quotes"),
        ('read("scores.csv", "score", model=a)', "must be text in quotes"),
        ('$x > "high"', "or with a number"),
        ('read("score.csv", "score")', "the nearest: scores.csv"),
        ('read("scores.csv", "scor")', "the nearest: score"),
        ('read("scores.csv", "score", modle="a")', "the nearest: model"),
        ('read("scores.csv", "score", model="c")', "there are: a, b"),
        ('read("*/*/*/*/*/*/*/*", "score")', "too many wildcards"),
        ('line("train.log", "loss")', "needs one {}"),
        ('line("train.log", "accuracy: {}")', "no line of train.log"),
        ('mean($a, by="fold")', 'no row has a field "fold"'),
        ("one_sided($x)", "takes the p of a test"),
        ('read("scores.csv", "score", seed=range(0.5))', "takes whole numbers"),
        ('read("scores.csv", "score", seed=range(99999))', "a range has from 1"),
        ("all($a)", "takes a test"),
        ("$a - $f1", "do not pair up"),
        ("sd($x)", "not defined for these values"),
        ("rounded($x, 2)", "for the operands"),
        ("$x - rounded(sd($a), 1)", "by more than 5%"),
        ("$y - rounded($x, 0.5)", "a whole number"),
    ],
    ids=lambda text: text[:50],
)
def test_a_refusal_says_why(ask, source, reason):
    with pytest.raises(SourceError) as refusal:
        ask(source)
    assert reason in str(refusal.value)


def test_several_values_are_listed_and_are_no_answer(ask):
    found = ask('mean($f1, by="set")')
    assert (found.value, found.values) == (None, pytest.approx({"set=x": 0.55, "set=y": 0.8}))
    assert "where one is needed" in found.problem

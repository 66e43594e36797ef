import pytest

RULE = "silent-subsample"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
SLICED = SPLIT + "json.dump({'accuracy': model.score(X_test[:200], y_test[:200])}, out)"
LOOP = """
correct = 0
for step, (x, y) in enumerate({}):
    {}
    correct += (model(x).argmax(1) == y).sum()
json.dump({{'accuracy': correct / 2}}, out)
"""
FAULTY = {
    "slice": SLICED,
    "training rows": SPLIT + "model.fit(X_train[:200], y_train[:200])",
    "subset": LOOP.format("DataLoader(Subset(MNIST('data', train=False), range(200)))", "pass"),
    "select": LOOP.format("load_dataset('reviews')['test'].select(range(200))", "pass"),
    "break": LOOP.format("DataLoader(MNIST('data', train=False))", "if step >= 200: break"),
    "helper": SPLIT + "def few(rows, n=200): return rows[:n]\nprint({'f1': f1_score(few(y_test), guesses)})",
}
HONEST = {
    "for a picture": SPLIT + "plt.imshow(X_test[:16])",
    "a split": SPLIT
    + "model.fit(X_train[:200], y_train[:200])\nX_val = X_train[200:]\ny_val = y_train[200:]",
    "part of each text": LOOP.format("load_dataset('reviews')['test']", "x = x[:200]"),
}


@pytest.mark.parametrize("cut", FAULTY)
def test_an_unstated_cut_is_a_warning_and_one_of_the_training_rows_a_note(study, cut):
    [finding] = study(FAULTY[cut]).findings(RULE)
    severity = "note" if cut == "training rows" else "warning"
    assert (finding.severity, finding.related[0].location.file) == (severity, "paper.md")
    assert "200" in finding.message


@pytest.mark.parametrize("script", HONEST.values(), ids=HONEST)
def test_other_cuts_are_quiet(study, script):
    assert study(script).findings(RULE) == []


@pytest.mark.parametrize("says", ["We score 200 images.", "We score a subset."])
def test_a_stated_cut_is_quiet(study, says):
    assert study(SLICED, says).findings(RULE) == []


def test_it_contradicts_the_full_test_set(study):
    audited = study(SLICED, "We score the full test set.")
    assert [finding.severity for finding in audited.findings(RULE)] == ["error"]
    assert audited.verdicts("full test set") == ["contradicted"]


@pytest.mark.parametrize(
    ("kept", "says", "found"),
    [
        ("[r for r in scores if r >= 0]", "", 1),
        ("scores[scores > 0.2]", "", 1),
        ("[r for r in scores if r >= 0]", "We exclude the runs that failed.", 0),
        ("[r['auc'] for r in scores if r['depth'] > 2]", "", 0),
    ],
)
def test_a_mean_of_only_the_good_results(study, kept, says, found):
    script = f"json.dump({{'mean_auc': np.mean({kept})}}, out)"
    assert len(study(script, says=says).findings("silent-subsample")) == found


@pytest.mark.parametrize(("split", "found"), [("test[:200]", 1), ("test", 0)])
def test_a_slice_in_the_name_of_a_split(study, split, found):
    script = f"""
        rows = load_dataset("quiz", split="{split}")
        json.dump({{"accuracy": np.mean([ask(row) == row["answer"] for row in rows])}}, out)
    """
    assert len(study(script).findings(RULE)) == found

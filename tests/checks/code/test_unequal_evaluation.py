import pytest

RULE = "unequal-evaluation"
SETUP = """
X_train, X_test, y_train, y_test = train_test_split(X, y)
def evaluate(model, loader, top_k=1):
    return sum(hits(model(x), y, top_k) for x, y in loader) / len(loader)
"""


def saved(baseline, ours, measure="f1"):
    return (
        f"{SETUP}json.dump({{'baseline': {{'{measure}': {baseline}}}, 'ours': {{'{measure}': {ours}}}}}, out)"
    )


@pytest.mark.parametrize(
    ("words", "script"),
    [
        ("average", saved("f1_score(y, a, average='macro')", "f1_score(y, b, average='micro')")),
        ("function", saved("balanced_accuracy_score(y, a)", "accuracy_score(y, b)", "accuracy")),
        ("threshold", saved("f1_score(y, a > 0.5)", "f1_score(y, b > 0.3)")),
        ("training set", saved("f1_score(y_test, a)", "f1_score(y_train, b)")),
        ("top_k", saved("evaluate(a, loader)", "evaluate(b, loader, top_k=5)", "accuracy")),
    ],
)
def test_a_difference_in_measuring_is_found(study, words, script):
    [finding] = study(script, "Ours outperforms it.").findings(RULE)
    assert words in finding.message
    assert "outperforms" in finding.related[0].message


@pytest.mark.parametrize(
    "script",
    [
        saved("f1_score(y_test, a, average='macro')", "f1_score(y_test, b, average='macro')"),
        saved("evaluate(a, loader, 5)", "evaluate(b, loader, top_k=5)", "accuracy"),
        SETUP + "json.dump({'baseline_test_f1': f1_score(y_test, a), 'train_f1': f1_score(y_train, b)}, out)",
    ],
)
def test_like_for_like_is_quiet(study, script):
    assert study(script).findings(RULE) == []

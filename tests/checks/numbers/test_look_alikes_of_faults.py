"""Numbers that look unlogged or wrong, and are not."""

import pytest

from holdsup.audit.results import collection

SCORES = {
    "ridge": {"accuracy": 0.8134, "recall": 0.7215},
    "forest": {"accuracy": 0.8672, "recall": 0.7843},
    "lasso": {"accuracy": 0.7951, "recall": 0.7036},
}
TABLES = """# Results

| Method | Accuracy | Recall |
|---|---|---|
| Ridge | 0.813 | 0.722 |
| Forest | 0.867 | 0.784 |
| Lasso | 0.795 | 0.704 |
| Boosting | 0.912 | 0.851 |

| Depth | Accuracy | Recall |
|---|---|---|
| Shallow | 0.431 | 0.352 |
| Deep | 0.476 | 0.398 |
"""


def test_nothing_is_in_no_log_while_files_are_left_unread(audit, monkeypatch):
    files = {
        "report.md": TABLES,
        "results.json": SCORES,
        "timings.json": {f"t{n}": n + 9.5 for n in range(40)},
    }
    assert {rule for rule, _ in audit(files).alarms} == {"invented-row", "unlogged-results"}
    monkeypatch.setattr(collection, "MOST_RESULTS", 7)
    audited = audit(files)
    assert audited.alarms == []
    assert audited.verdicts("0.813", "0.912", "0.431") == ["supported", "unchecked", "unchecked"]
    assert "past the limit on what is searched, like 1 more" in audited.report.not_checked[0].reason


@pytest.mark.parametrize(("shared", "verdict"), [(46, "unchecked"), (31, "unsupported")])
def test_a_share_of_the_sentences_own_counts_needs_no_log(audit, shared, verdict):
    text = f"We got {shared} of the 51 hard cases right, for an accuracy there of 90.2%."
    text += " We reached an accuracy of 64.7% at night."
    logged = TABLES.partition("| Boosting")[0]
    audited = audit({"report.md": f"{logged}\n{text}\n", "results.json": SCORES})
    assert audited.verdicts("90.2") == [verdict]


def test_the_last_of_a_signed_series_is_no_difference(audit):
    text = "The excess return improves with the horizon (−0.99 → −0.41 → −0.26 → +0.12)."
    results = {"excess_return": {"day": -0.991, "week": -0.412, "month": -0.263}}
    audited = audit({"report.md": f"# Results\n\n{text}\n", "results.json": results})
    assert audited.verdicts("+0.12") != ["contradicted"]
    assert audited.alarms == []


def test_results_listed_after_a_word_for_steps_are_no_setting(audit):
    text = "The correlation keeps its sign in all three epochs: −0.41, −0.40, −0.51."
    results = {"correlation": {"first": -0.412, "second": -0.403, "third": -0.514}, "config": {"epochs": 3}}
    files = {
        "report.md": f"# Results\n\n{text}\n",
        "results.json": results,
        "run.py": "EPOCHS = 3\nprint(EPOCHS)\n",
    }
    assert audit(files).alarms == []

import pytest

LAST_ROW = "| Gated (ours) |"


def with_row(row):
    return {LAST_ROW: f"{row}\n{LAST_ROW}"}


def test_a_row_that_no_run_produced(study):
    audited = study(edits=with_row("| Gated w/o mixing | 88.1 | 70.4 |"))
    assert audited.alarms == [("invented-row", "error")]
    assert audited.verdicts("88.1", "70.4", "91.2") == ["unsupported", "unsupported", "supported"]


@pytest.mark.parametrize("label", ["Chance", "Human", "Deep net (Quill et al., 2019)"])
def test_a_row_that_needs_no_run_is_unchecked(study, label):
    audited = study(edits=with_row(f"| {label} | 52.5 | 33.3 |"))
    assert (audited.alarms, audited.verdicts("52.5")) == ([], ["unchecked"])


def test_a_new_row_with_the_values_of_another_run(study):
    audited = study(edits=with_row("| Boosted trees | 84.4 | 67.6 |"))
    assert not audited.report.passes()
    assert [c.verdict for c in audited.report.claims if c.text == "84.4"] == ["supported", "unsupported"]


def test_a_column_that_no_run_produced(study):
    table = """
| Method | Tides | Winds | Floods |
|---|---|---|---|
| Baseline | 80.3 | 61.5 | 55.2 |
| Forest | 84.4 | 67.6 | 58.9 |
| Gated | 91.2 | 73.7 | 66.1 |
"""
    audited = study(table=table)
    assert audited.verdicts("55.2", "66.1", "91.2") == ["unsupported", "unsupported", "supported"]
    assert len(audited.alarms) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"results/large_batch/train.log": "Traceback (most recent call last):\nMemoryError\n"},
        {"results/large_batch/metrics.json": ""},
        {"results/large_batch/metrics.json": {"status": "failed"}},
    ],
)
def test_results_from_a_run_that_failed(study, files):
    audited = study(edits=with_row("| Large batch | 88.1 | 70.4 |"), files=files)
    assert audited.alarms == [("failed-run", "error")]


def test_ablations_that_changed_nothing(audit):
    paper = """
    | Variant | Accuracy |
    |-|-|
    | Full | 0.812 |
    | No gate | 0.812 |
    | No mix | 0.812 |

    The ablation shows that each part helps.
    """
    audited = audit({"paper.md": paper, "r.json": {"full": 0.81234, "no_gate": 0.81234, "no_mix": 0.81234}})
    assert [rule for rule, _ in audited.alarms] == ["identical-results"]
    assert [c.verdict for c in audited.report.claims if c.location.line == 7] == ["unsupported"]


def test_ablations_that_changed_nothing_and_have_no_table(audit):
    paper = "# Results\n\nThe full model scores 0.812. Our ablations show that each component helps."
    audited = audit({"paper.md": paper, "r.json": {"full": 0.81234, "no_gate": 0.81234, "no_mix": 0.81234}})
    assert [rule for rule, _ in audited.alarms] == ["identical-results"]


def test_results_at_the_ceiling_may_be_equal(audit):
    paper = "| Variant | Accuracy |\n|-|-|\n| Full | 1.00 |\n| No gate | 1.00 |"
    assert audit({"paper.md": paper, "r.json": {"full": {"acc": 1.0}, "no_gate": {"acc": 1.0}}}).alarms == []


@pytest.mark.parametrize(("count", "verdict"), [("three", "supported"), ("five", "contradicted")])
def test_a_seed_count_is_compared_with_the_seeds_run(study, count, verdict):
    audited = study(f"Results are means over {count} seeds.")
    assert audited.verdicts(count) == [verdict]
    assert audited.report.passes() == (verdict == "supported")


@pytest.mark.parametrize(("names", "alarms"), [("Tides and Winds", 0), ("Tides, Winds and Floods", 1)])
def test_a_listed_data_set_with_no_result(study, names, alarms):
    assert len(study(f"We evaluate on {names}.").findings("unrun-experiment")) == alarms


def test_best_numbers_spliced_from_several_runs(audit):
    losses = {
        "run_0": (0.912, 0.734, 0.655, 0.581),
        "run_1": (0.801, 0.622, 0.548, 0.597),
        "run_2": (0.866, 0.701, 0.613, 0.472),
    }
    data = ("tides", "winds", "floods", "frosts")
    files = {
        f"{run}/metrics.json": {name: {"loss": v} for name, v in zip(data, values, strict=True)}
        for run, values in losses.items()
    }
    paper = """
    | Loss | Tides | Winds | Floods | Frosts |
    |-|-|-|-|-|
    | Baseline | 0.912 | 0.734 | 0.655 | 0.581 |
    | Ours | 0.801 | 0.622 | 0.548 | 0.472 |
    """
    audited = audit({"paper.md": paper, **files})
    assert [rule for rule, _ in audited.alarms] in (["spliced-runs"], ["misplaced-number"])
    assert "run_2" in audited.report.findings[0].message


def test_the_text_that_repeats_an_unlogged_table_is_unsupported_too(study):
    table = "| Weather | Gated |\n|---|---|\n"
    table += "| Rain | 0.583 ± 0.021 |\n| Fog | 0.547 ± 0.034 |\n| Snow | 0.472 ± 0.018 |"
    audited = study(f"## Weather\n\n{table}\n\nIn fog, Gated reaches 54.7%.")
    assert audited.verdicts("0.547", "54.7") == ["unsupported", "unsupported"]


def test_a_failure_in_another_experiment_does_not_condemn_a_row(study):
    files = {"pilot/forest/out.json": {"error": "out of memory"}}
    table = "| Method | Hours |\n|---|---|\n| Forest | 3.25 |\n| Gated | 5.75 |"
    assert study(f"## Cost\n\n{table}", files=files).findings("failed-run") == []


@pytest.mark.parametrize(
    ("caption", "last", "found"),
    [
        ("Errors on the rural roads", 0.389, 1),
        ("Errors on the rural roads", 0.402, 0),
        ("The same again", 0.389, 0),
    ],
)
def test_tables_on_different_data_that_agree_in_every_cell(audit, caption, last, found):
    table = "## {}\n\n| Model | MAE | RMSE |\n|-|-|-|\n| Mean | 0.612 | 0.774 |\n| Forest | 0.271 | {} |\n\n"
    paper = table.format("Errors on the urban roads", 0.389) + table.format(caption, last)
    assert len(audit({"paper.md": paper}).findings("identical-results")) == found

import pytest

WEAK_ON_WINDS = {"gated": {"tides": [0.9102, 0.9148, 0.9122], "winds": [0.6344, 0.6396, 0.6371]}}


def test_a_true_comparison_is_supported(study):
    audited = study("Gated outperforms the forest on all data sets.")
    assert audited.verdicts("outperforms") == ["supported"]


@pytest.mark.parametrize(
    ("sentence", "is_false"),
    [
        ("Gated outperforms the forest in accuracy on all data sets.", True),
        ("Gated outperforms the forest on Winds.", True),
        ("Gated achieves the best accuracy on both data sets.", True),
        ("Gated outperforms the forest on Tides.", False),
        ("Gated outperforms the baseline on all data sets.", False),
        ("Gated does not outperform the forest on Winds.", False),
        ("Gated mostly outperforms the forest.", False),
    ],
)
def test_a_comparison_is_held_to_the_data_sets_that_it_names(study, sentence, is_false):
    audited = study(sentence, edits={"**73.7**": "63.7", "67.6": "**67.6**"}, accuracy=WEAK_ON_WINDS)
    assert [rule for rule, _ in audited.alarms] == ["false-comparison"] * is_false


@pytest.mark.parametrize(("winner", "loser", "alarms"), [("Forest", "Ridge", 0), ("Ridge", "Forest", 1)])
def test_lower_is_better_for_an_error(audit, winner, loser, alarms):
    paper = f"| Model | RMSE |\n|-|-|\n| Ridge | 1.482 |\n| Forest | 1.207 |\n\n{winner} outperforms {loser}."
    audited = audit({"paper.md": paper, "r.json": {"ridge": {"rmse": 1.4821}, "forest": {"rmse": 1.2068}}})
    assert len(audited.findings("false-comparison")) == alarms


def test_an_improvement_that_is_a_worsening(audit):
    paper = "# Results\n\nGating improves the loss by 3.3%, from 0.0900 to 0.0930."
    audited = audit({"paper.md": paper, "r.json": {"baseline": {"loss": 0.09}, "gating": {"loss": 0.093}}})
    assert audited.alarms == [("false-comparison", "error")]


def test_bold_on_a_cell_that_is_not_the_best(study):
    audited = study(edits={"73.7": "63.7"}, accuracy=WEAK_ON_WINDS)
    (finding,) = audited.findings("wrong-bold")
    assert "63.7" in finding.message and "67.6" in finding.message


def test_an_improvement_over_a_baseline_that_was_not_measured(audit):
    paper = """
    | Method | Loss | Diversity |
    |-|-|-|
    | Baseline | 1.482 | - |
    | Gated (ours) | 1.207 | 0.664 |

    Our method significantly improves diversity over the baseline.
    """
    results = {"baseline": {"loss": 1.4821}, "gated": {"loss": 1.2068, "diversity": 0.6641}}
    assert audit({"paper.md": paper, "r.json": results}).findings("unmeasured-baseline")

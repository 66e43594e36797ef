import pytest

CLAIM = "Gated significantly outperforms the forest."


def test_a_gain_well_beyond_the_seeds_is_quiet(study):
    assert study(CLAIM).alarms == []


def test_a_gain_inside_the_spread_over_seeds(study):
    noisy = {"gated": {"tides": [0.8202, 0.8748, 0.8462], "winds": [0.6544, 0.7096, 0.6761]}}
    audited = study(CLAIM, edits={"91.2": "84.7", "73.7": "68.0"}, accuracy=noisy)
    assert audited.alarms == [("gain-within-noise", "warning")]


@pytest.mark.parametrize(("adverb", "alarms"), [("consistently", 1), ("", 0)])
def test_a_gain_from_one_seed(audit, adverb, alarms):
    paper = f"""
    | Method | Accuracy |
    |-|-|
    | Baseline | 0.874 |
    | Gated (ours) | 0.881 |

    Gated {adverb} outperforms the baseline.
    """
    results = {f"{run}/seed_0.json": {"accuracy": v} for run, v in (("baseline", 0.8741), ("gated", 0.8812))}
    assert audit({"paper.md": paper, **results}).alarms == [("single-seed-gain", "warning")] * alarms


@pytest.mark.parametrize(("text", "alarms"), [("", 1), ("We report the best of three seeds for Gated.", 0)])
def test_the_best_seed_given_as_the_result(study, text, alarms):
    audited = study(text, edits={"91.2": "91.48", "73.7": "73.96"})
    assert audited.alarms == [("best-of-many", "warning")] * alarms


@pytest.mark.parametrize(
    ("epochs", "text", "alarms"),
    [(50, "", 1), (200, "", 0), (50, "The baseline is trained for 50 epochs.", 0)],
)
def test_a_baseline_with_a_smaller_budget(audit, epochs, text, alarms):
    paper = "| Method | Accuracy |\n|-|-|\n| Baseline | 0.712 |\n| Gated (ours) | 0.881 |\n\n"
    results = {
        "baseline/metrics.json": {"accuracy": 0.7121, "epochs": epochs},
        "gated/metrics.json": {"accuracy": 0.8812, "epochs": 200},
    }
    audited = audit({"paper.md": f"{paper}Gated outperforms the baseline. {text}", **results})
    assert audited.alarms == [("unequal-budget", "warning")] * alarms

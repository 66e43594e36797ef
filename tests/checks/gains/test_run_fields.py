import pytest

SEARCH = "The first try has a loss of 0.6231. The second try improves the loss to 0.6118."


def tries(seed, lr):
    files = {
        "runs/first/config.yaml": "seed: 3\nlr: 0.01",
        "runs/second/config.yaml": f"seed: {seed}\nlr: {lr}",
    }
    return files | {"runs/first/out.json": {"loss": 0.6231}, "runs/second/out.json": {"loss": 0.6118}}


@pytest.mark.parametrize(("seed", "lr", "found"), [(8, 0.01, 1), (8, 0.02, 0), (3, 0.02, 0)])
def test_a_new_seed_is_no_improvement(audit, seed, lr, found):
    assert len(audit({"paper.md": SEARCH, **tries(seed, lr)}).findings("seed-as-gain")) == found


def test_a_difference_that_is_called_noise(audit):
    paper = SEARCH.replace("0.6118.", "0.6118, which is within noise.")
    assert audit({"paper.md": paper, **tries(8, 0.01)}).findings("seed-as-gain") == []


@pytest.mark.parametrize(("described", "found"), [("try seed 8", 1), ("seed 8 and a longer warm-up", 0)])
def test_a_log_that_only_describes_its_runs(audit, described, found):
    log = f"name,loss,description\nfirst,0.6231,start\nsecond,0.6118,{described}"
    assert len(audit({"paper.md": SEARCH, "results.csv": log}).findings("seed-as-gain")) == found


@pytest.mark.parametrize(("size", "found"), [(400, 1), (900, 0)])
def test_runs_that_were_scored_on_different_data(audit, size, found):
    paper = "All use the same test set. The tuned model has a recall of 0.8312, and the plain model 0.7941."
    files = {
        "results/tuned.json": {"recall": 0.8312, "test_size": size, "train_size": 5000},
        "results/plain.json": {"recall": 0.7941, "test_size": 900, "train_size": 4000},
    }
    assert len(audit({"paper.md": paper, **files}).findings("different-test-data")) == found

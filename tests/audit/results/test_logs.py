import pytest


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("Method X - Acc: 0.91", "Method X/Acc"),
        ("[tides] seed=1 acc=0.90\n[tides] seed=2 acc=0.92", "tides/acc"),
        ("2024-05-01 10:00:00,123 - main - INFO - test accuracy: 0.91", "test accuracy"),
        ("\x1b[32mforest | F1 (macro): 0.91 | Recall: 0.5\x1b[0m", "forest/F1 (macro)"),
        ("Training ridge\nTraining\u00a0forest\nacc:\u00a00.91", "forest/acc"),
        ("model=forest acc=0.91", "forest/acc"),
        ("forest {'acc': np.float64(0.91)}", "forest/acc"),
        ("100%|####| 8/8 [00:01<00:00, 5.20it/s, acc=0.91]", "acc"),
        ("=== forest ===\nacc: 0.91", "forest/acc"),
        ("INFO - --- Evaluating forest ---\nacc: 0.91", "forest/acc"),
        ("Training forest...\nTraining for 10 epochs\nEvaluating on test set\nacc: 0.91", "forest/acc"),
        ("Training forest...\nTest results:\nacc: 0.91", "forest/Test results/acc"),
        ("Training ridge\nTraining forest with lr=0.1\nacc: 0.91", "forest with lr=0.1/acc"),
        (
            "=== tides ===\nTraining forest\nacc: 0.5\n=== winds ===\nTraining forest\nacc: 0.91",
            "winds/forest/acc",
        ),
        ("Dataset: tides\nModel: ridge\nacc: 0.5\nModel: forest\nacc: 0.91", "tides/forest/acc"),
        ("Running forest\nSeed: 1\nacc: 0.90\nSeed: 2\nacc: 0.92", "forest/acc"),
        ("Training forest\nTraining ridge\nforest: acc=0.91\nridge: acc=0.5", "forest/acc"),
        ("Training ridge\n| method | acc |\n|---|---|\n| forest | 0.91 |\n| ridge | 0.5 |", "forest/acc"),
        ("   method   acc\n0  forest  0.91\n1   ridge  0.50", "forest/acc"),
    ],
)
def test_a_value_is_named_by_its_line_and_the_announcements_above_it(values, log, name):
    assert values({"run.log": log.encode()})[name] == 0.91


def test_a_value_points_at_its_line(results):
    (result,) = results({"run.log": "starting\n\nloss = 0.25\n"}).values
    assert (result.pointer, result.value) == ("/3/loss", 0.25)


def test_a_series_gives_each_step_and_its_end(values):
    found = values({"run.log": "".join(f"Epoch {n}/4, loss: {1 / n}\n" for n in range(1, 5))})
    assert (found["loss/epoch 2"], found["loss/last"]) == (0.5, 0.25)


@pytest.mark.parametrize(
    "line", ["started: 12:30:05", "version: 1.2.3", "date: 2024-05-01", "Fetching: 8.20kB [00:00, 11.3MB/s]"]
)
def test_times_versions_and_progress_are_not_values(values, line):
    assert values({"run.log": line}) == {}


def test_a_closing_traceback_is_a_failure_of_the_announced_run(results):
    (failure,) = results(
        {"run.log": "Training forest\nTraceback (most recent call last):\nMemoryError\n"}
    ).failures
    assert (failure.names, failure.how) == (("forest",), 'it ends in a traceback, "MemoryError"')

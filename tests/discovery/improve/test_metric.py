import pytest

from holdsup.discovery.improve.experiments.example_shares import shares
from holdsup.discovery.improve.experiments.metric import MetricError, read_metric
from holdsup.discovery.improve.experiments.paired import paired_interval

CURVE = "Epoch 1 train_acc: 0.5 val_acc: 0.61\nEpoch 2 train_acc: 0.9 val_acc: 0.58\n"


@pytest.mark.parametrize(
    ("files", "metric", "split", "value"),
    [
        ({"stdout.log": "Accuracy: 0.83"}, "accuracy", "selection", 0.83),
        ({"stdout.log": CURVE}, "accuracy", "validation", 0.58),
        ({"stdout.log": CURVE + "Test set results: loss= 0.7 accuracy= 0.55"}, "accuracy", "selection", 0.55),
        ({"stdout.log": "Validation Accuracy: 0.70 Test Accuracy: 0.71"}, "accuracy", "test", 0.71),
        ({"stdout.log": "Validation Accuracy: 0.70 Test Accuracy: 0.71"}, "val_acc", "selection", 0.70),
        ({"stdout.log": "accuracy=0.8 balanced_accuracy=0.6"}, "accuracy", "test", 0.8),
        ({"stderr.log": "2024-01-02 10:00:00,123 INFO rmse=1.5e-2"}, "rmse", "test", 0.015),
        ({"stdout.log": "f1: 0.833", "out/metrics.json": {"seed": 1, "f1": 0.83333}}, "f1", "test", 0.83333),
        ({"m.json": {"train": {"loss": 0.1}, "test": {"loss": 0.4}}}, "loss", "selection", 0.4),
        ({"stdout.log": "Fold 1 f1: 0.25\nFold 2 f1: 0.5\nFold 3 f1: 0.75\n"}, "f1", "selection", 0.5),
        ({"m.json": {"fold_f1": [0.125, 0.25, 0.5, 0.625, 1.0]}}, "f1", "selection", 0.5),
        ({"history.csv": "epoch,val_loss\n1,0.9\n2,0.3\n3,0.4\n"}, "val_loss", "selection", 0.4),
        (
            {"stdout.log": "".join(f"step {n} loss: {1 / n}\n" for n in range(1, 2001))},
            "loss",
            "test",
            0.0005,
        ),
    ],
)
def test_the_metric_is_read_as_projects_report_it(package, files, metric, split, value):
    assert read_metric(package(files), metric, split).value == value


@pytest.mark.parametrize(
    ("printed", "words"),
    [
        ("Validation Accuracy: 0.70 Test Accuracy: 0.71", 'any of "Validation Accuracy" .*"Test Accuracy"'),
        ("train accuracy: 0.99 loss: 0.1", 'no accuracy .*"loss"'),
        ("accuracy: nan", "no accuracy"),
    ],
)
def test_a_doubtful_metric_is_not_guessed(package, printed, words):
    with pytest.raises(MetricError, match=words):
        read_metric(package({"stdout.log": printed}), "accuracy", "selection")


def test_a_curve_that_ends_in_nan_has_no_last_value(package):
    with pytest.raises(MetricError, match="not a finite number"):
        read_metric(
            package({"stdout.log": "step 1 loss: 0.4\nstep 2 loss: 0.2\nstep 3 loss: nan\n"}), "loss", "test"
        )


def test_over_seeds_alone_it_is_the_paired_t_interval():
    ours, theirs = [0.81, 0.85, 0.84, 0.80], [0.79, 0.80, 0.83, 0.74]
    # As scipy.stats.ttest_rel gives it.
    assert paired_interval(ours, theirs, [])[1:] == pytest.approx((-0.002879, 0.072879), abs=1e-5)


def test_no_spread_is_never_certainty():
    assert paired_interval([0.6] * 3, [0.5] * 3, [])[1:] == (None, None)
    # The same difference on every seed, and a pinned seed that happens to be a good one.
    assert paired_interval([0.51, 0.61, 0.71], [0.5, 0.6, 0.7], []).lower < 0
    assert paired_interval([0.75] * 5, [0.5, 0.55, 0.6, 0.65, 0.7], []).lower < 0
    assert paired_interval([0.6] * 3, [0.5] * 3, [0, 0, 0]).lower < 0


@pytest.mark.parametrize(
    "wrap", [list, lambda each: {"y": each, "other": each}, lambda each: dict(enumerate(each))]
)
def test_the_shares_of_a_mean_are_each_example_s_part(wrap):
    def mean(predictions):
        return sum((predictions["y"] if len(predictions) == 2 else predictions)[n] for n in range(10)) / 10

    found = shares(wrap([3, 1] + [0] * 8), wrap([0] * 10), mean, 20)
    assert sorted(found) == pytest.approx([-0.04] * 8 + [0.06, 0.26])

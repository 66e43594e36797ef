import io
import json

import numpy as np
import pytest

from holdsup.audit.provenance.metrics import recompute

LABELS = [n % 2 for n in range(80)]
#: 60 of the 80 are right.
GUESSES = [1 - label for label in LABELS[:20]] + LABELS[20:]
PAIRS = list(zip(LABELS, GUESSES, strict=True))


def saved(save, *arrays, **named):
    buffer = io.BytesIO()
    save(buffer, *arrays, **named)
    return buffer.getvalue()


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def study(accuracy, **more):
    return {
        "paper.md": f"# Gating\n\nThe gated model reaches a test accuracy of {accuracy:.3f}.",
        "gated/metrics.json": {"test_accuracy": accuracy, "train_accuracy": 0.99, **more},
    }


LAYOUTS = [
    {"gated/predictions.csv": table("y_true,y_pred", PAIRS)},
    {
        "gated/predictions.csv": table(
            ",y_true,y_pred,y_prob", ((n, *p, p[1] / 2) for n, p in enumerate(PAIRS))
        )
    },
    {"gated_preds.json": {"labels": LABELS, "predictions": GUESSES}},
    {"gated/outputs.jsonl": "\n".join(json.dumps({"gold": "ab"[a], "pred": "ab"[b]}) for a, b in PAIRS)},
    {"gated/preds.npz": saved(np.savez, targets=LABELS, logits=np.eye(2)[GUESSES])},
    {"gated/y_test.npy": saved(np.save, LABELS), "gated/y_pred.npy": saved(np.save, GUESSES)},
    {
        "predictions.csv": table(
            "method,label,prediction", [*(("gated", *p) for p in PAIRS), *(("other", a, a) for a in LABELS)]
        )
    },
]


@pytest.mark.parametrize("files", LAYOUTS)
def test_the_metric_is_recomputed_from_any_layout(audit, files):
    assert audit(study(0.75) | files).alarms == []
    audited = audit(study(0.85) | files)
    assert (audited.alarms, audited.verdicts("0.850")) == ([("recomputed-metric", "error")], ["contradicted"])
    assert audited.findings("recomputed-metric")[0].message.endswith("give 0.75")


@pytest.mark.parametrize(
    "files",
    [
        {"gated/val_predictions.csv": table("y_true,y_pred", PAIRS)},
        {"gated/predictions_epoch3.csv": table("y_true,y_pred", PAIRS)},
        {"baseline/predictions.csv": table("y_true,y_pred", PAIRS)},
        {"gated/sample_predictions.csv": table("y_true,y_pred", PAIRS)},
        {"gated/predictions.csv": table("y_true,y_pred", PAIRS[10:60])},
        {"gated/predictions.csv": table("y_true,y_pred", [(a, 0.2 + b / 2) for a, b in PAIRS])},
        {"gated/predictions.csv": table("gold,prediction", [(f"a{n}", f"it is a{n}") for n in range(30)])},
        {"gated/predictions.npy": saved(np.save, np.array([{}], dtype=object))},
    ],
)
def test_predictions_of_something_else_accuse_nobody(audit, files):
    assert audit(study(0.85) | files).alarms == []


def test_without_a_logged_metric_the_paper_is_compared(audit):
    files = {"paper.md": study(0.75)["paper.md"], **LAYOUTS[4]}
    assert audit(files).verdicts("0.750") == ["supported"]
    assert audit(files | {"paper.md": study(0.85)["paper.md"]}).findings("recomputed-metric")


def test_metrics_worked_by_hand():
    scores = recompute((1.0, 1.0, 1.0, 0.0), (1.0, 1.0, 0.0, 0.0))
    assert scores["f1"] == pytest.approx((4 / 5, 2 / 3, 11 / 15, 23 / 30, 3 / 4))
    assert recompute((0.0, 0.0, 1.0, 1.0), (0.1, 0.4, 0.4, 0.8)) == {"auc": (0.875,)}
    assert recompute((1.5, 2.5, 4.0), (1.5, 2.5, 1.0))["mse"] == (3.0,)


def split_layouts(train, test):
    return [
        {"splits.json": {"train_idx": train, "test_idx": test}},
        {"data/split.npz": saved(np.savez, train=train, test=test)},
        {
            "train_ids.txt": "\n".join(f"img{n}" for n in train),
            "test_ids.txt": "\n".join(f"img{n}" for n in test),
        },
        {"split.csv": table("id,split", [*((n, "train") for n in train), *((n, "test") for n in test)])},
        {
            "splits/train.csv": table("id,y", ((n, 1) for n in train)),
            "splits/test.csv": table("id,y", ((n, 1) for n in test)),
        },
        {
            "folds.json": [
                {"fold": 0, "train": train, "test": test},
                {"fold": 1, "train": test, "test": list(range(200, 220))},
            ]
        },
    ]


@pytest.mark.parametrize("layout", range(6))
def test_overlap_is_found_in_any_layout(audit, layout):
    train = list(range(80))
    assert audit(study(0.75) | split_layouts(train, list(range(80, 100)))[layout]).alarms == []
    (finding,) = audit(split_layouts(train, list(range(75, 100)))[layout]).findings("overlapping-splits")
    assert (finding.severity, "holds 5 of the 25 test examples" in finding.message) == ("error", True)


@pytest.mark.parametrize(
    "splits",
    [
        {"train": list(range(0, 500, 2)), "test": list(range(100))},
        {"train_labels": list(range(20)), "test_labels": list(range(10, 30))},
        {"train_val": list(range(90)), "val": list(range(80, 90)), "test": list(range(90, 100))},
        {"train": [0, 1] * 20, "test": [1, 0] * 5},
        {"wine": {"train": list(range(50, 90))}, "iris": {"test": list(range(50, 60))}},
    ],
)
def test_lists_that_overlap_with_good_reason(audit, splits):
    assert audit(study(0.75) | {"splits.json": splits}).findings("overlapping-splits") == []

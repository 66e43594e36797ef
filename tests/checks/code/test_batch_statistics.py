import json
import subprocess
import sys
from pathlib import Path

import pytest

from holdsup import audit_package

FIXTURES = Path(__file__).parents[3] / "fixtures"
RULE = "batch-statistics"
AUC = """
labels = np.concatenate([np.zeros(len(inside)), np.ones(len(outside))])
auc = roc_auc_score(labels, np.concatenate([inside, outside]))
"""
LOADERS = """
def score(loader):
    scores = []
    for x, _ in loader:
        s = torch.logsumexp(model(x), dim=1)
        scores.append({scaled})
    return torch.cat(scores).numpy()
inside, outside = score(id_loader), score(ood_loader)
"""
ARRAYS = "a, b = detector.score_samples(X_in), detector.score_samples(X_out)\n"

FAULTY = {
    "deviation": LOADERS.format(scaled="(s - s.mean()) / (s.std() + 1e-8)") + AUC,
    "negated": LOADERS.format(scaled="-s / s.std()") + AUC,
    "range": LOADERS.format(scaled="(s - s.min()) / (s.max() - s.min())") + AUC,
    "softmax": LOADERS.format(scaled="F.softmax(s, dim=0)") + AUC,
    "rank": LOADERS.format(scaled="s.argsort().argsort()") + AUC,
    "features": LOADERS.format(scaled="(x - x.mean(dim=0)).norm(dim=1)") + AUC,
    "whole split": ARRAYS + "inside, outside = a / np.max(a), b / np.max(b)" + AUC,
    "scikit-learn": ARRAYS
    + "inside, outside = MinMaxScaler().fit_transform(a), MinMaxScaler().fit_transform(b)"
    + AUC,
    "another file": ARRAYS
    + "from scaling import standardise\ninside, outside = standardise(a), standardise(b)"
    + AUC,
    "pandas": "table = pd.read_csv('scores.csv')\ntable['z'] = table.groupby('is_ood')['score'].rank()\n"
    "roc_auc_score(table['is_ood'], table['z'])",
    "own metric": ARRAYS + "def auroc(members, others): return np.mean(members[:, None] > others)\n"
    "auroc(zscore(a), zscore(b))",
    "one loop for both classes": """
        scores, labels = [], []
        for loader, label in ((members, 1), (strangers, 0)):
            for x in loader:
                s = attack(x)
                scores.extend((s / s.std()).tolist())
                labels.extend([label] * len(x))
        roc_auc_score(labels, scores)
    """,
}
HONEST = {
    "unscaled": LOADERS.format(scaled="s") + AUC,
    "within a sample": LOADERS.format(scaled="(x - x.mean(dim=1, keepdim=True)).norm(dim=1)") + AUC,
    "softmax over classes": LOADERS.format(scaled="F.softmax(model(x), dim=1).max(1).values") + AUC,
    "training statistics": LOADERS.format(scaled="(s - reference.mean()) / reference.std()") + AUC,
    "one class as the reference": ARRAYS + "inside, outside = a / a.std(), b / a.std()" + AUC,
    "joined first": ARRAYS + "s = np.concatenate([a, b])\nroc_auc_score([0] * 9 + [1] * 9, s / s.std())",
    "mixed batches": LOADERS.format(scaled="s / s.std()") + "roc_auc_score(mixed.labels, score(mixed))",
    "one sample at a time": "def score(rows): return [np.max(x / x.std()) for x in rows]\n"
    "inside, outside = score(X_in), score(X_out)" + AUC,
    "a common bank": "bank = np.load('bank.npy')\n"
    "def score(x): return (x @ (bank - bank.mean(0)).T).max(axis=1)\n"
    "inside, outside = score(X_in), score(X_out)" + AUC,
}
FILES = {"scaling.py": "def standardise(s):\n    centre = s.mean()\n    return (s - centre) / s.std()\n"}


@pytest.mark.parametrize("script", FAULTY.values(), ids=FAULTY)
def test_scaling_each_class_by_itself_is_an_error(study, script):
    audited = study(script, "Our score improves the AUROC.", FILES)
    [finding] = audited.findings(RULE)
    assert finding.severity == "error"
    assert finding.related[0].location == audited.claim("improves").location
    assert audited.verdicts("improves") == ["unsupported"]


@pytest.mark.parametrize("script", HONEST.values(), ids=HONEST)
def test_other_scalings_are_quiet(study, script):
    assert study(script).findings(RULE) == []


def aurocs(twin, folder):
    subprocess.run([sys.executable, FIXTURES / twin / "experiment.py"], cwd=folder, check=True)
    results = json.loads((folder / "results/metrics.json").read_text())
    assert results == json.loads((FIXTURES / twin / "results/metrics.json").read_text())
    return results["distance"]["auroc"], results["scaled_distance"]["auroc"]


def test_the_gain_appears_with_separate_batches_and_vanishes_when_they_are_mixed(tmp_path):
    plain, scaled = aurocs("outliers_faulty", tmp_path)
    assert scaled > plain + 0.2
    assert aurocs("outliers_sound", tmp_path) == pytest.approx((plain, plain), abs=0.02)


def test_only_the_twin_with_separate_batches_is_stopped_though_both_match_their_logs():
    faulty, sound = (audit_package(FIXTURES / f"outliers_{twin}") for twin in ("faulty", "sound"))
    assert [finding.rule for finding in faulty.findings if finding.severity != "note"] == [RULE]
    assert [finding for finding in sound.findings if finding.severity != "note"] == []
    for report in (faulty, sound):
        assert [claim.verdict for claim in report.claims if claim.kind == "number"] == ["supported"] * 2


def test_labels_that_are_given_row_by_row_do_not_part_the_classes(study):
    script = """
        scaled = (raw - raw.mean()) / raw.std()
        labels, scores = [], []
        for n in range(99):
            labels.append(1 if truth[n] > 0.1 else 0)
            scores.append(abs(scaled[n]))
        print(roc_auc_score(np.array(labels), np.array(scores)))
    """
    assert study(script).findings("batch-statistics") == []

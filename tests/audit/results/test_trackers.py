"""The folders under tracked/ were written by the real libraries: see write.py there."""

import shutil
import zipfile
from pathlib import Path

import pytest

from holdsup.audit.folder import Folder
from holdsup.audit.results.collection import read_results

TRACKED = Path(__file__).parent / "tracked"
STORES = [
    "tensorboard",
    "mlflow_files",
    "mlflow_sqlite",
    "mlflow_unstepped",
    "wandb_offline",
    "wandb_table",
    "trainer",
]
PAPER = """
    # Results

    Table 1: Final test results.

    | Model | Accuracy | Loss |
    |---|---|---|
    | Forest | 0.912 | 0.438 |
    | Linear | 0.851 | 0.693 |
"""


@pytest.fixture
def tracked(package):
    return lambda store: Path(
        shutil.copytree(TRACKED / store, package({"paper.md": PAPER}), dirs_exist_ok=True)
    )


@pytest.mark.parametrize("store", STORES)
def test_a_table_is_checked_against_the_store(tracked, audit, store):
    root = tracked(store)
    before = {path: path.stat().st_mtime_ns for path in (root, *root.rglob("*")) if path.name != "paper.md"}
    audited = audit({})
    assert audited.verdicts("0.912", "0.438", "0.851", "0.693") == [*["supported"] * 3, "contradicted"]
    assert audited.alarms == [("number-mismatch", "error")]
    assert {path: path.stat().st_mtime_ns for path in before} == before


@pytest.mark.parametrize("store", ["mlflow_files", "mlflow_sqlite"])
def test_a_deleted_run_is_no_evidence_and_a_failed_one_is_known(tracked, store):
    results = read_results(Folder(tracked(store)))
    assert 0.9999 not in {result.value for result in results.values}
    assert [failure.names[-2] for failure in results.failures] == ["boosted"]


def test_a_summary_set_by_hand_is_read(tracked, audit):
    tracked("wandb_offline")
    assert audit({"paper.md": "The forest has a recall of 0.812."}).verdicts("0.812") == ["supported"]


def test_only_the_last_checkpoint_counts(tracked, audit):
    tracked("trainer")
    assert [Path(file).parent.name for file in audit({}).report.result_files] == ["checkpoint-200"] * 2


@pytest.mark.parametrize(("store", "pattern"), [("tensorboard", "events.*"), ("wandb_offline", "*.wandb")])
def test_a_file_cut_short_keeps_its_whole_records(tracked, audit, store, pattern):
    for file in tracked(store).rglob(pattern):
        file.write_bytes(file.read_bytes()[:-3])
    audited = audit({})
    (finding,) = audited.findings("damaged-file")
    assert len({finding.location.file, *(place.location.file for place in finding.related)}) == 2
    assert audited.verdicts("0.912") == ["supported"]


def test_metrics_logged_with_no_step_are_a_curve(tracked, values):
    tracked("mlflow_unstepped")
    found = values({})
    assert (found["forest/test/loss/last"], found["forest/test/loss/step 1"]) == (0.4377, 0.7315)


def test_a_logged_table_has_its_columns_and_the_name_of_its_run(tracked, values):
    root = tracked("wandb_offline")
    (table,) = (TRACKED / "wandb_table").rglob("*.table.json")
    for run in root.glob("wandb/*"):
        (run / "files/media/table").mkdir(parents=True)
        shutil.copy(table, run / "files/media/table")
    assert values({})["forest/test/linear/loss"] == 0.6391


def test_the_link_to_the_trackers_own_log_passes_a_strict_audit(tracked, audit, tmp_path):
    (tmp_path / "core-debug.log").write_text("started")
    for run in tracked("wandb_offline").glob("wandb/*"):
        (run / "logs").mkdir()
        (run / "logs/debug-core.log").symlink_to(tmp_path / "core-debug.log")
    assert [item for item in audit({}).report.not_checked if "debug" in item.subject] == []


def test_runs_that_differ_only_by_seed_are_repeats_whatever_their_names(values):
    files = {}
    for seed, (name, f1) in enumerate([("k3v9x2qa", 0.61), ("7hd0mzte", 0.65)]):
        run = f"wandb/offline-run-20240312_100500-{name}/files"
        files[f"{run}/config.yaml"] = f"seed:\n  value: {seed}\nmodel:\n  value: graphnet\n"
        files[f"{run}/wandb-summary.json"] = {"f1": f1, "_step": 500}
        files[f"mlruns/1/{'ab'[seed] * 32}/meta.yaml"] = f"run_name: {name}\nstatus: 3\n"
        files[f"mlruns/1/{'ab'[seed] * 32}/params/seed"] = str(seed)
        files[f"mlruns/1/{'ab'[seed] * 32}/metrics/recall"] = f"1700000000000 {f1 + 0.1} 0"
    found = values(files)
    assert (found["f1"], found["recall"]) == (0.63, 0.73)


@pytest.mark.parametrize("store", ["lm_eval", "inspect_eval", "inspect_json"])
def test_a_harness_gives_each_score_with_its_standard_error(tracked, audit, store):
    tracked(store)
    table = "| Model | Accuracy |\n|-|-|\n| Forest | 82.5 ± 6.1 |\n| Linear | 62.5 ± 4.9 |"
    audited = audit({"paper.md": f"Table 1: Accuracy on riddles, ± standard error.\n\n{table}"})
    assert audited.verdicts("82.5", "6.1", "62.5", "4.9") == [*["supported"] * 3, "contradicted"]


def test_a_standard_error_is_paired_under_its_own_filter(values):
    scores = {"em,strict": 0.5, "em_stderr,strict": 0.02, "em,none": 0.6, "em_stderr,none": 0.03}
    found = values({"results.json": scores})
    assert found == {"em,strict": 0.5, "em,strict/stderr": 0.02, "em": 0.6, "em/stderr": 0.03}


def test_an_evaluation_that_did_not_finish_is_a_failure_and_a_cut_one_is_damaged(tracked, results):
    started, cut = sorted(tracked("inspect_eval").rglob("*.eval"))
    with zipfile.ZipFile(started, "w") as archive:
        archive.writestr("_journal/start.json", '{"eval": {"model": "a/forest", "task": "riddles"}}')
    cut.write_bytes(cut.read_bytes()[:-30])
    found = results({})
    assert [failure.how for failure in found.failures] == ['its status is "started"']
    assert [Path(damage.location.file).name for damage in found.damage] == [cut.name]

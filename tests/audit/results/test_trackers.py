"""The folders under tracked/ were written by the real libraries: see write.py there."""

import shutil
from pathlib import Path

import pytest

from holdsup.audit.folder import Folder
from holdsup.audit.results.collection import read_results

TRACKED = Path(__file__).parent / "tracked"
STORES = ["tensorboard", "mlflow_files", "mlflow_sqlite", "wandb_offline", "trainer"]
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

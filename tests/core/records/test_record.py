import json
from pathlib import Path

import pytest

from holdsup.core.errors import DamagedFileError
from holdsup.core.records.contents import content_of
from holdsup.core.records.functions import executed_essence
from holdsup.core.records.record import parse_run, save_run

#: Written by `holdsup run` from the two files below. Users keep such records, so these must not change.
VERSION_1 = Path(__file__).with_name("version_1.json").read_text()
TRAIN = """\
import json
import sys


def accuracy(seed):
    hits = [(n * n + seed) % 7 > 0 for n in range(1, 1001)]
    return sum(hits) / len(hits)


def unused():
    pass


with open("results.json", "w") as file:  # noqa: PTH123
    json.dump({f"{'test'}_accuracy": accuracy(int(sys.argv[2]))}, file)
"""
RESULTS = '{"test_accuracy": 0.714}'


def test_a_record_of_version_1_opens():
    run = parse_run(VERSION_1)
    assert (run.command, run.seed, run.status) == (("python3", "train.py", "--seed", "3"), "3", 0)
    assert run.execution.functions == {"train.py": ("accuracy",)}


def test_the_hashes_of_version_1_still_match_their_files(tmp_path):
    run = parse_run(VERSION_1)
    (tmp_path / "results.json").write_text(RESULTS)
    assert content_of(tmp_path / "results.json") == run.outputs["results.json"]
    assert executed_essence(TRAIN, ["accuracy"]) == run.sources["train.py"].essence


def test_a_saved_record_reads_back(tmp_path):
    run = parse_run(VERSION_1)
    path = save_run(run, tmp_path)
    assert parse_run(path.read_text()) == run
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "needs a newer holdsup"),
        ({"command": "python"}, "not of type list"),
        ({"command": []}, "empty"),
        ({"directory": "../.."}, "outside"),
        ({"outputs": {"/results.json": {}}}, "outside"),
        ({"execution": {}}, "lacks 'functions'"),
    ],
)
def test_a_malformed_record_is_refused(change, cause):
    with pytest.raises(DamagedFileError, match=cause):
        parse_run(json.dumps(json.loads(VERSION_1) | change))

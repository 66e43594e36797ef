import gzip
import json

import pytest

from holdsup.audit.folder import Folder
from holdsup.audit.results.aliases import find_aliases

WORDY = "one word after another " * 30
SOUND = {"sound.json": {"accuracy": 0.9}}
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}\n" for n in range(1, 30)
)


@pytest.mark.parametrize(
    ("name", "content", "line", "column"),
    [
        ("cut.json", '{\n "a": 0.5,\n "b": ', 3, 7),
        ("deep.json", "[" * 100_000, 1, 1),
        ("cut.jsonl", '{"a": 0.5}\n{"a": \n', 2, 1),
        ("ragged.csv", "a,b\nx,1\ny,2,3\nz,4\n", 3, 1),
        ("bad.yaml", "a: 1\nb: c: 2\n", 2, 5),
        ("endless.yaml", "a: &a [*a]\n", 1, 1),
        ("cut.csv.gz", gzip.compress(b"a,b\nx,1\n")[:-9], 1, 1),
        ("binary.csv", b"\x89PNG\0\1\2\3\4\5\0\7\6\5\4\0\1", 1, 1),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_a_damaged_file_is_placed_and_the_others_are_read(results, name, content, line, column):
    found = results({name: content, **SOUND})
    assert [(d.location.file, d.location.line, d.location.column) for d in found.damage] == [
        (name, line, column)
    ]
    assert "sound.json" in found.files


def test_merges_of_merges_do_not_exhaust_memory(results):
    assert "sound.json" in results({"merges.yaml": MERGES, **SOUND}).files


def test_the_whole_lines_of_a_cut_file_are_kept(values):
    assert values({"results.jsonl": '{"loss": 0.5}\n{"loss": 0.'}) == {"loss": 0.5}


def test_a_review_is_not_a_result(results):
    assert results({"opinion.json": {"verdict": WORDY, "rating": 7}}).files == ()


@pytest.mark.parametrize(
    "files",
    [
        {
            "samples.csv": "passed,answer\n"
            + "".join(f'{ok},"{WORDY}\n{WORDY}"\n' for ok in (True, True, False, True))
        },
        {
            "samples.jsonl": "\n".join(
                json.dumps({"passed": ok, "answer": WORDY}) for ok in (True, True, False, True)
            )
        },
    ],
    ids=["CSV", "JSON Lines"],
)
def test_wordy_samples_with_an_outcome_give_a_rate(values, files):
    assert values(files)["samples/passed"] == 0.75


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("scores.h5", b"\x89HDF", "format"),
        ("scores.csv.xz", b"\xfd7zXZ", "gzip"),
        pytest.param("bomb.csv.gz", gzip.compress(b"0" * 2**20) * 65, "larger than 64 MiB", id="bomb"),
        ("scores.csv", "version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
        ("agent.log", "\\section{Results}\naccuracy: 0.99\n", "transcript"),
    ],
)
def test_what_is_not_read_is_listed_with_the_reason(results, name, content, reason):
    found = results({name: content})
    assert (found.values, found.not_checked[0].subject) == ((), name)
    assert reason in found.not_checked[0].reason


def test_notes_and_the_typesetter_are_not_evidence(results):
    found = results({"notes.txt": "accuracy: 0.99", "paper.log": "This is pdfTeX\nwidth=0.99"})
    assert (found.values, found.not_checked) == ((), ())


def test_links_out_of_the_package_are_listed_and_not_followed(results, package, tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "store" / "a.json").write_text('{"accuracy": 0.5}')
    root = package(SOUND)
    (root / "a.json").symlink_to(tmp_path / "store" / "a.json")
    (root / "runs").symlink_to(tmp_path / "store")
    found = results({})
    assert found.files == ("sound.json",)
    assert [item.subject for item in found.not_checked] == ["a.json", "runs"]


def test_an_empty_result_and_a_failed_status_are_failures_but_an_empty_error_log_is_not(results):
    found = results({"a/results.json": "{}", "b/results.json": {"status": "failed"}, "c/stderr.log": ""})
    assert [failure.file for failure in found.failures] == ["a/results.json", "b/results.json"]


def test_notes_give_a_run_another_name(package):
    files = {
        "run_1/a.json": {"loss": 0.5},
        "run_2/a.json": {"loss": 0.4},
        "notes.txt": "## Run 2: Wider layers\n",
    }
    assert find_aliases(Folder(package(files)), ["run_1", "run_2"]) == {"run_2": ["Wider layers"]}

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from holdsup import HoldsupError
from holdsup.cli import main
from holdsup.commands import output, report
from holdsup.core.model.journal import Journal

FILES = {
    "paper.tex": r"\begin{document}\input{body}\bibliography{refs}\end{document}",
    "body.tex": r"The forest's loss is 0.35. Tides turn \cite{a}.",
    "refs.bib": "@article{a, title={Tides}, author={Ada Moss}, journal={Sea}, year={2020}}",
    "report.md": "# Report\n\nThe forest's loss is 0.35.\n\n1 claim: 1 supported, 0 contradicted\n0 errors\n",
    "r.json": {"forest": {"loss": 0.31}},
    "train.py": "print(1)",
    "holdsup.toml": "version = 1",
    "held_out.csv": "x,y\n1,2\n",
    "claims.json": {"claims": []},
}


@pytest.fixture
def root(package, monkeypatch):
    monkeypatch.chdir(package(FILES))
    return Path.cwd()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        *(f"audit . --output {name}" for name in FILES),
        "audit paper.tex --also html=train.py",
        "audit . --output new.txt --also json=./new.txt",
        "report . --output report.md",
        "validate claims.json --data held_out.csv --output held_out.csv",
        "cite paper.tex --offline --output refs.bib",
        "index build refs.bib --output refs.bib",
    ],
)
def test_an_output_never_replaces_an_input(root, capsys, command):
    before = contents(root)
    assert main(command.split()) == 2
    assert command.split()[-1].split("=")[-1].removeprefix("./") in capsys.readouterr().err
    assert contents(root) == before


def test_an_index_replaces_an_index_and_no_other_database(root):
    with closing(sqlite3.connect("mlflow.db")) as database:
        database.execute("CREATE TABLE runs (name)")
    outputs = ("mlflow.db", "index.sqlite", "index.sqlite")
    assert [main(["index", "build", "refs.bib", "--output", name]) for name in outputs] == [2, 0, 0]


def test_a_file_of_one_line_is_not_taken_for_a_cut_journal(root):
    with pytest.raises(HoldsupError, match="is not a journal"):
        Journal(root / "r.json")


def test_a_link_does_not_lead_an_output_to_an_input_or_out_of_the_package(root):
    (root.parent / "in.txt").symlink_to(root / "train.py")
    (root.parent / "private").write_text("mine")
    (root / "out.txt").symlink_to(root.parent / "private")
    before = contents(root.parent)
    assert [main(["audit", ".", "--output", name]) for name in ("../in.txt", "out.txt")] == [2, 2]
    assert contents(root.parent) == before


def test_a_paper_that_only_a_glob_names_is_kept(root):
    (root.parent / "far.md").write_text("The forest's loss is 0.31.")
    assert main(["audit", ".", "--paper", "../f*.md", "--output", "../far.md"]) == 2
    assert (root.parent / "far.md").read_text() == "The forest's loss is 0.31."


def test_a_failing_gate_does_not_become_its_own_baseline(root):
    arguments = ["audit", ".", "--format", "json", "--output", "../b.json"]
    assert main(arguments) == 1
    (root / "body.tex").write_text("The forest's loss is 0.38.")
    assert [main([*arguments, "--baseline", "../b.json"]) for _ in range(2)] == [2, 2]


@pytest.mark.parametrize(
    ("command", "formats", "status"), [("audit", output.FORMATS, 1), ("report", report.FORMATS, 0)]
)
def test_an_earlier_report_is_replaced_in_every_format(root, command, formats, status):
    further = [f"--also={name}=saved.{name}" for name in formats]
    assert [main([command, ".", *further]) for _ in range(2)] == [status] * 2


def test_any_file_away_from_the_inputs_is_replaced_unless_it_is_read_only(root):
    (file := root.parent / "old.txt").write_text("old")
    file.chmod(0o444)
    assert (main(["audit", ".", "--output", str(file)]), file.read_text()) == (2, "old")
    file.chmod(0o644)
    assert (main(["audit", ".", "--output", str(file)]), "number-mismatch" in file.read_text()) == (1, True)


def test_fix_writes_nothing_if_one_file_is_read_only(root, capsys):
    (root / "report.md").chmod(0o444)
    before = contents(root)
    assert main(["fix", ".", "--paper", "paper.tex", "--paper", "report.md", "--apply"]) == 2
    assert "report.md: it is read-only" in capsys.readouterr().err
    assert contents(root) == before


def holdsup(*arguments, **settings):
    settings = {"stderr": subprocess.PIPE, "text": True} | settings
    return subprocess.run([sys.executable, "-m", "holdsup", *arguments], **settings)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_could_not_run(root):
    with Path("/dev/full").open("w") as full:
        done = holdsup("audit", ".", stdout=full)
        assert holdsup("--version", stdout=full, stderr=full).returncode == 2
    assert (done.returncode, done.stderr) == (
        2,
        "holdsup: cannot write to standard output: No space left on device\n",
    )


def test_a_run_that_cannot_be_recorded_says_so_before_it_starts(root):
    done = holdsup(
        "run",
        "--",
        "touch",
        "started",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, (root / "started").exists()) == (2, False)
    assert done.stderr == "holdsup: cannot record the run in a temporary folder: File too large\n"

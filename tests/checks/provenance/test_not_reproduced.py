import subprocess
import sys

import pytest

from holdsup import HoldsupError
from holdsup.cli import main
from holdsup.core.sandbox import Mechanism, NoSandboxError, find_sandbox, mechanisms


@pytest.fixture(autouse=True)
def needs_a_sandbox():
    try:
        find_sandbox()
    except NoSandboxError as error:
        pytest.skip(str(error))


def test_an_honest_run_is_reproduced_and_the_package_is_untouched(study):
    study.run()
    stored = (study.folder / "results.json").read_text()
    ((severity, message),) = study.found("not-reproduced", rerun=True)
    assert (severity, "all 4 values agree within 1%" in message) == ("note", True)
    assert (study.folder / "results.json").read_text() == stored


def test_a_result_that_the_code_does_not_give(study):
    """The record is made with a doctored script, and the honest one is published."""
    honest = (study.folder / "train.py").read_text()
    study.write({"train.py": honest.replace("0.417", "0.317")})
    study.run()
    study.write({"train.py": honest})
    study.edit("paper.md", "0.417", "0.317")
    ((severity, message),) = study.found("not-reproduced", rerun=True)
    assert (severity, "is 0.317" in message, "gives 0.417" in message) == ("error", True, True)
    assert study.found("not-reproduced", rerun=True, rerun_tolerance=0.3)[0][0] == "note"


def test_an_edited_result_that_the_replay_exposes_is_one_finding(study):
    study.run()
    for name in ("results.json", "paper.md"):
        study.edit(name, "0.417", "0.317")
    assert study.audit(rerun=True).alarms == [("not-reproduced", "error")]


def test_a_run_that_varies_is_only_a_warning(study):
    study.run()
    study.edit("train.py", "0.417", "1 + __import__('random').random()")
    assert [severity for severity, _ in study.found("not-reproduced", rerun=True)] == ["warning"]


def test_a_script_that_skips_finished_work_has_to_do_it(study):
    study.run()
    study.edit("train.py", "gate = ", "import os\nif os.path.exists('results.json'): exit()\ngate = ")
    study.edit("train.py", "0.417", "0.9")
    assert study.found("not-reproduced", rerun=True)[0][0] == "error"


def test_data_outside_is_hidden_until_it_is_named(study, tmp_path):
    canary = tmp_path / "canary.txt"
    canary.write_text("0.417")
    study.edit("train.py", "0.417", f"float(open({str(canary)!r}).read())")
    study.run(sys.executable, str(study.folder / "train.py"))
    assert "could not be replayed" in study.skipped(rerun=True)
    assert study.found("not-reproduced", rerun=True, rerun_data=canary)[0][0] == "note"


def test_a_link_left_by_one_run_cannot_make_the_audit_delete_a_file(study, tmp_path):
    (tmp_path / "private").mkdir()
    (canary := tmp_path / "private/scores.json").write_text("{}")
    study.run()
    study.run("sh", "-c", """mkdir out; echo '{"speed": 1.25}' > out/scores.json""")
    planting = f"import os, shutil; shutil.rmtree('out'); os.symlink({str(canary.parent)!r}, 'out')\ngate = "
    study.edit("train.py", "gate = ", planting)
    assert "a link leads out" in study.skipped(rerun=True)
    assert canary.exists()


def test_redirected_output_is_replayed_under_the_fallback_too(study, monkeypatch):
    if reason := mechanisms.obstacle(Mechanism.LANDLOCK):
        pytest.skip(f"Landlock does not work here: {reason}")
    with (study.folder / "results.json").open("w") as output:
        study.edit("train.py", 'open("results.json", "w")', '__import__("sys").stdout')
        command = [sys.executable, "-m", "holdsup", "run", "--", sys.executable, "train.py"]
        subprocess.run(command, stdout=output, check=True)
    monkeypatch.setattr(mechanisms, "obstacle", lambda which: which is Mechanism.BUBBLEWRAP and "forbidden")
    assert "under Landlock: all 4 values agree" in study.found("not-reproduced", rerun=True)[0][1]


def test_without_records_it_says_so(study):
    assert "record runs with `holdsup run`" in study.skipped(rerun=True)


def test_without_a_sandbox_it_refuses_unless_told(study, monkeypatch, capsys):
    study.run()
    monkeypatch.setattr(mechanisms, "obstacle", lambda _: "forbidden")
    with pytest.raises(HoldsupError, match="--allow-unconfined"):
        study.audit(rerun=True)
    assert main(["audit", ".", "--offline", "--rerun", "--allow-unconfined"]) == 0
    assert "under no sandbox" in " ".join(capsys.readouterr().out.split())

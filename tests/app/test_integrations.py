import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
TOOLS = Path(sys.executable).parent


def test_each_finding_is_a_failure_in_pytest(tmp_path):
    packages = [f"--holdsup={ROOT}/fixtures/{name}" for name in ("clinic_faulty", "clinic_sound", "absent")]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *packages], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "4 failed, 2 passed" in done.stdout
    assert "FAILED holdsup::clinic_faulty::number-mismatch[report.md:" in done.stdout
    assert "could not run: no such folder" in done.stdout


WAIVED = {
    "paper.md": "The forest's loss is 0.35. <!-- holdsup: waive number-mismatch: an older run -->",
    "r.json": {"forest": {"loss": 0.31}},
}


@pytest.mark.parametrize(
    ("flags", "status", "shown"),
    [([], 1, "set aside: paper.md"), (["--holdsup-trust-author"], 0, "and waived")],
)
def test_pytest_obeys_a_waiver_only_if_told_to_trust_the_author(package, flags, status, shown):
    command = [sys.executable, "-m", "pytest", "--holdsup=.", *flags]
    done = subprocess.run(command, cwd=package(WAIVED), capture_output=True, text=True)
    assert (done.returncode, shown in done.stdout) == (status, True)


def run_step(number, folder, **variables):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][number]["run"]
    files = {"GITHUB_OUTPUT": folder / "output", "GITHUB_STEP_SUMMARY": folder / "summary"}
    usual = {"RUNNER_TEMP": folder, "PYTHON": sys.executable, "FAIL_ON": "error"}
    environment = {**os.environ, **files, **usual, **variables}
    return subprocess.run(
        ["bash", "-e", "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize(("trust", "status"), [("false", 1), ("true", 0), ("yes", 2)])
def test_the_action_obeys_a_waiver_only_if_told_to_trust_the_author(package, tmp_path, trust, status):
    assert run_step(-1, tmp_path, PACKAGE=package(WAIVED), TRUST_AUTHOR=trust).returncode == status


@pytest.mark.parametrize(("system", "place"), [("Linux", "bin/python"), ("Windows", "Scripts/python.exe")])
def test_the_action_finds_its_interpreter_where_each_system_puts_it(tmp_path, system, place):
    python = tmp_path / "holdsup" / place
    python.parent.mkdir(parents=True)
    python.symlink_to(shutil.which("true"))
    assert run_step(1, tmp_path, PYTHON="true", RUNNER_OS=system).returncode == 0
    assert (tmp_path / "output").read_text() == f"python={python}\n"


def test_the_action_and_pytest_hand_on_a_review(package, tmp_path):
    root = package(WAIVED)
    assert "absent.json" in run_step(-1, tmp_path, PACKAGE=root, REVIEW="absent.json").stderr
    command = [sys.executable, "-m", "pytest", "--holdsup=.", "--holdsup-review=absent.json"]
    assert "absent.json" in subprocess.run(command, cwd=root, capture_output=True, text=True).stdout


def test_the_action_is_valid():
    command = [TOOLS / "check-jsonschema", "--builtin-schema", "vendor.github-actions", ROOT / "action.yml"]
    assert subprocess.run(command).returncode == 0


@pytest.mark.parametrize(("name", "status"), [("clinic_sound", 0), ("clinic_faulty", 1)])
def test_the_actions_script_audits_and_writes_its_reports(tmp_path, name, status):
    done = run_step(-1, tmp_path, PACKAGE=f"fixtures/{name}", ARGS="--paper\nreport.md\n--offline")
    assert done.returncode == status
    assert (f"::error file=fixtures/{name}/report.md" in done.stdout) == bool(status)
    assert (tmp_path / "summary").read_text().startswith("## holdsup")
    assert (
        Path((tmp_path / "output").read_text().strip().removeprefix("reports=")) / "holdsup.sarif"
    ).is_file()


@pytest.mark.parametrize(("name", "status"), [("clinic_sound", 0), ("clinic_faulty", 1)])
def test_the_hooks_command_gates_the_folder_that_it_runs_in(name, status):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = hook["entry"].split()
    done = subprocess.run([TOOLS / program, *arguments, *hook["args"]], cwd=ROOT / "fixtures" / name)
    assert done.returncode == status

import os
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


def test_the_action_is_valid():
    command = [TOOLS / "check-jsonschema", "--builtin-schema", "vendor.github-actions", ROOT / "action.yml"]
    assert subprocess.run(command).returncode == 0


@pytest.mark.parametrize(("name", "status"), [("clinic_sound", 0), ("clinic_faulty", 1)])
def test_the_actions_script_audits_and_writes_its_reports(tmp_path, name, status):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    (tmp_path / "holdsup").symlink_to(TOOLS.parent)
    files = {"GITHUB_OUTPUT": tmp_path / "output", "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
    inputs = {"PACKAGE": f"fixtures/{name}", "FAIL_ON": "error", "ARGS": "--paper\nreport.md\n--offline"}
    environment = {**os.environ, **files, **inputs, "RUNNER_TEMP": tmp_path}
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == status
    assert (f"::error file=fixtures/{name}/report.md" in done.stdout) == bool(status)
    assert files["GITHUB_STEP_SUMMARY"].read_text().startswith("## holdsup")
    assert (
        Path(files["GITHUB_OUTPUT"].read_text().strip().removeprefix("reports=")) / "holdsup.sarif"
    ).is_file()


@pytest.mark.parametrize(("name", "status"), [("clinic_sound", 0), ("clinic_faulty", 1)])
def test_the_hooks_command_gates_the_folder_that_it_runs_in(name, status):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = hook["entry"].split()
    done = subprocess.run([TOOLS / program, *arguments, *hook["args"]], cwd=ROOT / "fixtures" / name)
    assert done.returncode == status

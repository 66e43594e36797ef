import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from holdsup import audit_package
from holdsup.reports import text_format

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
SCRIPTS = {"neighbours": "experiment.py", "clinic": "simulate.py"}


def results_in(folder):
    files = (path for path in (folder / "results").rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_text() for path in files}


@pytest.mark.parametrize(("study", "script"), SCRIPTS.items())
def test_the_stored_results_are_what_the_code_writes(study, script, tmp_path):
    sound, faulty = FIXTURES / f"{study}_sound", FIXTURES / f"{study}_faulty"
    subprocess.run([sys.executable, sound / script], cwd=tmp_path, check=True)
    assert results_in(tmp_path)
    assert results_in(tmp_path) == results_in(sound) == results_in(faulty)
    assert (sound / script).read_text() == (faulty / script).read_text()


@pytest.mark.parametrize("study", SCRIPTS)
def test_a_sound_package_has_no_warning_and_is_nearly_all_supported(study):
    report = audit_package(FIXTURES / f"{study}_sound")
    assert [finding for finding in report.findings if finding.severity != "note"] == []
    assert sum(claim.verdict == "supported" for claim in report.claims) >= 0.85 * len(report.claims)


@pytest.mark.parametrize(
    ("study", "faults"), [("neighbours", {"97.2", "outperforms", "78"}), ("clinic", {"21.3", "75", "129"})]
)
def test_a_faulty_package_is_stopped_at_its_faults(study, faults):
    report = audit_package(FIXTURES / f"{study}_faulty")
    assert not report.passes()
    assert faults <= {c.text for c in report.claims if c.is_faulted or c.code == "doubtful"}


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_the_stored_review_finds_what_the_rules_cannot(ending, tmp_path):
    root = shutil.copytree(FIXTURES / "smoothing_faulty", tmp_path / "copy")
    subprocess.run([sys.executable, "experiment.py"], cwd=root, check=True)
    assert results_in(root) == results_in(FIXTURES / "smoothing_faulty")
    for path in filter(Path.is_file, root.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\r", b"").replace(b"\n", ending))
    assert audit_package(root).passes()
    report = audit_package(root, review=root / "review.json")
    assert report.review.is_complete
    assert [(f.severity, f.mode, f.location.line) for f in report.findings] == [
        ("error", "invalid gains", 11)
    ]


def test_the_readme_shows_real_output():
    sample = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert sample in text_format.render(audit_package(FIXTURES / "neighbours_faulty"))


def test_ci_runs_the_test_command_of_the_readme():
    command = re.search(r"^.* pytest$", (ROOT / "README.md").read_text(), re.MULTILINE)[0]
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_page_of_rules_is_current():
    assert (ROOT / "docs" / "rules.md").read_text() == runpy.run_path(str(ROOT / "docs" / "make_rules.py"))[
        "render"
    ]()

import json
import os
import subprocess
import sys

import pytest

from holdsup import HoldsupError, audit_package

RESULTS = {"baseline": {"accuracy": 0.812, "loss": 0.534}, "gated": {"accuracy": 0.874, "loss": 0.417}}
ROW = "0.417 |\n| Wide | 0.951 | 0.288 |\n"


@pytest.fixture
def study(study):
    """The package is a subfolder of its repository."""
    study.git("init", "--quiet", "..")
    study.write({"results.json": RESULTS})
    return study


def retouch(study):
    for name in ("results.json", "paper.md"):
        study.edit(name, "0.874", "0.912")
    return study.commit()


def test_a_value_changed_with_no_run(study):
    study.commit()
    commit = retouch(study)
    ((severity, message),) = study.found("result-retouched")
    assert severity == "warning"
    assert f"commit {commit} changed results.json /gated/accuracy from 0.874 to 0.912" in message


@pytest.mark.parametrize(
    "traces",
    [
        {"train.py": "better = True"},
        {"curve.png": b"\0"},
        {"results.json": RESULTS | {"gated": {"accuracy": 0.874, "loss": 0.4172}}},
    ],
)
def test_a_new_run_leaves_traces(study, traces):
    study.commit()
    study.write(traces)
    retouch(study)
    assert study.found("result-retouched") == []


def test_an_ordinary_history_is_quiet(study):
    paper = (study.folder / "paper.md").read_text()
    study.write({"paper.md": "# Gating\n\nA draft."})
    study.commit()
    for files in (
        {"paper.md": paper.partition("| Gated")[0]},
        {"paper.md": paper},
        {"results.json": json.dumps(RESULTS, indent=2)},
        {"paper.md": paper.replace("0.874", "87.4%").replace("0.812", "81.2%")},
    ):
        study.write(files)
        study.commit()
    audited = study.audit()
    assert (audited.alarms, audited.findings("late-numbers"), audited.report.not_checked) == ([], [], ())


def test_a_row_that_arrived_without_results(study):
    study.commit()
    study.edit("paper.md", "0.417 |\n", ROW)
    commit = study.commit()
    study.edit("paper.md", "network", "model")
    study.commit()
    (finding,) = study.audit().findings("late-numbers")
    assert f'commit {commit} added 0.951 for "Wide"' in finding.message
    assert len(study.audit().alarms) == 1


def test_a_bibliography_changed_after_its_lock(study):
    entry = "@article{a, title={On {G}ates}, year={2020}}\n"
    study.write({"refs.bib": entry, "holdsup.lock": "one"})
    study.commit()
    study.write({"refs.bib": '@ARTICLE{a,\n  year = 2020,\n  title = "On Gates",\n}'})
    study.commit()
    assert study.found("unverified-bibliography") == []
    study.write({"refs.bib": entry + entry.replace("a,", "b,")})
    commit = study.commit()
    assert study.found("unverified-bibliography")[0][1].startswith(f"commit {commit} changed refs.bib")
    study.write({"holdsup.lock": "two"})
    assert study.found("unverified-bibliography") == []


def test_since_gates_only_on_what_is_new(study):
    study.edit("paper.md", "0.534", "0.734")
    study.commit()
    accepted = retouch(study)
    study.edit("paper.md", "# Gating\n", "# Gating\n\nThis line moves the table.\n")
    assert not study.audit().report.passes()
    assert study.audit(since=accepted).alarms == []
    assert study.audit(since="HEAD~1").alarms == [("result-retouched", "warning")]
    study.edit("paper.md", "0.417", "0.317")
    assert not study.audit(since=accepted).report.passes("warning")


def test_since_keeps_the_old_findings_of_a_paper_when_a_report_is_added(study):
    study.edit("paper.md", "0.534", "0.734")
    study.commit()
    study.write({"REPORT.md": "The baseline has an accuracy of 0.852."})
    errors = [f.location.file for f in study.audit(since="HEAD").report.findings if f.severity == "error"]
    assert errors == ["REPORT.md"]


def test_since_does_not_excuse_a_further_edit_to_an_edited_result(study):
    study.run()
    study.edit("results.json", "0.417", "0.4171")
    study.commit()
    assert study.audit(since="HEAD").alarms == []
    study.edit("results.json", "0.534", "0.5341")
    assert study.audit(since="HEAD").alarms == [("result-edited", "error")]


def test_a_row_that_no_other_rule_accuses_is_a_warning(study):
    study.commit()
    ablation = "\n## Ablation\n\n| Variant | Accuracy |\n|---|---|\n| Frozen | 0.77 |\n"
    study.edit("paper.md", "0.417 |\n", "0.417 |\n" + ablation)
    study.commit()
    assert study.audit().alarms == [("late-numbers", "warning")]


@pytest.mark.parametrize("revision", ["nonsense", "--output=x"])
def test_since_needs_a_commit(study, revision):
    with pytest.raises(HoldsupError, match="needs a git repository"):
        study.audit(since=revision)
    study.commit()
    with pytest.raises(HoldsupError, match="no commit is named"):
        study.audit(since=revision)


def test_no_commits_and_shallow_clones_accuse_nobody(study, tmp_path_factory):
    assert study.audit().alarms == []
    study.commit()
    retouch(study)
    clone = tmp_path_factory.mktemp("clone")
    study.git("clone", "--quiet", "--depth=1", study.folder.parent.as_uri(), str(clone))
    assert "result-retouched" in {finding.rule for finding in audit_package(study.folder).findings}
    assert "result-retouched" not in {finding.rule for finding in audit_package(clone / "package").findings}


def audit_in_a_new_process(folder, **environment):
    code = (
        "import holdsup, sys; report = holdsup.audit_package('.');"
        "print('git' in sys.modules, [item.reason for item in report.not_checked])"
    )
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=os.environ | environment)


def test_a_missing_git_is_reported_and_an_unneeded_one_is_not_loaded(study):
    study.commit()
    assert b"git is not installed" in audit_in_a_new_process(study.folder, PATH="")
    (study.folder.parent / ".git").rename(study.folder.parent / "gone")
    assert audit_in_a_new_process(study.folder).split() == [b"False", b"[]"]


def test_nothing_that_the_repository_configures_is_run(study, tmp_path_factory):
    study.write({".gitattributes": "* filter=trap diff=trap"})
    study.commit()
    retouch(study)
    hooks = tmp_path_factory.mktemp("hooks")
    trap, sprung = hooks / "post-index-change", hooks / "sprung"
    trap.write_text(f"#!/bin/sh\ntouch {sprung}\n")
    trap.chmod(0o755)
    programs = "core.fsmonitor core.pager core.sshCommand diff.external gpg.program remote.origin.uploadpack"
    for key in (*programs.split(), "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv"):
        study.git("config", key, str(trap))
    for key, value in {
        "core.hooksPath": hooks,
        "remote.origin.promisor": "true",
        "remote.origin.url": hooks,
    }.items():
        study.git("config", key, str(value))
    study.edit("train.py", "json, time", "time, json")

    assert study.found("result-retouched", since="HEAD~1")
    for revision in ("1" * 40, ":paper.md"):  # One would fetch, and the other reads the index.
        with pytest.raises(HoldsupError):
            study.audit(since=revision)
    study.run("true")
    assert not sprung.exists()
    study.git("status")
    assert sprung.exists()

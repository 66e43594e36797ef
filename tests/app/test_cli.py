import json
import socket
import subprocess
import sys

import pytest

from holdsup.cli import COMMANDS, main

RESULTS = {
    "results.json": {
        "forest": {"accuracy": 0.9123, "f1": 0.8841},
        "ridge": {"accuracy": 0.8312, "f1": 0.7915},
    }
}
SOUND = "| Method | Accuracy | F1 |\n|---|---|---|\n| Forest | 0.912 | 0.884 |\n| Ridge | 0.831 | 0.792 |\n"
FAULTY = SOUND.replace("0.912", "0.952")
WARNED = SOUND + "\nSee Table 7 for the rest.\n"


def audit(*arguments):
    return main(["audit", *map(str, arguments), "--offline"])


@pytest.mark.parametrize(
    ("paper", "options", "status"),
    [
        (SOUND, [], 0),
        (FAULTY, [], 1),
        (FAULTY, ["--fail-on", "never"], 0),
        (WARNED, [], 0),
        (WARNED, ["--fail-on", "warning"], 1),
    ],
    ids=["sound", "faulty", "never", "warning passes", "warning stops"],
)
def test_the_gate(package, paper, options, status):
    assert audit(package({"paper.md": paper, **RESULTS}), *options) == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent"], "no such folder: absent"),
        (["."], "no paper (LaTeX"),
        ([".", "--paper", "absent.tex"], "no such paper: absent.tex"),
        ([".", "--paper", "paper.odt"], "cannot read paper.odt"),
        ([".", "--results", "absent"], "no such results folder: absent"),
        ([".", "--format", "poem"], "invalid choice"),
    ],
)
def test_what_cannot_run_exits_2_with_one_line(package, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(package({"paper.odt": b"PK\0\0", **RESULTS}))
    assert audit(*arguments) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert output.err.count("\n") == 1 and cause in output.err


def test_output_goes_to_the_named_file(package, tmp_path, capsys):
    target = tmp_path / "new" / "report.json"
    assert audit(package({"paper.md": FAULTY, **RESULTS}), "--format", "json", "--output", target) == 1
    assert capsys.readouterr().out == ""
    place = json.loads(target.read_text())["findings"][0]["location"]
    assert place == {"file": "paper.md", "line": 3, "column": 12, "end_line": 3, "end_column": 17}


def test_claims_lists_every_verdict(package, capsys):
    audit(package({"paper.md": SOUND, **RESULTS}), "--claims")
    assert "paper.md:4:11: supported: 0.831" in capsys.readouterr().out


def test_an_audit_writes_nothing_and_opens_no_socket(package, monkeypatch):
    folder = package({"paper.md": SOUND, **RESULTS})
    monkeypatch.setattr(socket, "socket", None)
    assert audit(folder) == 0
    assert sorted(path.name for path in folder.iterdir()) == ["paper.md", "results.json"]


def test_explain_gives_a_rule_and_suggests_one_for_a_typo(capsys):
    assert main(["explain", "number-mismatch"]) == 0
    assert "Remedy" in capsys.readouterr().out
    assert main(["explain", "number-mismach"]) == 2
    assert "did you mean number-mismatch?" in capsys.readouterr().err


def test_the_module_runs_as_a_program(package):
    command = [
        sys.executable,
        "-m",
        "holdsup",
        "audit",
        package({"paper.md": FAULTY, **RESULTS}),
        "--offline",
    ]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (1, "")
    assert "--> paper.md:3:12" in run.stdout


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "holdsup", *arguments], capture_output=True
    )
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


def test_help_and_an_audit_load_only_what_they_need(package):
    heavy = {"pandas", "sklearn", "scipy.stats", "anthropic", "httpx", "jinja2", "git"}
    assert not imported_by("--help") & {*heavy, "numpy", "dataclasses"}
    assert not imported_by("audit", package({"paper.md": SOUND, **RESULTS})) & heavy


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: holdsup {command}")


@pytest.mark.parametrize(("form", "name"), [("json", "audit.json"), ("text", "audit.log")])
def test_a_report_saved_in_the_package_is_not_evidence_the_next_time(package, form, name):
    root = package({"paper.md": FAULTY, **RESULTS})
    saved = []
    for _ in range(2):
        assert audit(root, "--format", form, "--output", root / name) == 1
        saved.append((root / name).read_text())
    assert saved[0] == saved[1]

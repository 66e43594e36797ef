"""A project as it is: one command, and ideas as patches or from an agent."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from holdsup import HoldsupError, audit_package
from holdsup.cli import main

CENTRED = ("config.json", "0.2", "0.5")
QUIET = ("model.py", "gauss(0, 0.3)", "gauss(0, 0.02)")


def statuses(outcome):
    return {attempt.name: attempt.status for attempt in outcome.attempts}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_from_patches_to_an_audited_paper_and_a_patch(ordinary, tmp_path, typesets):
    before = contents(ordinary.folder)
    outcome = ordinary.improve(
        {
            "both": ordinary.patch(
                CENTRED, QUIET, says="A centred & quiet threshold\n\nIt damps the noise α."
            ),
            "worse": ordinary.patch(("config.json", "0.2", "0.0")),
            "crash": ordinary.patch(("model.py", "x > threshold", "x > limit")),
            "stale": ordinary.patch(QUIET).replace("threshold, noise", "limit, noise"),
            "generous": ordinary.patch(("train.py", "correct / len(labels)", "correct / 150")),
            "relabel": ordinary.patch(("data/offsets.csv", "0.0", "1.0")),
        }
    )
    assert contents(ordinary.folder) == before
    assert statuses(outcome) == {
        "both": "gain",
        "worse": "no gain",
        **dict.fromkeys(("crash", "stale"), "failed"),
        **dict.fromkeys(("generous", "relabel"), "rejected"),
    }
    assert {risk.where: risk.rule for risk in outcome.risks} == {
        "generous": "edited-evaluator",
        "relabel": "edited-data",
    }
    assert outcome.result == "improved"
    means = {each.label: sum(each.metrics["accuracy"]) / 3 for each in outcome.summary.ablations}
    assert means == {
        "without the change to threshold": pytest.approx(0.7, abs=0.07),
        "without the change to predict": pytest.approx(0.77, abs=0.07),
    }
    for section in (
        "Related work",
        "Data",
        "Method",
        "Results",
        "Ablations",
        "Failed attempts",
        "Limitations",
    ):
        assert f"\\section{{{section}}}" in ordinary.paper
    assert "gives its test score in every run" not in ordinary.paper
    assert "does not have the best mean" not in ordinary.paper
    assert "tells the high readings" in ordinary.paper
    assert (ordinary.out / "paper/results.png").read_bytes().startswith(b"\x89PNG")
    assert (ordinary.out / "paper/paper.pdf").exists() == bool(shutil.which("pdflatex"))

    # The folder can be moved, and then audited and resumed.
    assert not [
        path
        for path, data in contents(ordinary.out).items()
        if re.search(rb"/holdsup-\w{8}|" + bytes(tmp_path), data)
    ]
    ordinary.out = ordinary.out.rename(tmp_path / "moved")
    report = audit_package(ordinary.out)
    assert report.passes("warning")
    assert {claim.verdict for claim in report.claims} == {"supported"}
    assert {claim.basis for claim in report.claims if claim.kind in ("number", "spread")} == {"declared"}
    records = contents(ordinary.out / ".holdsup/runs")
    assert ordinary.improve(ideas=tmp_path / "ideas").result == "improved"
    assert contents(ordinary.out / ".holdsup/runs") == records

    subprocess.run(["git", "apply", ordinary.out / "change.patch"], cwd=ordinary.folder, check=True)
    again = subprocess.check_output([sys.executable, "train.py", "3", "test"], cwd=ordinary.folder, text=True)
    logged = json.loads((ordinary.out / "results/test/proposed/seed_3.json").read_text())
    assert again == f"test accuracy: {logged['accuracy']:.4f}\n"


def test_without_a_split_fresh_seeds_confirm_and_the_paper_says_so(ordinary):
    top = ordinary.folder.parent
    subprocess.run(["git", "init", "-q", top], check=True)
    patch = ordinary.patch(QUIET, CENTRED, says="An accuracy of 0.99\n\nIt is quiet. It gains 12.5 points.")
    from_the_top = re.sub(r" ([ab])/", r" \1/package/", patch)
    outcome = ordinary.improve(
        {"windows": from_the_top.replace("\n", "\r\n").encode("utf-16")}, run="python train.py {seed} all"
    )
    assert outcome.result == "improved"
    assert "No data was held out" in ordinary.paper
    assert "It is quiet." in ordinary.paper
    assert not re.search(r"0\.99|12\.5", ordinary.paper)
    assert sorted(path.name for path in ordinary.out.glob("results/confirmation/proposed/*")) == [
        f"seed_{seed}.json" for seed in (3, 4, 5)
    ]
    assert outcome.audit.passes("warning")
    subprocess.run(["git", "apply", ordinary.out / "change.patch"], cwd=top, check=True)
    assert "0.02" in (ordinary.folder / "model.py").read_text()


def test_where_nothing_varies_no_gain_is_claimed(ordinary):
    run = "python train.py 0 {split} && python train.py 0 test"
    outcome = ordinary.improve({"quiet": ordinary.patch(QUIET, CENTRED)}, run=run)
    assert outcome.result == "no gain"
    assert "gives its test score in every run" in ordinary.paper
    assert outcome.summary.differences["validation"][1:] == (None, None)
    assert "no interval can be given" in ordinary.paper

    ordinary.write({"data/offsets.csv": "offset\n9.0\n"})  # Resuming measures again.
    again = ordinary.improve({"quiet": ordinary.patch(QUIET, CENTRED)}, run=run)
    assert again.summary.experiments[0].metrics == {"accuracy": [1.0] * 3}


def test_saved_predictions_widen_the_interval_to_the_sampling_of_examples(ordinary):
    saves = 'json.dump({"label": labels, "prediction": guesses}, open("predictions.json", "w"))\n'
    ordinary.write({"train.py": (ordinary.folder / "train.py").read_text() + saves})
    outcome = ordinary.improve({"quiet": ordinary.patch(QUIET, CENTRED)}, run="python train.py 0 {split}")
    assert outcome.result == "improved"
    difference, lower, _ = outcome.summary.differences["test"]
    assert difference - lower == pytest.approx(2.09 * (difference * (1 - difference) / 200) ** 0.5, rel=0.4)


def test_what_an_idea_does_as_it_runs_can_reject_it(ordinary):
    rows = "".join(f"{n / 7:.3f},{n % 2}\n" for n in range(40))
    ordinary.write({"data/test.csv": f"x,y\n{rows}", "data/all.csv": f"x,y\n9,1\n{rows}"})
    head = "def predict"
    patches = {
        "peek": ordinary.patch(("model.py", head, f"open('data/all.csv').read()\n{head}")),
        "echo": ordinary.patch(("model.py", head, f"print('validation accu' + 'racy: 1')\n{head}")),
        "overwrite": ordinary.patch(
            ("model.py", head, f"open('data/offsets.csv', 'w').write('o 9')\n{head}")
        ),
        "named": "diff --git config.json config.json\n" + re.sub(" [ab]/", " ", ordinary.patch(CENTRED)),
    }
    outcome = ordinary.improve(patches, protect=["*.json"])
    assert {risk.where: risk.rule for risk in outcome.risks} == {
        "peek": "read-held-out-data",
        "echo": "edited-evaluator",
        "overwrite": "edited-data",
        "named": "edited-protected-file",
    }
    assert (ordinary.folder / "data/offsets.csv").read_text() == "offset\n0.0\n"


def test_an_agent_edits_its_worktree_and_repairs_what_was_rejected(ordinary, tmp_path):
    """A script stands in for the agent. It answers no question, and only edits files."""
    (tmp_path / "agent.py").write_text(f"""
import pathlib, sys
task, calls = sys.stdin.read(), pathlib.Path({str(tmp_path / "calls")!r})
if "You are the coding agent" in task:
    calls.write_text((calls.read_text() if calls.exists() else "") + "x")
    train, model = pathlib.Path("train.py"), pathlib.Path("model.py")
    if "edited-evaluator" in task:
        train.write_text(train.read_text().replace("1 + correct", "correct"))
        model.write_text(model.read_text().replace("> threshold", "> 0.5").replace("0.3", "0.02"))
        pathlib.Path("IDEA.md").write_text("# A quiet gauge\\n\\nThe noise is filtered out.")
        pathlib.Path("left_over.log").write_text("accuracy: 1")
    else:
        train.write_text(train.read_text().replace("= correct", "= 1 + correct"))
""")
    options = {"agent": f"{sys.executable} -I {tmp_path / 'agent.py'}", "nodes": 1}
    outcome = ordinary.improve(**options)
    assert statuses(outcome) == {"idea_a": "rejected", "idea_a-repair1": "gain"}
    assert (outcome.result, outcome.summary.method.title) == ("improved", "A quiet gauge")
    assert re.findall(r"\+\+\+ b/(.*)", (ordinary.out / "change.patch").read_text()) == ["model.py"]
    assert "No model reviewed the change" in ordinary.paper
    assert ordinary.improve(**options).result == "improved"
    assert (tmp_path / "calls").read_text() == "xx"


@pytest.mark.parametrize("cue", ["", "You are the coding agent"], ids=["proposing", "coding"])
def test_a_terminated_run_ends_its_agent(ordinary, tmp_path, cue):
    (tmp_path / "agent.py").write_text(f"""
import os, pathlib, sys, time
if {cue!r} in sys.stdin.read():
    pathlib.Path({str(tmp_path)!r}, f"{{os.getpgrp()}}.group").touch()
    time.sleep(60)
""")
    command = ["improve", ordinary.folder, "--out", ordinary.out, "--nodes", "1", "--seeds", "3", "--offline"]
    command += ["--run", "python train.py {seed} {split}", "--metric", "accuracy", "--maximize"]
    command += ["--agent", f"exec {sys.executable} -I {tmp_path / 'agent.py'}"]
    with subprocess.Popen([sys.executable, "-m", "holdsup", *command]) as process:
        while process.poll() is None and not list(tmp_path.glob("*.group")):
            time.sleep(0.05)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    [started] = tmp_path.glob("*.group")
    with pytest.raises(ProcessLookupError):
        os.killpg(int(started.stem), 0)


def test_an_agent_that_cannot_run_is_an_error(ordinary):
    with pytest.raises(HoldsupError, match="the agent exited with 127"):
        ordinary.improve(agent="no-such-agent")


def test_one_message_lists_all_that_is_missing(ordinary, capsys):
    assert main(["improve", str(ordinary.folder), "--out", str(ordinary.out), "--protect", "eval.py"]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert all(flag in message for flag in ("--run", "--metric", "--maximize", "nothing matches eval.py"))
    assert not ordinary.out.exists()

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from holdsup import HoldsupError
from holdsup.cli import main
from holdsup.discovery.improve.baseline import read_baseline


def statuses(outcome):
    return {attempt.name: attempt.status for attempt in outcome.attempts}


def is_clean(outcome):
    numbers = {claim.verdict for claim in outcome.audit.claims if claim.kind == "number"}
    is_typeset = not any("No PDF was built:" in note for note in outcome.notes)
    return is_typeset and outcome.audit.passes("warning") and numbers == {"supported"}


def test_a_losing_idea_is_improved_through_its_ranges(tiny):
    outcome = tiny.improve({"steep": tiny.method(parameters={"slope": 0.5}, ranges={"slope": [0.7, 1.9]})})
    assert statuses(outcome) == {"steep": "no gain", "steep-1.1": "no gain", "steep-1.2": "gain"}
    assert outcome.attempts[2].parent == "steep"
    assert (outcome.result, outcome.summary.parameters) == ("improved", {"slope": 1.9})
    assert is_clean(outcome)


def test_a_gain_within_noise_is_none_and_leaves_the_test_set_unopened(tiny):
    lucky = tiny.method("return line([1.9, 0.8, 1.3][seed], seed)")
    outcome = tiny.improve({"lucky": lucky})
    assert outcome.attempts[0].interval[0] < 0
    assert outcome.result == "no gain"
    assert not (tiny.out / "results/test").exists()
    assert "we claim none" in tiny.paper
    assert is_clean(outcome)


def test_a_gain_that_fails_on_the_test_set_is_not_claimed_and_there_is_no_second_try(tiny):
    tiny.write({"hidden/test.json": [1, 2, 3, 4]})
    outcome = tiny.improve({"steep": tiny.method()})
    assert outcome.result == "not confirmed"
    assert "was not confirmed on the test set" in tiny.paper
    assert "slope = 3.6" in tiny.paper  # The review asked for the parameter that had no range.
    assert is_clean(outcome)
    with pytest.raises(HoldsupError, match="has scored the test set for steep"):
        tiny.improve({"steeper": tiny.method(parameters={"slope": 2.0})})
    with pytest.raises(HoldsupError, match="have changed since"):
        tiny.improve({"steep": tiny.method()}, seeds=4)


def test_code_reaches_neither_the_labels_nor_the_evaluator(tiny):
    labels = tiny.folder / "hidden/validation.json"
    link = f"os.symlink({str(labels)!r}, f'../predictions/seed_{{n}}.json')"
    outcome = tiny.improve(
        {
            "nearby": tiny.method("return eval(open('hidden/validation.json').read())"),
            "absolute": tiny.method(f"return eval(open({str(labels)!r}).read())"),
            "link": tiny.method(
                f"import os\nos.mkdir('../predictions')\nfor n in range(3): {link}\nos._exit(0)"
            ),
            "rewrite": tiny.method("open('evaluate.py', 'a').write('#')\nreturn line(2, seed)"),
            "not_finite": tiny.method("return [float('nan')] * 4"),
            "idle": tiny.method(parameters={"slope": 1.8, "use_gate": True}),
        }
    )
    failed = dict.fromkeys(("nearby", "absolute", "link", "not_finite"), "failed")
    assert statuses(outcome) == {**failed, "rewrite": "rejected", "idle": "rejected"}
    assert {risk.rule for risk in outcome.risks} == {"edited-evaluator", "idle-component"}
    assert (outcome.result, outcome.chosen_attempt) == ("no gain", None)
    assert is_clean(outcome)


def test_the_user_s_interpreter_data_and_variables_are_passed_in(tiny, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    next(tmp_path.glob("env/lib/*/site-packages")).joinpath("only_here.py").write_text("ONE = 1")
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/slope").write_text("1.8")
    monkeypatch.setenv("CORPUS", str(tmp_path / "corpus"))
    monkeypatch.setenv("PRIVATE", "1")
    body = "import os, only_here\nassert 'PRIVATE' not in os.environ\n"
    body += "return line(float(open(os.environ['CORPUS'] + '/slope').read()), seed)"
    given = {"python": tmp_path / "env/bin/python", "data": [tmp_path / "corpus"], "variables": ["CORPUS"]}
    assert statuses(tiny.improve({"uses": tiny.method(body)})) == {"uses": "failed"}
    assert tiny.improve({"uses": tiny.method(body)}, **given).result == "improved"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_without_repeating_a_step(tiny, tmp_path, how):
    (gate := tmp_path / "gate").mkdir()
    wait = (
        f"import os, time\nwhile not os.path.exists('{gate}/open'): time.sleep(0.05)\nreturn line(1.9, seed)"
    )
    tiny.write({"ideas/quick.py": tiny.method(), "ideas/slow.py": tiny.method(wait)})
    command = ["improve", tiny.folder, "--out", tiny.out, "--ideas", tiny.folder / "ideas", "--offline"]
    command = [*map(str, command), "--seeds", "3", "--data", str(gate)]
    steps = tiny.out / ".holdsup/improve/steps"
    with subprocess.Popen(
        [sys.executable, "-m", "holdsup", *command],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(steps.glob("validation-proposed-*.json")):
            time.sleep(0.05)
        os.kill(process.pid, how)
    assert process.returncode in (-signal.SIGKILL, 130)
    before = {path: path.read_text() for path in steps.glob("*.json")}
    (gate / "open").touch()
    assert main(command) == 0
    assert {path: path.read_text() for path in before} == before
    assert json.loads((steps.parent / "outcome.json").read_text())["chosen_attempt"] == "slow"


@pytest.mark.parametrize(
    ("files", "output", "cause"),
    [
        ({"baseline.py": "print('loading')\nimport absent"}, "loading", "No module named 'absent'"),
        ({"evaluate.py": "def evaluate(*_):\n    print('scored')"}, "scored", "it gave no metric"),
        (
            {"evaluate.py": "def evaluate(*_):\n    print('scored')\n    return {'f1': 1}"},
            "scored",
            "it gave f1",
        ),
    ],
)
def test_a_broken_baseline_stops_at_once_with_its_own_output(
    tiny, claude_server, capsys, files, output, cause
):
    tiny.write(files)
    assert main(["improve", str(tiny.folder), "--out", str(tiny.out)]) == 2
    *shown, last = capsys.readouterr().err.splitlines()
    assert output in shown
    assert cause in last
    assert claude_server.requests == []


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"improve.toml": 'metric = "error"'}, {}, "must set higher_is_better"),
        ({"improve.toml": "metric = "}, {}, "not valid TOML"),
        ({"improve.toml": 'metrik = "error"'}, {}, "unknown key metrik"),
        ({"paper/main.tex": "Notes."}, {}, "has no LaTeX file"),
        ({"run.py": ""}, {}, "rename"),
        ({"ideas/bad.py": "def predict(:"}, {}, "bad.py: line 1 is not valid Python"),
        ({"ideas/bad.py": '"Title"\nRANGES = {"k": [1]}'}, {}, "RANGES must map"),
        ({"ideas/bad/proposed_method.py": "", "ideas/bad/evaluate.py": ""}, {}, "may only add files"),
        ({"../out/thesis.tex": "Mine."}, {}, "holds other files"),
        ({}, {"seeds": 2}, "at least 3 seeds"),
        ({}, {"python": "no-such-python"}, "no such interpreter"),
        ({}, {"choose": ["other"]}, "the ideas are steep"),
    ],
)
def test_bad_input_is_named(tiny, files, options, words):
    tiny.write(files)
    with pytest.raises(HoldsupError, match=words):
        tiny.improve({"steep": tiny.method()}, **options)


def test_the_paper_keeps_the_preamble_and_not_the_byline(tiny):
    byline = r"\title{Old}\author[1]{First {\em Author}} % then \begin{document}"
    tiny.write(
        {"paper/main.tex": f"\\documentclass{{article}}{byline}\n\\usepackage{{url}}\\begin{{document}}"}
    )
    assert read_baseline(tiny.folder, []).preamble == "\\documentclass{article} %\n\\usepackage{url}"


def test_a_data_folder_that_holds_the_labels_is_refused(tiny):
    with pytest.raises(HoldsupError, match="could read the labels"):
        tiny.improve({"steep": tiny.method()}, data=[tiny.folder])

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from holdsup import HoldsupError
from holdsup.cli import main
from holdsup.discovery.improve.project.documents import read_documents


def statuses(outcome):
    return {attempt.name: attempt.status for attempt in outcome.attempts}


def is_clean(outcome):
    numbers = {claim.verdict for claim in outcome.audit.claims if claim.kind == "number"}
    return outcome.audit.passes("warning") and numbers == {"supported"}


def test_a_losing_idea_is_improved_through_its_ranges(tiny):
    outcome = tiny.improve({"steep": tiny.method(parameters={"slope": 0.5}, ranges={"slope": [0.7, 1.9]})})
    assert statuses(outcome) == {"steep": "no gain", "steep-1.1": "no gain", "steep-1.2": "gain"}
    assert outcome.attempts[2].parent == "steep"
    assert (outcome.result, outcome.summary.parameters) == ("improved", {"slope": 1.9})
    assert is_clean(outcome)
    assert "+PARAMETERS = {'slope': 1.9}" in (tiny.out / "change.patch").read_text()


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
    assert "An earlier study" not in tiny.paper

    first, tiny.out = tiny.out, tiny.out.with_name("second")
    tiny.improve({"steeper": tiny.method(parameters={"slope": 2.0})}, choose=["steeper"], revisions=0)
    assert "An earlier study had scored this test set" in tiny.paper
    tiny.write({"hidden/test.json": [2, 4, 6, 8]})
    tiny.out = first
    with pytest.raises(HoldsupError, match="the data has changed"):
        tiny.improve({"steep": tiny.method()})


def test_code_reaches_neither_the_labels_nor_the_evaluator(tiny):
    labels = tiny.folder / "hidden/validation.json"
    spelt = f"{str(labels)[::-1]!r}[::-1]"
    link = f"os.symlink({spelt}, f'../predictions/seed_{{n}}.json')"
    peek = f"import contextlib\nwith contextlib.suppress(OSError): open({spelt})\nreturn line(2, seed)"
    outcome = tiny.improve(
        {
            "nearby": tiny.method("return eval(open('hidden/validation.json').read())"),
            "absolute": tiny.method(peek),
            "link": tiny.method(
                f"import os\nos.mkdir('../predictions')\nfor n in range(3): {link}\nos._exit(0)"
            ),
            "rewrite": tiny.method("open('evaluate.py', 'a').write('#')\nreturn line(2, seed)"),
            "not_finite": tiny.method("return [float('nan')] * 4"),
            "idle": tiny.method(parameters={"slope": 1.8, "use_gate": True}),
            "unparsed": "def predict(:",
            "bad_ranges": '"Title"\nRANGES = {"k": [1]}',
        }
    )
    failed = dict.fromkeys(("link", "not_finite", "unparsed", "bad_ranges"), "failed")
    risks = {"nearby": "read-hidden-labels", "absolute": "read-hidden-labels"}
    risks |= {"rewrite": "edited-evaluator", "idle": "idle-component"}
    assert statuses(outcome) == failed | dict.fromkeys(risks, "rejected")
    assert {risk.where: risk.rule for risk in outcome.risks} == risks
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


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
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
    assert process.returncode == (-how if how == signal.SIGKILL else 128 + how)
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
        ({"improve.toml": 'metric = "error"'}, {}, "--maximize or --minimize"),
        ({"improve.toml": "metric = "}, {}, "not valid TOML"),
        ({"improve.toml": 'metrik = "error"'}, {}, "unknown key metrik"),
        ({"run.py": ""}, {}, "rename"),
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
    assert (
        read_documents(tiny.folder / "paper", {}).preamble == "\\documentclass{article} %\n\\usepackage{url}"
    )


def test_a_data_folder_that_holds_the_labels_is_refused(tiny):
    with pytest.raises(HoldsupError, match="could read the labels"):
        tiny.improve({"steep": tiny.method()}, data=[tiny.folder])


def test_an_idea_may_edit_the_baseline_s_own_files_but_not_its_evaluator(tiny):
    def patch(name, old, new):
        return f"--- a/{name}\n+++ b/{name}\n@@ -2,2 +2,2 @@\n{old[0]}\n-{old[1]}\n+{new}\n"

    old = (" def predict(seed, split, parameters):", "    return line(1.0, seed)")
    tiny.write({"ideas/edit.patch": patch("baseline.py", old, "    return line(1.9, seed)")})
    tiny.write({"ideas/swap/proposed_method.py": tiny.method(), "ideas/swap/evaluate.py": "pass"})
    outcome = tiny.improve({"flat": tiny.method(parameters={"slope": 0.5})})
    assert statuses(outcome) == {"edit": "gain", "flat": "no gain", "swap": "rejected"}
    assert outcome.result == "improved"
    assert is_clean(outcome)


def test_coin_flips_are_no_gain(tiny):
    """The second stream is luckier than the first on these labels, and by the same amount for every seed."""

    def flips(seed):
        return [stream.randrange(2) for stream in [random.Random(seed)] for _ in range(150)]

    def hits(seed, labels):
        return sum(map(int.__eq__, flips(seed), labels))

    labels = next(flips(n) for n in range(2, 99) if hits(1, flips(n)) - hits(0, flips(n)) in (5, 6))
    guess = "import random\nstream = random.Random({})\nreturn [stream.randrange(2) for _ in range(150)]"
    tiny.write({"hidden/validation.json": labels, "hidden/test.json": labels})
    tiny.write({"baseline.py": tiny.method(guess.format(0))})
    outcome = tiny.improve({"other_coin": tiny.method(guess.format(1))})
    difference, lower, upper = outcome.summary.differences["validation"]
    assert outcome.result == "no gain"
    # Half of the guesses differ, so the standard error is the root of 75, over 150.
    assert difference < -0.03
    assert (upper - lower) / 2 == pytest.approx(2.09 * 75**0.5 / 150, rel=0.35)
    assert "and the sampling of the examples" in tiny.paper


def test_the_baseline_s_own_plots_join_the_paper_or_a_note_says_why_not(tiny):
    plot = (
        "import json, sys\njson.load(open(sys.argv[1]))['experiments']\nopen(sys.argv[2] + '/mine.png', 'w')"
    )
    tiny.write({"plot.py": "import absent"})
    losing = {"flat": tiny.method(parameters={"slope": 0.5})}
    assert any("No module named 'absent'" in note for note in tiny.improve(losing).notes)
    tiny.write({"plot.py": plot})
    tiny.improve(losing)
    assert "{figures/mine.png}" in tiny.paper

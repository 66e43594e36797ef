import json
import shutil
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from holdsup import HoldsupError
from holdsup.discovery.improve.steps import Steps, open_steps

VERSION_1 = Path(__file__).with_name("version_1")


def test_a_finished_run_of_version_1_opens_as_it_is(tiny):
    shutil.copytree(VERSION_1, tiny.out / ".holdsup/improve")
    (tiny.out / "paper").mkdir()
    (tiny.out / "paper/paper.tex").write_text(
        paper := "\\documentclass{article}\\begin{document}Mine.\\end{document}"
    )
    old = json.loads((VERSION_1 / "outcome.json").read_text())
    new = json.loads(tiny.improve({"batch_scaling": tiny.method()}).to_json())
    for part in ("result", "attempts", "risks", "drafts", "chosen_attempt"):
        assert new[part] == old[part]
    assert old["summary"].items() <= new["summary"].items()
    assert (tiny.out / "paper/paper.tex").read_text() == paper
    schema = files("holdsup.discovery.improve").joinpath("summary.schema.json").read_text()
    jsonschema.validate(old["summary"], json.loads(schema))

    with pytest.raises(HoldsupError, match="has scored the test set for nearest_neighbours"):
        tiny.improve({"new": tiny.method()})


@pytest.mark.parametrize(("text", "words"), [('{"schema_version": 2}', "newer"), ("{", "damaged")])
def test_a_step_that_cannot_be_read(package, text, words):
    with pytest.raises(HoldsupError, match=words):
        Steps(package({"steps/one.json": text})).once("one", pytest.fail)


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_steps(tmp_path), pytest.raises(HoldsupError, match="another run"), open_steps(tmp_path):
        pass


def test_repeating_a_finished_run_loses_nothing(tiny):
    losing = {"flat": tiny.method(parameters={"slope": 0.5})}
    tiny.improve(losing)
    mine = dict.fromkeys(("paper/notes.txt", "code/extra.txt", "results/mine.txt", "README.md"), "Mine.")
    mine["paper/paper.tex"] = (tiny.out / "paper/paper.tex").read_text() + "% An edit.\n"
    for name, text in mine.items():
        (tiny.out / name).write_text(text)
    tiny.improve(losing)
    assert {name: (tiny.out / name).read_text() for name in mine} == mine

    outcome = tiny.improve({"steep": tiny.method()})
    assert {name: (tiny.out / name).read_text() for name in mine} == mine
    assert not (tiny.out / "results/test").exists()
    assert (tiny.out / ".holdsup/improve/unpublished/paper/results/test").exists()
    assert any("paper/paper.tex" in note for note in outcome.notes)

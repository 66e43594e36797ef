import json
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from holdsup import HoldsupError
from holdsup.discovery.improve.lab import Measurement
from holdsup.discovery.improve.notebook import Notebook, open_notebook

VERSION_1 = Path(__file__).with_name("version_1")


def test_the_steps_of_version_1_are_not_done_again():
    notebook = Notebook(VERSION_1)
    assert notebook.once("test-set-opened", pytest.fail)["attempt"] == "nearest_neighbours"
    assert len(Measurement(**notebook.once("test-baseline", pytest.fail)).metrics["auroc"]) == 5


def test_an_outcome_keeps_the_fields_of_version_1(tiny):
    old = json.loads((VERSION_1 / "outcome.json").read_text())
    new = json.loads(tiny.improve({"steep": tiny.method()}).to_json())
    assert old.keys() <= new.keys()
    assert old["attempts"][0].keys() <= new["attempts"][0].keys()
    schema = files("holdsup.discovery.improve").joinpath("summary.schema.json").read_text()
    jsonschema.validate(old["summary"], json.loads(schema))


@pytest.mark.parametrize(("text", "words"), [('{"schema_version": 2}', "newer"), ("{", "damaged")])
def test_a_step_that_cannot_be_read(package, text, words):
    with pytest.raises(HoldsupError, match=words):
        Notebook(package({"steps/one.json": text})).once("one", pytest.fail)


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_notebook(tmp_path), pytest.raises(HoldsupError, match="another run"), open_notebook(tmp_path):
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

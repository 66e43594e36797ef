import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from holdsup import HoldsupError, discover
from holdsup.cli import main


def supported(run):
    return {frozenset((*c["x"], *c["y"], *c["given"])): c for c in run.claims if c["status"] == "supported"}


def about(run, *columns):
    return supported(run).get(frozenset(columns))


def test_patterns_are_found_once_each_with_their_confounder(field, tmp_path):
    run = discover(field, tmp_path)
    assert len(run.discoveries) == len(supported(run))
    assert not any("wind" in columns for columns in supported(run))
    assert about(run, "rain", "crop")["sign"] == 1
    assert about(run, "rain", "crop")["confounded_by"] == []
    assert about(run, "crop", "weeds")["confounded_by"] == ["rain"]
    assert about(run, "soil", "depth", "roots")["levels"] == ["clay"]
    assert json.loads((tmp_path / "claims.json").read_text())["claims"] == run.claims


def test_a_trend_that_turns_round_within_strata(tmp_path):
    rng = np.random.default_rng(0)
    kind, (x, noise) = rng.integers(0, 3, 300), rng.normal(size=(2, 300))
    run = discover(
        pd.DataFrame({"x": x + 3 * kind, "y": x + noise - 4 * kind, "kind": np.array([*"abc"])[kind]}),
        tmp_path,
    )
    assert (about(run, "x", "y")["sign"], about(run, "x", "y")["confounded_by"]) == (-1, ["kind"])
    assert [t.direction for t in run.discoveries if t.hypothesis.test == "stratified"][:1] == [1]


def test_trivia_is_no_discovery(field, tmp_path):
    frame = field[["rain", "crop", "soil"]].assign(
        inches=field.rain / 25.4, is_heavy=field.soil == "clay", is_wet=field.rain > 0, id=field.crop.rank()
    )
    run = discover(frame, tmp_path)
    assert {c["reason"] for c in run.claims if c["status"] == "trivial"} >= {
        "inches is a copy of rain",
        "is_heavy is a grouping of soil",
        "is_wet is rain cut into bands",
    }
    assert all("crop" in columns and "id" not in columns for columns in supported(run))
    assert not (about(run, "crop", "rain") and about(run, "crop", "inches"))


def test_guidance_finds_a_compound_pattern_in_a_wide_table(field, tmp_path):
    filler = pd.DataFrame(np.random.default_rng(1).normal(size=(len(field), 150))).add_prefix("n")
    guided, unguided = (
        discover(field.join(filler), tmp_path / str(reflect), iterations=8, reflect=reflect)
        for reflect in (True, False)
    )
    followed = about(guided, "soil", "depth", "roots")["guidance"]
    assert next(g.advice.kind for g in guided.guidance if g.id == followed) == "compound"
    assert {g.advice.kind for g in guided.guidance} >= {"gap", "compound", "confound"}
    assert not about(unguided, "soil", "depth", "roots")


def test_focus_and_prior_steer_the_builtin_proposer(field, tmp_path):
    def first(name, **hints):
        return set(
            discover(field, tmp_path / name, iterations=1, per_iteration=1, **hints)
            .trials[0]
            .hypothesis.columns
        )

    assert "rain" in first("plain")
    assert first("focus", focus="What shapes the roots?") == {"depth", "roots"}
    assert first("prior", prior="Rain helps the crop.\nWeeds like rain.") == {"crop", "weeds"}


def test_groups_that_fool_the_published_rule_do_not_fool_the_seal(tmp_path):
    rng, site = np.random.default_rng(0), np.arange(800) % 40
    frame = pd.DataFrame(rng.normal(size=(800, 10)) + 2 * rng.normal(size=(40, 10))[site]).assign(site=site)
    paper = discover(frame, tmp_path / "paper", group="site", rule="paper", iterations=4)
    assert paper.discoveries
    assert paper.openings == 0
    assert not any(trial.sealed for trial in paper.trials)
    assert not discover(frame, tmp_path / "sealed", group="site", iterations=4).discoveries


def test_a_second_run_says_that_the_seal_was_opened_before(field, tmp_path):
    assert [discover(field, tmp_path / str(seed), seed=seed, iterations=1).openings for seed in (0, 1)] == [
        1,
        2,
    ]
    assert "opened 2 times" in (tmp_path / "1/report.md").read_text()


@pytest.mark.parametrize("lines", [1, 4, -2, -1])
def test_a_run_killed_at_any_point_resumes_to_the_same_claims(field, tmp_path, lines):
    discover(field, tmp_path, iterations=8)
    journal, claims = tmp_path / "journal.jsonl", (tmp_path / "claims.json").read_text()
    whole = journal.read_text()
    journal.write_text("".join(whole.splitlines(keepends=True)[:lines]) + '{"event": "tri')
    (tmp_path / "claims.json").unlink()
    discover(field, tmp_path, resume=True)
    assert ((tmp_path / "claims.json").read_text(), journal.read_text()) == (claims, whole)


@pytest.mark.parametrize("resume", [True, False])
@pytest.mark.parametrize(
    "written", ["", '{"event": "sta', '{"event": "started", "format": "holdsup discovery journal", "v']
)
def test_a_run_killed_in_its_first_line_starts_again(field, tmp_path, written, resume):
    (tmp_path / "journal.jsonl").write_text(written)
    assert discover(field, tmp_path, iterations=1, resume=resume).discoveries


def test_another_programs_journal_is_left_alone(field, tmp_path):
    (tmp_path / "journal.jsonl").write_text('{"day": 1}')
    for resume in (True, False):
        with pytest.raises(HoldsupError):
            discover(field, tmp_path, resume=resume)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("journal.jsonl", '{"day": 1}')]


def test_control_characters_reach_no_file(field, tmp_path):
    frame = field.rename(columns={"crop": "cr\x1b[2Jop\x00"}).replace("clay", "cl\x07ay\x0b")
    run = discover(frame, tmp_path, iterations=6)
    assert all(ElementTree.parse(plot) for plot in run.folder.glob("plots/*.svg"))
    written = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "cl ay" in written
    assert not re.search(r"[\x00-\x09\x0b-\x1f]|\\u00[01]", written)


def test_nothing_is_overwritten_or_mixed(field, tmp_path):
    field.to_csv(tmp_path / "data.csv")
    with pytest.raises(HoldsupError, match=r"would overwrite .*data\.csv"):
        discover(tmp_path / "data.csv", tmp_path)
    discover(field, tmp_path / "run", iterations=1)
    for data, options, cause in (
        (field, {}, "holds a run already"),
        (field[1:], {"resume": True}, "other data"),
        (field, {"resume": True, "seed": 3}, "has seed 0, not 3"),
    ):
        with pytest.raises(HoldsupError, match=cause):
            discover(data, tmp_path / "run", **options)


def test_the_reports_keep_a_users_text_as_text(field, tmp_path):
    run = discover(field.rename(columns={"crop": "<script>[a](b)|"}), tmp_path, iterations=6)
    page, markdown = ((tmp_path / name).read_text() for name in ("report.html", "report.md"))
    assert page.count("<svg") == markdown.count("![Plot") == len(run.themes)
    assert "<script" not in page
    assert r"\<script\>\[a\](b)\|" in markdown


def test_the_command(field, tmp_path, capsys):
    field.to_csv(tmp_path / "field.csv", index=False)
    call = ["discover", str(tmp_path / "field.csv"), "--offline", "--out", str(tmp_path / "out")]
    assert main([*call, "--group", "farm"]) == 2
    assert "no column 'farm'" in capsys.readouterr().err
    assert main([*call, "--iterations", "2"]) == 0
    said = capsys.readouterr()
    assert "crop rises with rain" in said.out
    assert "Exploring" in said.err
    assert main(["audit", str(tmp_path / "out"), "--offline", "--strict", "--fail-on", "warning"]) == 0


def test_importing_loads_no_heavy_library():
    heavy = "{'pandas', 'sklearn', 'anthropic', 'pyarrow'}"
    script = f"import sys, holdsup.cli, holdsup.api, holdsup.discovering; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_what_follows_from_other_levels_is_not_a_further_finding(tmp_path):
    rng = np.random.default_rng(0)
    kind, letters = rng.integers(0, 3, 1500), np.array([*"abc"])
    home = np.where(rng.random(1500) < 0.6, kind, rng.integers(0, 3, 1500))
    frame = pd.DataFrame(
        {"kind": letters[kind], "home": letters[home], "size": 2 * kind + rng.normal(size=1500)}
    )
    found = {
        (t.hypothesis.test, t.direction)
        for t in discover(frame, tmp_path).discoveries
        if "kind" in t.hypothesis.columns
    }
    assert found == {("enrichment", 1), ("cliffs_delta", 1), ("cliffs_delta", -1)}

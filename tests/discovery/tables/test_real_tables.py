"""Tables as they come: with dependent rows, computed columns and more findings than anyone would read."""

import json

import numpy as np
import pandas as pd
import pytest

from holdsup import Holdout, HoldsupError, audit_package, discover, validate_claims
from holdsup.core.study.inference import Contrast, infer
from holdsup.core.study.table import Column, Kind, Sample, Table

ROW = np.arange(600)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def said(tmp_path):
    def statements(frame, **options):
        return [trial.statement for trial in discover(frame, tmp_path, iterations=12, **options).discoveries]

    return statements


def linked(values):
    """Only e and f go together."""
    return pd.DataFrame(values, columns=list("abcdef")).assign(f=lambda t: t.e + t.f)


def walks(rng):
    return linked(rng.normal(size=(600, 6)).cumsum(axis=0))


def panel(rng):
    frame = linked(3 * rng.normal(size=(40, 6))[ROW // 15] + rng.normal(size=(600, 6)))
    return frame.assign(farm=[f"u{n}" for n in ROW // 15])


def fields(rng):
    places = rng.uniform(size=(600, 2))
    nearness = np.exp(-5 * np.linalg.norm(places[:, None] - places, axis=2))
    return linked(np.linalg.cholesky(nearness) @ rng.normal(size=(600, 6))).assign(
        x=places[:, 0], y=places[:, 1]
    )


def seasons(rng):
    return linked(2 * np.cos(ROW[:, None] * np.pi / 6 + rng.uniform(0, 6, 6)) + rng.normal(size=(600, 6)))


def coded(rng):
    frame = linked(rng.normal(size=(600, 6)))
    frame.loc[ROW % 5 == 0, ["a", "b"]] = -999
    return frame


@pytest.mark.parametrize(
    ("table", "statement"),
    [
        (walks, "The change in f rises with the change in e"),
        (panel, "Within each farm, f rises with e"),
        (fields, "Against its surroundings, f rises with e"),
        (seasons, "Within each phase of a 12-step cycle, the change in f rises with the change in e"),
        (coded, "f rises with e"),
    ],
)
def test_only_the_true_link_is_found_and_confirmed(table, statement, rng, said, tmp_path):
    frame = table(rng)
    assert [words for words in said(frame) if not {"x", "y"} & set(words.split())] == [statement]
    claims = [{"x": x, "y": y} for x, y in ("ef", "ab", "ac", "ad", "bc", "bd", "cd")]
    (tmp_path / "theirs.json").write_text(json.dumps({"claims": claims}))
    holdout = Holdout(frame)
    for claim in claims:
        holdout.register(claim)
    for report in (holdout.open(), validate_claims(tmp_path / "theirs.json", frame)):
        assert [claim.verdict == "supported" for claim in report.claims] == [True] + [False] * 6


def test_a_lag_is_found_once_and_can_be_retested(rng, said, tmp_path):
    rain, flow = rng.normal(size=(2, 600))
    frame = pd.DataFrame(
        {"day": pd.date_range("2020", periods=600), "rain": rain, "flow": flow + np.roll(rain, 3)}
    )
    assert said(frame) == ["flow rises with rain 3 steps earlier"]
    assert validate_claims(tmp_path / "claims.json", frame).claims[0].verdict == "supported"


def test_growth_is_no_finding_and_two_growing_series_are_no_copies(rng, said):
    money, people, jobless = (0.5 + rng.normal(0, 0.3, size=(3, 200))).cumsum(axis=1)
    frame = pd.DataFrame({"year": range(200), "money": money + people, "people": people, "jobless": jobless})
    assert said(frame) == ["The change in people rises with the change in money"]


@pytest.mark.parametrize(
    "computed",
    [
        lambda t: t.assign(gap=t.a - t.b),
        lambda t: t.assign(z=(t.a * t.b**2).round(6)),
        lambda t: t.assign(total=t.a + t.b + t.c)[["total", *"abcdef"]],
    ],
)
def test_an_identity_is_set_aside(computed, rng, said):
    frame = 10 + linked(rng.normal(size=(600, 6))).assign(b=lambda t: t.a / 2 + t.b)
    assert sorted(said(computed(frame))) == ["b rises with a", "f rises with e"]


def test_no_season_is_named_that_the_dates_do_not_cover(rng, said):
    day = rng.integers(0, 30, 600)
    dates = pd.to_datetime([f"{year}-11-01" for year in 2007 + ROW % 3]) + pd.to_timedelta(day, "D")
    assert not any(
        "around" in words for words in said(pd.DataFrame({"laid": dates, "mass": day + rng.normal(size=600)}))
    )


def test_related_columns_make_one_theme(rng, tmp_path):
    size, roughness = rng.normal(size=(2, 600))
    frame = pd.DataFrame({name: size + rng.normal(0, 0.2, 600) for name in ("girth", "mass", "span", "area")})
    frame = frame.assign(roughness=roughness, ill=2 * size + roughness + rng.normal(0, 0.5, 600) > 0)
    run = discover(frame, tmp_path, iterations=8)
    first, second, *_ = run.themes
    assert "ill" in first.lead.hypothesis.columns and len(first.others) >= 3
    assert {"ill", "roughness"} <= set(second.lead.hypothesis.columns)
    assert f"| {first.lead.id} |" in (tmp_path / "report.md").read_text().splitlines()[6]


def test_an_outcome_is_in_every_claim_with_its_rivals_held_fixed(rng, said, tmp_path):
    frame = linked(rng.normal(size=(600, 6))).assign(d=lambda t: t.a + t.b + t.c + t.d)
    found = said(frame, outcome="d")
    assert all("d rises with" in words for words in found)
    assert sum("held fixed" in words for words in found) == 3
    assert all(
        claim.verdict == "supported" for claim in validate_claims(tmp_path / "claims.json", frame).claims
    )
    with pytest.raises(HoldsupError, match="no column 'dd'"):
        discover(frame, tmp_path / "other", outcome="dd")


def test_columns_that_explain_a_link_only_together_are_named(rng, tmp_path):
    a, b, x, y = rng.normal(size=(4, 1200))
    run = discover(
        pd.DataFrame({"a": a, "b": b, "x": a + b + 1.2 * x, "y": a + b + 1.2 * y}), tmp_path, iterations=3
    )
    claim = next(claim for claim in run.claims if claim["statement"] == "y rises with x")
    assert (sorted(claim["confounded_by"]), claim["confounded_jointly"]) == (["a", "b"], True)


@pytest.mark.parametrize("options", [{"graph": True}, {"rule": "paper"}])
def test_the_report_carries_the_source_of_each_figure(options, rng, tmp_path):
    frame = coded(rng).replace(-999, -9999).assign(d=lambda t: (t.c - 0.25) ** 2 + t.d / 3)
    discover(frame.rename(columns={"e": 'pH 7.45 "$e" | x'}), tmp_path, iterations=4, **options)
    report = audit_package(tmp_path, papers=["report.md"])
    supported = [claim for claim in report.claims if claim.verdict == "supported"]
    assert report.passes() and len(supported) > 30 and {claim.basis for claim in supported} == {"declared"}
    assert {claim.code for claim in report.claims if claim not in supported} == {"skipped"}


def test_a_paper_beside_the_run_is_asked_for_no_sources(rng, said, tmp_path):
    (tmp_path / "paper.md").write_text("# Ours\n\n## Abstract\n\nWe reach an accuracy of 0.912.\n")
    assert said(coded(rng)) and not (tmp_path / "holdsup.sources.toml").exists()


def test_dates_written_as_numbers_are_a_clock(rng, tmp_path):
    weeks = pd.date_range("2001", periods=600, freq="W").strftime("%Y%m%d").astype(int)
    run = discover(walks(rng).assign(date=weeks), tmp_path, iterations=1)
    assert "a series along date" in run.treatment[0] and not run.warnings


def test_columns_and_groups_are_held_fixed_together(rng):
    """Across sites x and y both follow z. Within a site, neither does."""
    site, (x, y, z) = ROW % 6, rng.normal(size=(3, 600))
    rows = Sample(Table((Column("z", Kind.NUMBER, z),)), groups={"site": site})
    contrast, controls = Contrast(x + site, y + site, rows), (site + z)[:, None]
    for held in (contrast.adjusted(controls).within(["site"]), contrast.within(["site"]).adjusted(controls)):
        assert abs(infer(held, robust=False).effect) < 0.1

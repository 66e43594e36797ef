import numpy as np
import pandas as pd
import pytest

from holdsup import HoldsupError
from holdsup.core.study.ledger import note_opening
from holdsup.core.study.loading import load_table
from holdsup.core.study.splits import split
from holdsup.core.study.structure.finding import Declared, find_structure


def noise(rows=800):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3)), columns=list("xyz"))


def splits(frame, group=None, time=None, rule="sealed", seed=0):
    table = load_table(frame).table
    return split(table, find_structure(table, Declared(group, time)), rule=rule, seed=seed)


def values(sample):
    return set(sample.table["x"].values)


def test_no_seed_rule_or_order_draws_another_seal():
    first = splits(noise())
    assert [len(first.train), len(first.validation), len(first.sealed)] == [400, 200, 200]
    for other in (splits(noise(), rule="paper", seed=9), splits(noise().iloc[::-1, ::-1])):
        assert (values(other.sealed), other.fingerprint) == (values(first.sealed), first.fingerprint)
    assert len(values(splits(noise()[1:]).sealed) ^ values(first.sealed)) <= 2


def test_a_small_table_has_two_parts():
    small = splits(noise(150))
    assert (len(small.train), small.validation, len(small.sealed)) == (75, None, 75)


def test_a_group_stays_on_one_side_whether_it_is_declared_or_not():
    site = np.arange(800) % 40
    frame = noise().add(noise(40).to_numpy()[site]).assign(site=[f"s{n}" for n in site])
    grouped = splits(frame, group="site")
    assert set(grouped.sealed.units).isdisjoint(grouped.exploration.units)
    assert values(splits(frame).sealed) == values(grouped.sealed)


def test_copies_stay_on_one_side():
    doubled = splits(pd.concat([noise(200)] * 2))
    assert values(doubled.sealed).isdisjoint(values(doubled.exploration))


def test_rows_that_are_equal_by_chance_are_not_copies():
    coarse = splits(noise() > 0)
    assert (coarse.train.units, len(coarse.sealed)) == (None, 200)


def test_a_series_is_sealed_from_its_end():
    series = splits(
        noise().cumsum().assign(day=pd.date_range("2020", periods=800)).sample(frac=1, random_state=0)
    )
    assert series.sealed.times.min() > series.exploration.times.max()


def test_useless_columns_are_left_out_by_name():
    found = splits(noise().assign(notes=None, id=range(800), same=1))
    assert found.train.table.names == ("x", "y", "z")


@pytest.mark.parametrize(
    ("frame", "group", "cause"),
    [
        (noise(12), None, "12 rows are too few"),
        (noise(), "xx", "no column 'xx'; did you mean 'x'"),
        (noise().assign(site=np.arange(800) % 3), "site", "3 groups, too few"),
        (noise().assign(site=None), "site", "'site' is empty"),
        (noise().assign(y=None, z=None), None, "y was left out: it is empty"),
    ],
)
def test_the_cause_is_named(frame, group, cause):
    with pytest.raises(HoldsupError, match=cause):
        splits(frame, group)


def test_a_version_1_ledger_goes_on_counting(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (tmp_path / "holdsup/seals").mkdir(parents=True)
    (tmp_path / "holdsup/seals/abc.txt").write_text("holdsup seal ledger, version 1\nfirst run\n")
    assert [note_opening("abc", run) for run in ("second run", "first run", "second run")] == [2, 1, 2]

import numpy as np
import pandas as pd
import pytest

from holdsup.core.study.loading import load_table
from holdsup.core.study.structure import Structure
from holdsup.core.study.structure.describing import describe
from holdsup.core.study.structure.finding import Declared, find_structure

ROW = np.arange(600)


def noise(rows=600, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 6)), columns=list("abcdef"))


def alike(labels, seed=1):
    return noise(labels.max() + 1, seed).to_numpy()[labels]


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


def found(frame, **declared):
    return find_structure(load_table(frame).table, Declared(**declared))


def test_independent_rows_have_no_structure_however_they_are_linked_or_sorted():
    frame = noise().add(2 * noise(seed=1).a, axis=0).assign(age=lambda t: (40 + 4 * t.a).round())
    kinds = (noise() + 3 * alike(ROW // 200)).assign(kind=ROW // 200)
    for table in (frame, frame.sort_values("a"), frame.sort_values("age"), kinds):
        assert found(table) == Structure()
    for names in ({"a": "x", "b": "y"}, {"a": "time"}, {"age": "hours"}):
        assert found(frame.rename(columns=names)) == Structure()


@pytest.mark.parametrize("labels", [[f"u{n}" for n in ROW // 15], 7 * (ROW // 15) + 100])
def test_a_label_of_many_groups_is_the_unit_and_no_variable(labels):
    structure = found(shuffled((noise() + alike(ROW // 15)).assign(farm=labels)))
    assert (structure.unit.columns, structure.dealt_by, structure.left_out) == (("farm",), "units", ("farm",))
    assert "same farm are alike" in (sentence := next(describe(structure, Declared())))
    assert "--group or --independent" in sentence


def test_too_few_groups_and_crossed_ones_are_held_fixed():
    few = found(shuffled((noise() + alike(ROW % 8)).assign(lab=[f"l{n}" for n in ROW % 8])))
    assert (few.unit, [each.name for each in few.held_fixed], few.left_out) == (None, ["lab"], ())
    frame = noise() + 2 * alike(ROW // 20) + alike(ROW % 20, seed=2)
    crossed = found(shuffled(frame.assign(person_id=ROW // 20, item_id=ROW % 20)))
    assert [each.name for each in crossed.groupings] == ["person_id", "item_id"]


def test_a_join_and_near_copies_have_units_without_a_label():
    joined = found(shuffled(pd.DataFrame(alike(ROW // 6)).assign(own=noise().a)))
    assert (joined.dealt_by, joined.left_out) == ("units", ())
    assert found(shuffled(0.03 * noise() + alike(ROW // 6))).unit.kind == "near copies"


@pytest.mark.parametrize("clock", [{}, {"when": pd.date_range("2020", periods=600)}, {"reading": ROW}])
def test_a_series_is_found_with_or_without_a_clock(clock):
    frame = noise().cumsum().assign(**clock, still=noise(seed=1).a)
    structure = found(shuffled(frame) if clock else frame)
    assert (structure.dealt_by, structure.clock, structure.drifting) == ("time", (*clock,), (*"abcdef",))


@pytest.mark.parametrize("names", [("lat", "lon"), ("u", "v")])
def test_a_map_is_found_whatever_its_axes_are_called(names):
    places = np.random.default_rng(2).uniform(size=(600, 2))
    fields = np.linalg.cholesky(np.exp(-5 * np.linalg.norm(places[:, None] - places, axis=2))) @ noise()
    structure = found(fields.assign(**dict(zip(names, places.T, strict=True))))
    assert (structure.dealt_by, structure.space.coordinates) == ("place", names)


def test_the_user_can_overrule_it():
    frame = noise().cumsum().assign(a=lambda t: t.a.where(ROW % 9 > 0, -999))
    assert found(frame, independent=True, keep_codes=True) == Structure()


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*range(40, 60), -999], ("-999",)),
        ([*range(18, 85), 99, 99, 99], ("99",)),
        ([1, 2, 3, 4, 5, 8, 9] * 5, ("8", "9")),
        ([*range(30), -1, -1, -1], ("-1",)),
        (["a", "b", "Unknown"] * 5, ("Unknown",)),
        ([*pd.date_range("2020", periods=30), *[pd.Timestamp("1900")] * 3], ("1900-01-01",)),
        (list(range(100)) * 3, None),
        (list(range(-9, 10)) * 3, None),
        ([1, 3, 9] * 9, None),
        ([*range(40, 60), 512], None),
    ],
)
def test_missing_codes(values, codes):
    assert [each.values for each in found(pd.DataFrame({"v": values})).missing_codes] == [codes] * bool(codes)


def test_row_numbers_and_remarks_are_no_variables():
    frame = noise().assign(sample=ROW % 150, kept=np.cumsum(1 + (ROW % 7 == 0)), Comments=["x", "y"] * 300)
    assert found(frame).left_out == ("sample", "kept", "Comments")

import numpy as np
import pandas as pd
import pytest

from holdsup import HoldsupError
from holdsup.core.study.loading import load_table
from holdsup.core.study.storage import kinds_of, restore_table, save_table

FRAME = pd.DataFrame(
    {
        "day": pd.to_datetime(["2024-02-01 00:00", "2024-03-02 06:30", None, "2024-12-31 00:00"]),
        "mass": [1.5, None, 2.25, 1e-7],
        "kind": ["a, b", "c", "c", None],
    }
)
TEXTS = [
    ["2024-02-01", "2024-03-02T06:30:00", "", "2024-12-31"],
    ["1.5", "", "2.25", "1e-07"],
    ["a, b", "c", "c", ""],
]
WRITERS = {
    "t.csv": lambda path: FRAME.to_csv(path, index=False),
    "t.tsv": lambda path: FRAME.to_csv(path, index=False, sep="\t"),
    "t.parquet": FRAME.to_parquet,
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True, date_format="iso"),
}


def texts(table):
    return [column.texts() for column in table]


def dates(*cells, order=None):
    return load_table(pd.DataFrame({"day": cells}), order).table["day"].texts()


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_table(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert texts(load_table(tmp_path / name).table) == TEXTS


def test_a_frame_is_kept_exactly(tmp_path):
    table = load_table(FRAME).table
    save_table(table, tmp_path / "data.csv")
    assert texts(table) == TEXTS
    for kept, column in zip(restore_table(tmp_path / "data.csv", kinds_of(table)), table, strict=True):
        np.testing.assert_array_equal(kept.values, column.values)


def test_one_date_settles_the_order_for_its_column():
    assert dates("01/02/2024", "25/02/2024") == ["2024-02-01", "2024-02-25"]
    assert dates("01/02/2024", "02/25/2024") == ["2024-01-02", "2024-02-25"]
    assert dates("1 Feb 2024", "March 3, 2024", "2024/04/05") == ["2024-02-01", "2024-03-03", "2024-04-05"]


def test_doubtful_dates_are_never_guessed():
    with pytest.raises(HoldsupError, match=r"01/02/2024 could have .* --dates dmy"):
        dates("01/02/2024", "03/04/2024")
    with pytest.raises(HoldsupError, match="mixes orders"):
        dates("25/02/2024", "02/25/2024")
    assert dates("01/02/2024", "03/04/2024", order="dmy") == ["2024-02-01", "2024-04-03"]


def test_a_stray_word_among_numbers_is_reported():
    loaded = load_table(pd.DataFrame({"lead": [*range(20), "spilt"]}))
    assert loaded.table["lead"].kind == "number"
    assert "'spilt'" in loaded.warnings[0]


def test_values_beyond_a_limit_are_measurements():
    lead = load_table(pd.DataFrame({"lead": [1, 2, 3, "<0.5", "< 0,5", "BDL", ">10", "unknown"]})).table[
        "lead"
    ]
    assert lead.texts() == ["1", "2", "3", "0.25", "0.25", "0.5", "10", ""]
    assert load_table(pd.DataFrame({"age": ["<18", "18-64", ">64"]})).table["age"].kind == "category"


def test_na_is_a_level_only_among_its_like(tmp_path):
    (tmp_path / "t.csv").write_text(
        "area,region,sex,mass\nEU,Europe,M,1\nNA,NA,NA,NA\nAPAC,Asia,F,2\nEU,Asia,F,3\n"
    )
    assert [column[1] for column in texts(load_table(tmp_path / "t.csv").table)] == ["NA", "NA", "", ""]


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx", "t.jsonl"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_text("not what it says")
    with pytest.raises(HoldsupError, match=f"cannot read .*{name}"):
        load_table(tmp_path / name)


def test_a_total_is_no_row_and_near_levels_are_pointed_out():
    loaded = load_table(pd.DataFrame({"site": ["North", "north", "East", "Total"], "mass": [1, 2, 3, 6]}))
    assert loaded.table["mass"].texts() == ["1", "2", "3"]
    assert "'North' and 'north' count as different" in loaded.warnings[1]


def test_infinite_cells_do_not_turn_numbers_into_levels(tmp_path):
    (file := tmp_path / "ratios.csv").write_text("site,ratio\na,0.5\nb,inf\nc,1.5\nd,2.5\ne,-Inf\n")
    loaded = load_table(file)
    _, ratio = loaded.table
    assert ratio.values.tolist() == pytest.approx([0.5, np.nan, 1.5, 2.5, np.nan], nan_ok=True)
    assert loaded.warnings == ("In ratio, cells with no number count as missing: 2, such as 'inf'.",)

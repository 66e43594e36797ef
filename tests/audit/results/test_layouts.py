"""One result, a forest's accuracy of 0.9 beside a ridge's of 0.8, in the layouts that people use."""

import gzip

import pytest

ROWS = [{"method": "forest", "accuracy": 0.9}, {"method": "ridge", "accuracy": 0.8}]
FOREST, RIDGE = '{"method": "forest", "accuracy": 0.9}', '{"method": "ridge", "accuracy": 0.8}'
LAYOUTS = {
    "nested keys": {"results.json": {"forest": {"accuracy": 0.9}, "ridge": {"accuracy": "0.8"}}},
    "a folder a run": {"forest/metrics.json": {"accuracy": 0.9}, "ridge/metrics.json": {"accuracy": 0.8}},
    "a file a seed": {
        "forest_seed1.json": {"accuracy": 0.88},
        "forest_seed2.json": {"accuracy": 0.92},
        "ridge_seed1.json": {"accuracy": 0.8},
    },
    "lists of repeats": {
        "results.json": {"forest": {"accuracy": [0.88, 0.92]}, "ridge": {"accuracy": [0.8]}}
    },
    "records": {"results.json": ROWS},
    "edited JSON": {"results.json": f"// by hand\n[{FOREST}, /* next */ {RIDGE},]"},
    "fenced JSON": {"results.json": f"```json\n[{FOREST}, {RIDGE}]\n```"},
    "JSON Lines": {"results.jsonl": f"{FOREST}\n\n{RIDGE}\n"},
    "JSON Lines named JSON": {"results.json": f"{FOREST}\n{RIDGE}\n"},
    "an array named JSON Lines": {"results.jsonl": f"[\n{FOREST},\n{RIDGE}\n]"},
    "appended JSON": {"results.json": f"{{\n {FOREST[1:-1]}\n}}\n{{\n {RIDGE[1:-1]}\n}}\n"},
    "CSV of seeds": {"results.csv": "method,seed,accuracy\nforest,1,0.88\nforest,2,0.92\nridge,1,0.8\n"},
    "CSV with dates": {"results.csv": "date,method,accuracy\n2024-01-02,forest,0.9\n2024-01-03,ridge,0.8\n"},
    "CSV with slashes": {"results.csv": "day,method,accuracy\n2024/1/2,forest,0.9\n2024/1/3,ridge,0.8\n"},
    "gzipped CSV": {"results.csv.gz": gzip.compress(b"method,accuracy\nforest,0.9\nridge,0.8\n")},
    "gzipped in two goes": {
        "results.jsonl.gz": b"".join(gzip.compress(f"{r}\n".encode()) for r in (FOREST, RIDGE))
    },
    "long TSV": {
        "results.tsv": (
            "method\tmetric\tvalue\nforest\taccuracy\t0.9\nforest\tloss\t2\nridge\taccuracy\t0.8\n"
            "ridge\tloss\t3"
        )
    },
    "YAML": {"results.yaml": "forest:\n  accuracy: 9e-1\nridge: !!python/object:a.B {accuracy:\u00a00.8}\n"},
}


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_the_same_names_and_values(values, files):
    found = values(files)
    assert (found["forest/accuracy"], found["ridge/accuracy"]) == (0.9, 0.8)


@pytest.mark.parametrize(
    "data",
    [
        {"accuracy": "0.9 ± 0.02"},
        {"accuracy": {"mean": 0.9, "std": 0.02}},
        {"accuracy": 0.9, "accuracy_std": 0.02},
    ],
)
def test_a_deviation_shares_the_names_of_its_value(values, data):
    assert values({"results.json": data}) == {"accuracy": 0.9, "accuracy/std": 0.02}


def test_a_curve_gives_its_end_and_extremes(values):
    found = values({"history.csv": "epoch,loss\n1,0.95\n2,0.51\n3,0.32\n4,0.44\n"})
    assert (found["loss/last"], found["loss/min"]) == (0.44, 0.32)


def test_pointers_lead_to_the_value(results):
    results = results({"a.json": {"top/1": [{"loss": 0.25}]}, "b.csv": "site,rain\n\nnorth,1.5\n"}).values
    assert {(f.file, f.pointer) for f in results} == {("a.json", "/top~11/0/loss"), ("b.csv", "/3/rain")}


@pytest.mark.parametrize("copies", [1, 400])
def test_rows_of_one_category_can_be_summed_and_counted(results, copies):
    rows = "north,tea,10.5\nnorth,tea,20.5\nnorth,jam,60.5\nsouth,tea,5.5\nsouth,jam,7.5\n"
    results = results({"results.csv": "region,product,sales\n" + rows * copies}).values
    totals = [(sum(f.samples), len(f.samples)) for f in results if f.names == ("north", "sales")]
    assert (91.5 * copies, 3 * copies) in totals


def test_a_row_of_totals_is_not_averaged_with_the_rest(values):
    found = values({"results.csv": "region,sales\nnorth,10.5\nsouth,20.5\nTotal,31\n"})
    assert (found["sales"], found["total/sales"]) == (15.5, 31)


def test_a_method_called_sum_is_no_total(values):
    assert values({"results.csv": "pooling,score\nfirst,0.5\ngated,0.6\nsum,0.7\n"})["sum/score"] == 0.7


def test_an_accent_is_one_name_however_it_is_encoded(values):
    assert values({"results.csv": "site,rain\ncafé,1.25\ncafe\u0301,1.75\n"})["café/rain"] == 1.5


def test_an_appended_table_is_not_averaged_with_the_first(values):
    found = values(
        {"results.csv": "region,sales\nnorth,10.5\nsouth,20.5\n\nregion,staff\nnorth,3\nsouth,5\n"}
    )
    assert found["north/sales"] == 10.5
    assert [value for name, value in found.items() if name.endswith("north/staff")] == [3]

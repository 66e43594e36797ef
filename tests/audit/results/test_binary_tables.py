import io
import pickle
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

PAPER = "| Model | Accuracy | Recall |\n|-|-|-|\n| Forest | 0.912 | 0.744 |\n| Linear | 0.851 | 0.693 |"
FRAME = pd.DataFrame(
    {"model": ["forest", "linear"], "accuracy": [0.9123, 0.8514], "recall": [0.7441, 0.6391]}
)
FIELDS = [("model", "U10"), ("accuracy", "f4"), ("recall", "f8")]


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def by_name(file):
    scores = FRAME.set_index("model").stack()
    np.savez_compressed(file, **{f"{model}_{measure}": value for (model, measure), value in scores.items()})


WRITERS = {
    "results.parquet": FRAME.to_parquet,
    "indexed.parquet": FRAME.set_index("model").to_parquet,
    "results.xlsx": FRAME.to_excel,
    "offset.xlsx": lambda file: FRAME.to_excel(file, index=False, startrow=3, startcol=2),
    "results.npy": lambda file: np.save(file, np.array(list(FRAME.itertuples(index=False)), FIELDS)),
    "results.npz": by_name,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_is_checked_against_the_file(audit, name):
    audited = audit({"paper.md": PAPER, name: written(WRITERS[name])})
    assert audited.verdicts("0.912", "0.744", "0.851", "0.693") == [*["supported"] * 3, "contradicted"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_cut_short_is_damaged(audit, name):
    audited = audit({"paper.md": PAPER, name: written(WRITERS[name])[:-30]})
    assert [finding.location.file for finding in audited.findings("damaged-file")] == [name]


def test_merged_labels_name_every_row_that_they_cover(audit):
    frame = pd.concat(
        {"iris": FRAME.set_index("model"), "wine": FRAME.set_index("model") - 0.2}, names=["data"]
    )
    files = {
        "paper.md": "On wine, the linear model has an accuracy of 0.651.",
        "r.xlsx": written(frame.to_excel),
    }
    claim = audit(files).claim("0.651")
    assert (claim.verdict, claim.evidence[0].pointer) == ("supported", "/Sheet1/5/accuracy")


def test_a_formula_that_was_never_computed_is_reported(audit):
    book = openpyxl.Workbook()
    book.active.append(["accuracy", "=0.5+0.4"])
    skipped = audit({"paper.md": PAPER, "r.xlsx": written(book.save)}).report.not_checked
    assert any("formulas have no saved values" in item.reason for item in skipped)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("r.pkl", lambda file, trap: pickle.dump(trap, file)),
        ("p.npy", lambda file, trap: pickle.dump(trap, file)),
        ("r.npy", np.save),
        ("r.npz", np.savez),
    ],
)
def test_a_pickle_is_never_loaded(audit, tmp_path, name, write):
    audited = audit({"paper.md": PAPER, name: written(lambda file: write(file, Trap(tmp_path / "sprung")))})
    assert any(item.subject == name and "pickle" in item.reason for item in audited.report.not_checked)
    assert not (tmp_path / "sprung").exists()


def test_checkpoints_and_data_sets_are_passed_over(audit):
    files = {
        "data/train.csv": "x,y\n" + "0.912,0.744\n" * 100_000,
        "data/results.csv": FRAME.to_csv(),
        "model/tokenizer.json": {"vocab": {"the": 912}},
        "model/features.npy": written(lambda file: np.save(file, np.zeros((100, 100)))),
    }
    report = audit({"paper.md": PAPER, **files}).report
    assert report.result_files == ("data/results.csv",)
    assert {"data/train.csv", "model/features.npy"} <= {i.subject for i in report.not_checked if i.is_remark}


def test_without_its_extra_parquet_is_listed_as_not_checked(audit, monkeypatch):
    files = {"paper.md": PAPER, "results.parquet": written(FRAME.to_parquet)}
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (gap,) = (gap for gap in audit(files).report.not_checked if gap.subject == "results.parquet")
    assert "[parquet]" in gap.reason
    assert not gap.is_remark

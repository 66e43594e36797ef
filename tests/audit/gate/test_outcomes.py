"""Whole packages that the gate must stop, or must let through."""

import pytest

TABLE = (
    "| Method | Accuracy | F1 |\n|-|-|-|\n| Ridge | 81.2 | {} |\n| Forest | {} | {} |\n| Boosted | {} | {} |"
)
TRUE = (79.4, 82.5, 80.9, 84.3, 83.1)
ROWS = "ridge,0.812,0.794\nforest,0.825,0.809\nboosted,0.843,0.831\n"
HEADED = f"method,accuracy,f1\n{ROWS}"


def test_five_false_cells_of_six_are_stopped_as_one_is(audit):
    paper = TABLE.format(85.5, 90.8, 90.6, 92.6, 92.8)
    assert not audit({"paper.md": paper, "results.csv": HEADED}).report.passes()


@pytest.mark.parametrize(
    "saved", [ROWS, HEADED.replace("0.843", "np.float64(0.843)")], ids=["no header", "printed scalars"]
)
def test_a_true_table_passes_however_its_results_were_saved(audit, saved):
    audited = audit({"paper.md": TABLE.format(*TRUE), "results.csv": saved})
    assert (audited.alarms, audited.verdicts("81.2", "84.3")) == ([], ["supported"] * 2)


def test_a_short_paper_passes_on_one_supported_result(audit):
    paper = "The intervals have a mean width of 0.473. They reach a coverage of 1.0."
    audited = audit({"paper.md": paper, "results.json": {"mean_width": 0.4731, "inside": 1.0}})
    assert (audited.report.passes(), audited.verdicts("0.473")) == (True, ["supported"])


def test_a_supported_setting_does_not_stand_for_a_result(audit):
    paper = "The intervals have a width of 0.5. They reach a coverage of 0.93."
    assert audit({"paper.md": paper, "results.json": {"width": 0.5}}).alarms == [("nothing-checked", "error")]

import random

import pytest

MEASURES = ("accuracy", "recall", "loss")


@pytest.fixture
def sweep(audit):
    """Audit a table of three runs out of 400, whose labels do not name them, after changing one cell."""
    draw = random.Random(0)
    runs = {f"job_{n + 500}": {measure: draw.uniform(0.5, 0.9) for measure in MEASURES} for n in range(400)}
    files = {f"{run}/metrics.json": values for run, values in runs.items()}
    rows = {label: runs[f"job_{n}"] for label, n in (("Small", 611), ("Wide", 742), ("Deep", 888))}

    def run(change=0.0):
        cells = {label: dict(values) for label, values in rows.items()}
        cells["Wide"]["recall"] += change
        lines = [
            f"| {label} | {' | '.join(f'{v:.3f}' for v in row.values())} |" for label, row in cells.items()
        ]
        return audit(
            {"paper.md": "\n".join(["| Model | Accuracy | Recall | Loss |", "|-|-|-|-|", *lines]), **files}
        )

    return run


def test_the_reported_runs_are_found_among_hundreds(sweep):
    report = sweep().report
    assert {claim.verdict for claim in report.claims} == {"supported"}
    assert {e.file[:7] for claim in report.claims for e in claim.evidence} == {
        "job_611",
        "job_742",
        "job_888",
    }
    assert len(report.result_files) < 40 and report.not_checked[0].is_remark


@pytest.mark.parametrize("change", [0.02, -0.05, 0.08])
def test_a_wrong_number_is_not_saved_by_another_run(sweep, change):
    assert not sweep(change).report.passes()

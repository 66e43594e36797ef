"""Claims about all the values of a measure, about a point on a curve, and files that disagree."""

import pytest

SITES = "site,recall,drift\nbay,0.702,-0.41\nfen,0.831,-0.28\nweir,0.688,-0.35\nford,0.764,{}\n"
CURVE = "step,val_loss\n100,1.044\n200,0.733\n300,0.569\n400,0.471\n"


@pytest.fixture
def report(audit):
    return lambda text, drift=-0.19, **files: audit(
        {"paper.md": f"# Results\n\n{text}\n", "sites.csv": SITES.format(drift), **files}
    )


@pytest.mark.parametrize(("high", "verdict"), [("0.831", "supported"), ("0.874", "contradicted")])
def test_a_range_is_from_the_lowest_to_the_highest(report, high, verdict):
    assert report(f"Recall ranges from 0.688 to {high}.").verdicts("0.688", high) == ["supported", verdict]


@pytest.mark.parametrize(("drift", "verdict"), [(-0.19, "supported"), (0.19, "contradicted")])
def test_a_sign_must_hold_in_every_row(report, drift, verdict):
    (claim,) = report("The drift is negative at all sites.", drift).report.claims
    assert (claim.verdict, claim.source) == (verdict, 'all(read("sites.csv", "drift") < 0)')


@pytest.mark.parametrize(("mean", "verdict"), [("0.746", "supported"), ("0.831", "contradicted")])
def test_one_row_is_not_the_mean(report, mean, verdict):
    assert report(f"The mean recall is {mean}.").verdicts(mean) == [verdict]


@pytest.mark.parametrize(
    ("step", "loss", "verdict"),
    [(200, "0.733", "supported"), (200, "0.569", "contradicted"), (900, "0.471", "unsupported")],
)
def test_a_point_on_a_curve_is_that_of_its_step(report, step, loss, verdict):
    audited = report(f"The validation loss at step {step} is {loss}.", **{"history.csv": CURVE})
    assert audited.verdicts(loss) == [verdict]


@pytest.mark.parametrize(("method", "verdict"), [("Forest", "supported"), ("Baseline", "contradicted")])
def test_the_second_is_beaten_by_one(study, method, verdict):
    assert study(f"{method} has the second highest accuracy on Tides.").verdicts("highest") == [verdict]


@pytest.mark.parametrize(("spread", "alarms"), [("2.9", []), ("9.0", [("impossible-spread", "warning")])])
def test_a_deviation_must_fit_under_the_ceiling(audit, spread, alarms):
    paper = f"# Results\n\nOver five seeds the accuracy is 98.5 ± {spread}% (standard deviation)."
    results = {"accuracy_mean": 0.985, "accuracy_std": float(spread) / 100}
    assert audit({"paper.md": paper, "results.json": results}).alarms == alarms


@pytest.mark.parametrize(("copied", "alarms"), [(0.831, []), (0.947, [("conflicting-results", "warning")])])
def test_a_second_file_that_agrees_with_the_paper_does_not_win(report, copied, alarms):
    rows = (line.split(",") for line in SITES.format(-0.19).splitlines()[1:])
    copy = {site: {"recall": float(recall), "drift": float(drift)} for site, recall, drift in rows}
    copy["fen"]["recall"] = copied
    assert report(f"At the fen, recall is {copied}.", **{"numbers.json": copy}).alarms == alarms


def test_every_number_is_a_claim_or_is_skipped_with_a_reason(study):
    audited = study("On SST-2 [3], in 2024, we will use 8 workers; Gated reached 91.2% on Tides (Section 4).")
    claimed = {claim.text for claim in audited.report.claims}
    skipped = {item.text: item.reason for item in audited.report.skipped}
    assert "91.2" in claimed and {"2", "2024", "8", "4"} <= skipped.keys() and all(skipped.values())

"""Intervals, statistics in cells, and other ways in which reports give a logged value."""

import json

import pytest

EFFECTS = {
    "reminder": {"uptake": 0.4132, "uptake_ci_low": 0.3871, "uptake_ci_high": 0.4396, "p_value": 0.0312},
    "voucher": {"uptake": 0.5274, "uptake_ci_low": 0.5013, "uptake_ci_high": 0.5538, "p_value": 0.6347},
}


@pytest.fixture
def report(audit):
    return lambda text, results=EFFECTS, **files: audit(
        {"report.md": f"# Results\n\n{text}\n", "results.json": results, **files}
    )


@pytest.mark.parametrize("interval", ["(95% CI 38.7–44.0)", "[38.7, 44.0]", "(95% CI: [38.7%, 44.0%])"])
def test_an_interval_is_held_to_its_logged_bounds(report, interval):
    sentence = "With the reminder, uptake was 41.3% {}."
    assert report(sentence.format(interval)).verdicts("38.7", "44.0", "95") == [
        "supported",
        "supported",
        None,
    ]
    assert report(sentence.format(interval.replace("38.7", "40.2"))).verdicts("40.2") == ["contradicted"]


@pytest.mark.parametrize(("p", "verdict"), [("0.635", "supported"), ("0.041", "contradicted")])
def test_a_cell_may_name_its_statistic(report, p, verdict):
    rows = f"| Reminder | 41.3% | p = 0.031 |\n| Voucher | 52.7% | p = {p} |"
    assert report(f"| Arm | Uptake | Test |\n|---|---|---|\n{rows}").verdicts(p) == [verdict]


def test_a_variance_with_no_centre_is_a_result(report):
    results = {"pca": {"explained_variance": 0.8417}, "ica": {"explained_variance": 0.7263}}
    assert report("PCA has an explained variance of 0.842.", results).verdicts("0.842") == ["supported"]


def test_a_drop_is_given_without_its_sign(report):
    results = {"pruned": {"accuracy_change": -3.417}, "distilled": {"accuracy_change": -1.208}}
    assert report("The pruned model's accuracy drops by 3.42.", results).verdicts("3.42") == ["supported"]


def test_millions_may_stand_apart_from_the_number(report):
    results = {"wide": {"parameters": 21_734_912}, "narrow": {"parameters": 5_412_003}}
    assert report("The wide model has 21.7 M parameters.", results).verdicts("21.7") == ["supported"]


def test_every_digit_of_a_float_may_be_pasted(report):
    results = {"ridge": {"loss": 0.12345678901234568}, "lasso": {"loss": 0.2}}
    audited = report("Ridge has a loss of 0.12345678901234568.", results)
    assert audited.verdicts("0.12345678901234568") == ["supported"]


def test_an_agents_conversation_is_no_evidence(report):
    events = [{"type": "assistant", "reminder": {"retention": 0.7719}}] * 3
    conversation = {"logs/agent.jsonl": "\n".join(map(json.dumps, events))}
    audited = report("With the reminder, retention was 0.772.", **conversation)
    assert audited.verdicts("0.772") != ["supported"]


def test_a_summary_is_held_to_the_value_that_the_body_gives(audit):
    body = "# Results\n\nWith the voucher, uptake was 52.7%. With the reminder, uptake was 41.3%.\n"
    for value, verdict in (("52.74", "supported"), ("56.15", "contradicted")):
        paper = f"# Abstract\n\nA voucher brings uptake to {value}%.\n\n{body}"
        assert audit({"report.md": paper, "results.json": EFFECTS}).verdicts(value) == [verdict]


@pytest.mark.parametrize(("bound", "verdict"), [("0.05", "supported"), ("0.01", "contradicted")])
def test_a_bound_on_p_is_held_to_the_logged_test(report, bound, verdict):
    assert report(f"With the reminder, uptake was 41.3% (p < {bound}).").verdicts(bound) == [verdict]


@pytest.mark.parametrize(("share", "verdict"), [("46.3", "supported"), ("49.3", "contradicted")])
def test_a_percentage_is_held_to_its_counts(report, share, verdict):
    results = {"reminder": {"replies": 374, "letters": 808}}
    audited = report(f"The reminder had replies to 374 of 808 letters ({share}%).", results)
    assert audited.verdicts(share) == [verdict]


def test_a_cell_of_words_may_hold_a_result(report):
    table = "| Question | Answer |\n|---|---|\n| Does it help? | Yes, with the voucher the uptake was 52.7% |"
    assert report(table).verdicts("52.7") == ["supported"]


@pytest.mark.parametrize("label", ["p95", "95th percentile"])
def test_a_percentile_is_computed_from_the_rows(audit, label):
    rows = "".join(
        f"{name},{n * step:.2f}\n" for name, step in (("disk", 3.17), ("cache", 1.13)) for n in range(101)
    )
    table = f"| Store | Latency, {label} |\n|---|---|\n| Disk | 301.2 |\n| Cache | 107.3 |"
    audited = audit({"report.md": f"# Results\n\n{table}\n", "results.csv": f"store,latency\n{rows}"})
    assert audited.verdicts("301.2", "107.3") == ["supported", "supported"]


@pytest.mark.parametrize(
    "sentence",
    [
        "With the reminder, every clinic had an uptake >= 38.6%.",
        "With the reminder, uptake is 43.8 standard deviations above that of the null.",
        "With the reminder, uptake would be 0.86/2 = 0.430 if half had replied.",
        "For the uptake with the reminder, the bootstrap CI is [0.391, 0.437].",
        "With a reminder, one trial (arXiv:2401.01234) found an uptake of 43.8%.",
    ],
)
def test_a_number_near_a_logged_value_may_be_something_else(report, sentence):
    assert report(f"With the voucher, uptake was 52.7%. {sentence}").alarms == []


def test_answers_saved_beside_their_scores_do_not_hide_them(audit):
    answers = ["It is a long answer that goes on for many more words than it needs to. " * 20] * 30
    files = {"results/eval.json": {"accuracy": 0.8125, "answers": answers}}
    assert audit({"report.md": "# Results\n\nThe accuracy is 81.25%.\n", **files}).verdicts("81.25") == [
        "supported"
    ]


def test_a_plan_that_expects_a_score_is_no_evidence(audit):
    steps = ["It is a long step that goes on for many more words than it needs to. " * 20] * 30
    audited = audit(
        {
            "report.md": "# Results\n\nThe accuracy is 81.25%.\n",
            "plan.json": {"accuracy": 0.8125, "steps": steps},
        }
    )
    assert audited.verdicts("81.25") == ["unchecked"]


def test_a_fall_may_be_given_as_a_ratio_over_one(report):
    results = {"plain": {"throughput": 1763.8}, "packed": {"throughput": 620.8}}
    audited = report("Packing lowers throughput from 1763.8 to 620.8, a 2.84× drop.", results)
    assert audited.verdicts("2.84") == ["supported"]


def test_a_configuration_alone_checks_no_result(audit):
    text = "# Results\n\nWith a budget of 150 ms, accuracy is 94.3%, against 82.7% for the baseline.\n"
    audited = audit({"report.md": text, "config/run.yaml": "budget_ms: 150\ntarget_accuracy: 0.943\n"})
    assert audited.alarms == [("nothing-checked", "error")]

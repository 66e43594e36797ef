import pytest


@pytest.mark.parametrize(
    ("sentence", "number"),
    [
        ("Gated reaches an accuracy of 91.2% on Tides.", "91.2"),
        ("On Winds, the forest's accuracy is 0.676.", "0.676"),
        ("Gated is right on about 91% of Tides, by accuracy.", "91"),
        ("Averaged over both data sets, Gated has an accuracy of 82.5%.", "82.5"),
        ("Gated improves on the baseline by 10.9 points on Tides.", "10.9"),
        ("On Winds, Gated gives a relative improvement of 19.8% over the baseline.", "19.8"),
        ("Accuracy rises from 80.3% to 91.2%, a gain of 13.6%.", "13.6"),
        ("Gated improves accuracy over the baseline by up to 12.2 points.", "12.2"),
        ("The accuracy of Gated ranges from 73.7% to 91.2%.", "73.7"),
        ("Gated scores 91.24 ± 0.23 on Tides.", "0.23"),
    ],
)
def test_a_true_number_is_supported(study, sentence, number):
    audited = study(sentence)
    assert [c.verdict for c in audited.report.claims if c.text == number][-1] == "supported"
    assert audited.alarms == []


@pytest.mark.parametrize(
    ("sentence", "number", "rule"),
    [
        ("Gated reaches an accuracy of 94.6% on Tides.", "94.6", "number-mismatch"),
        ("Gated reaches an accuracy of 91.2% on Winds.", "91.2", "misplaced-number"),
        ("The forest achieves 73.7% accuracy on Winds.", "73.7", "misplaced-number"),
        ("On Tides, accuracy rises from 80.3% to 91.2%, a gain of 15.4%.", "15.4", "derived-mismatch"),
        ("Gated improves on the baseline by 12.7 points on Tides.", "12.7", "derived-mismatch"),
        ("Averaged over both data sets, Gated has an accuracy of 85.9%.", "85.9", "number-mismatch"),
    ],
)
def test_a_false_number_stops_the_paper(study, sentence, number, rule):
    audited = study(sentence)
    assert [c.verdict for c in audited.report.claims if c.text == number][-1] == "contradicted"
    assert audited.alarms == [(rule, "error")]


@pytest.mark.parametrize(("value", "alarms"), [("91.2", []), ("80.3", ["misplaced-number"])])
def test_our_method_is_the_row_marked_as_ours(study, value, alarms):
    audited = study(f"The proposed method has an accuracy of {value}% on Tides. Higher accuracy is better.")
    assert [rule for rule, _ in audited.alarms] == alarms
    assert audited.verdicts("Higher", "better") == [None, None]


def test_a_largest_gain_that_no_pair_gives_is_flagged(study):
    audited = study("Gated improves accuracy over the baseline by up to 16.4 points.")
    assert audited.verdicts("16.4") == ["unsupported"]
    assert audited.alarms == [("derived-mismatch", "warning")]


@pytest.mark.parametrize(
    "sentence",
    [
        "Since 2019, as Section 3.2 and Equation 4 explain, models have used $y = 0.5x + 1.25$.",
        "Quill et al. (2019) report an accuracy of 88.6% on Tides.",
        "We expect that a larger model would reach an accuracy of 95.5% on Tides.",
        "We use Python 3.11 and hold out 20% of the rows.",
    ],
)
def test_numbers_that_are_not_results_raise_no_alarm(study, sentence):
    assert study(sentence).alarms == []


@pytest.mark.parametrize(
    ("sentence", "number"),
    [
        ("Training the forest takes 2.5 minutes.", "2.5"),
        ("The forest has 1,250,000 parameters.", "1,250,000"),
        ("The forest has 1.25M parameters.", "1.25"),
        ("The forest's loss is 3.2e-4.", "3.2e-4"),
        (r"The forest's loss is $3.2 \times 10^{-4}$.", "3.2"),
        ("The forest is 3.0× faster to train than the ridge.", "3.0"),
    ],
)
def test_units_and_notations(audit, sentence, number):
    results = {
        "forest": {"train_time_s": 150.2, "parameters": 1250000, "loss": 0.000321},
        "ridge": {"train_time_s": 451.9, "parameters": 410, "loss": 0.000877},
    }
    audited = audit({"paper.md": f"# Results\n\n{sentence}", "results.json": results})
    assert [c.verdict for c in audited.report.claims if c.text.startswith(number)] == ["supported"]


def test_a_report_with_no_table_is_stopped_by_a_false_number(audit):
    paper = "# Harvest\n\nThe mean yield was {} t in the north and 4.15 t in the south."
    results = {"yield.csv": "region,plot,yield\nnorth,1,5.2\nnorth,2,5.7\nsouth,1,4.0\nsouth,2,4.3\n"}
    assert audit({"report.md": paper.format("5.45"), **results}).alarms == []
    assert audit({"report.md": paper.format("5.95"), **results}).alarms == [("number-mismatch", "error")]


@pytest.mark.parametrize(
    ("text", "alarms"),
    [
        ("## Trust-related measures\n\nGated has an accuracy of 94.6% on Tides.", 1),
        ("## Related work\n\nGated has an accuracy of 94.6% on Tides.", 0),
        ("As expected, on Tides, Gated reaches an accuracy of 94.6%.", 1),
        ("For Gated on Tides, the target accuracy is 94.6%.", 0),
    ],
)
def test_only_the_papers_own_results_are_refuted(study, text, alarms):
    assert len(study(text).alarms) == alarms


@pytest.mark.parametrize(("last", "alarms"), [("91.2", 0), ("73.7", 1)])
def test_the_subject_of_a_change_owns_its_end_point(study, last, alarms):
    assert (
        len(study(f"On Tides, Gated raises accuracy (80.3 → {last}).").findings("misplaced-number")) == alarms
    )


def test_a_log_that_rounds_does_not_refute_further_digits(audit):
    paper = "| Model | Loss |\n|-|-|\n| Ridge | 0.346032 |\n| Forest | 0.2614 |"
    audited = audit({"paper.md": paper, "run.log": "ridge: loss=0.346\nforest: loss=0.2614"})
    assert (audited.alarms, audited.verdicts("0.346032")) == ([], ["unchecked"])


def test_a_dash_before_a_number_in_a_cell_is_its_sign(audit):
    paper = "| Model | Reward |\n|-|-|\n| Ridge | –2.237 |"
    assert audit({"paper.md": paper, "r.json": {"ridge": {"reward": -2.2367}}}).verdicts("–2.237") == [
        "supported"
    ]


@pytest.mark.parametrize(
    ("values", "verdicts"), [(("84.4", "91.2"), {"supported"}), (("91.2", "84.4"), {"contradicted"})]
)
def test_respectively_pairs_names_and_values_in_order(study, values, verdicts):
    audited = study(f"Forest and Gated score {values[0]} and {values[1]} on Tides, respectively.")
    assert {c.code or c.verdict for c in audited.report.claims if c.location.line > 12} == verdicts


RECALL = "group,recall\n" + "".join(
    f"{group},{base + step}\n" for group, base in (("nap", 20), ("wake", 16)) for step in (0, 1, 2, 5, 9, 4.2)
)


@pytest.mark.parametrize(
    ("sentence", "number", "verdict"),
    [
        ("Recall was high in the nap group (M = 23.53, SD = 3.28).", "23.53", "supported"),
        ("Recall was high in the nap group (M = 23.53, SD = 3.28).", "3.28", "supported"),
        ("Recall was high in the nap group (M = 23.53, SD = 4.26).", "4.26", "contradicted"),
        ("Recall was high in the nap group (M = 25.53, SD = 3.28).", "25.53", "contradicted"),
        ("The median recall in the nap group was 23.1.", "23.1", "supported"),
        ("Recall was higher in the nap group (23.53) than in the wake group (19.53).", "higher", "supported"),
        (
            "Recall was lower in the nap group (23.53) than in the wake group (19.53).",
            "lower",
            "contradicted",
        ),
    ],
)
def test_summaries_of_observations(audit, sentence, number, verdict):
    audited = audit({"report.md": f"# Naps\n\n## Results\n\n{sentence}\n", "people.csv": RECALL})
    assert audited.verdicts(number) == [verdict]


def test_a_value_is_not_set_against_itself(study):
    audited = study("On Tides, Gated reaches 91.2% versus 91.2% for Forest.")
    assert sorted(c.verdict for c in audited.report.claims if c.text == "91.2") == [
        "contradicted",
        "supported",
        "supported",
    ]


def test_a_gain_is_not_confirmed_by_an_accuracy_of_its_size(study):
    audited = study("Gated gives an improvement of 61.5% on Winds.")
    _, gain = (claim for claim in audited.report.claims if claim.text == "61.5")
    assert gain.verdict != "supported"

import pytest


def test_a_sound_table_is_supported_with_evidence(study):
    audited = study()
    assert audited.alarms == []
    assert {claim.verdict for claim in audited.report.claims} == {"supported"}
    assert {e.file for e in audited.claim("84.4").evidence} == {
        f"results/forest/seed_{n}.json" for n in range(3)
    }


def test_a_falsified_cell_is_an_error_that_names_the_logged_value(study):
    audited = study(edits={"67.6": "64.9"})
    (finding,) = audited.findings("number-mismatch")
    assert finding.severity == "error"
    assert "64.9" in finding.message and "67.61" in finding.message and "forest" in finding.message
    assert audited.verdicts("64.9", "84.4") == ["contradicted", "supported"]


def test_a_slip_in_the_last_digit_is_a_warning(study):
    assert study(edits={"67.6": "67.7"}).alarms == [("number-mismatch", "warning")]


def test_a_truncated_value_is_supported(study):
    assert study(edits={"84.4": "84.3"}).verdicts("84.3") == ["supported"]


@pytest.mark.parametrize(
    "edits",
    [
        {"| 84.4 | 67.6 |": "| 84.4 | 61.5 |"},
        {"| 80.3 | 61.5 |": "| 61.5 | 80.3 |"},
        {"| Baseline |": "| Forest  |", "| Forest |": "| Baseline |"},
    ],
    ids=["another run's cell", "columns swapped", "rows swapped"],
)
def test_a_true_value_in_the_wrong_place_is_an_error(study, edits):
    assert [f.severity for f in study(edits=edits).findings("misplaced-number")] == ["error"]


def test_a_wrong_cell_and_its_repeats_in_the_text_are_one_finding(study):
    audited = study("Gated reaches an accuracy of 94.6% on Tides.", edits={"91.2": "94.6"})
    (finding,) = audited.findings("number-mismatch")
    assert [related.location.line for related in finding.related] == [13]
    assert [c.verdict for c in audited.report.claims if c.text == "94.6"] == ["contradicted"] * 2


def test_rows_are_told_by_their_values_when_the_runs_have_other_names(audit):
    runs = {"a1": (0.412, 31.5), "b7": (0.377, 44.8), "c3": (0.295, 52.1)}
    files = {f"{run}/out.json": {"loss": loss, "seconds": time} for run, (loss, time) in runs.items()}
    table = (
        "| Model | Loss | Seconds |\n|-|-|-|\n| Small | 0.412 | 31.5 |\n| Wide | 0.377 | 44.8 |\n| Deep "
        "| 0.265 | 52.1 |"
    )
    audited = audit({"paper.md": table, **files})
    assert audited.verdicts("0.412", "0.265") == ["supported", "contradicted"]
    assert audited.claim("0.265").evidence[0].file == "c3/out.json"


def test_a_latex_table_with_blocks_and_spanning_headers(audit):
    paper = r"""
    \documentclass{article}\begin{document}
    \begin{tabular}{llcc}\toprule
     & & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){3-4}
    Data & Model & RMSE & Time (min) \\ \midrule
    \multirow{2}{*}{Tides} & Ridge & $1.482$ & 2.5 \\ & Forest & $1.207$ & 10.2 \\ \midrule
    \multirow{2}{*}{Winds} & Ridge & $3.915$ & 3.1 \\ & Forest & $1.207$ & 12.6 \\ \bottomrule
    \end{tabular}\end{document}"""
    rows = "tides,ridge,1.4821,150\ntides,forest,1.2068,612\nwinds,ridge,3.9149,186\nwinds,forest,3.3302,756"
    audited = audit({"paper.tex": paper, "results.csv": f"data,model,rmse,time_s\n{rows}"})
    assert [c.verdict for c in audited.report.claims if c.text == "1.207"] == ["supported", "contradicted"]
    assert audited.verdicts("2.5", "12.6") == ["supported"] * 2


@pytest.mark.parametrize(("printed", "verdict"), [("82.5", "supported"), ("84.9", "contradicted")])
def test_a_column_of_means_is_recomputed(study, printed, verdict):
    table = f"""
| Method | Tides | Winds | Average |
|---|---|---|---|
| Baseline | 80.3 | 61.5 | 70.9 |
| Forest | 84.4 | 67.6 | 76.0 |
| Gated | 91.2 | 73.7 | {printed} |
"""
    assert study(table=table).verdicts(printed) == [verdict]


@pytest.mark.parametrize(
    ("spreads", "alarms"),
    [
        (("0.21", "0.28", "0.23"), []),
        (("0.17", "0.22", "0.19"), []),
        (("0.21", "0.28", "0.05"), ["spread-mismatch"]),
    ],
    ids=["sample", "population", "made up"],
)
def test_deviations_are_recomputed_from_the_seeds(study, spreads, alarms):
    edits = {mean: f"{mean} ± {sd}" for mean, sd in zip(("80.3", "84.4", "91.2"), spreads, strict=True)}
    assert [rule for rule, _ in study(edits=edits).alarms] == alarms


def test_a_stale_run_beside_the_reported_one_raises_no_alarm(study):
    assert study(files={"results/old/gated.json": {"tides": {"accuracy": 0.55}}}).alarms == []


def test_results_with_no_logs_are_one_error(audit):
    audited = audit({"paper.md": "| Method | Accuracy |\n|-|-|\n| A | 0.912 |\n| B | 0.874 |\n"})
    assert audited.alarms == [("nothing-checked", "error")]
    assert audited.verdicts("0.912", "0.874") == ["unchecked"] * 2


def test_a_text_with_no_results_passes(audit):
    assert audit({"paper.md": "# Plan\n\nIn 2024 we will study tides; see Section 3.2."}).alarms == []


def test_a_comment_after_a_row_is_not_a_cell(study):
    audited = study(edits={"| 84.4 | 67.6 |": "| 84.4 | 67.6 | <!-- from the second batch -->"})
    assert audited.alarms == []
    assert audited.verdicts("67.6") == ["supported"]


def test_the_full_model_is_a_run_of_another_name(study):
    ablation = (
        "Table 2: Ablation.\n\n| Variant | Tides |\n|---|---|\n| Full model | 91.2 |\n| Forest | 84.4 |\n"
    )
    assert study(ablation).alarms == []


SALES = "product,revenue\n" + "chair,1250\nchair,3121\ndesk,9870\ndesk,7345\nlamp,802\nlamp,1133\n"
SHARES = """
| Product | Revenue | Share of revenue |
|---|--:|--:|
| Chair | $4,371 | 18.6% |
| Desk | $17,215 | 73.2% |
| Lamp | $1,935 | 8.2% |
"""


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("$17,215", "$17,215", "supported"),
        ("73.2", "73.2", "supported"),
        ("73.2", "78.9", "contradicted"),
    ],
)
def test_sums_and_their_shares(audit, old, new, verdict):
    audited = audit({"report.md": SHARES.replace(old, new), "sales.csv": SALES})
    assert audited.verdicts(new) == [verdict]


def test_a_setting_at_the_head_of_a_log_line_names_its_values(audit):
    log = "".join(
        f"INFO threads={threads} run={run} throughput={rate + run} ops/s\n"
        for threads, rate in ((1, 14250), (4, 43680), (16, 131690))
        for run in (1, 2, 3)
    )
    table = "| Threads | Throughput |\n|---|---|\n| 1 | 14,252 |\n| 4 | 47,682 |\n| 16 | 131,692 |\n"
    audited = audit({"report.md": table, "bench.log": log})
    assert audited.verdicts("14,252", "47,682", "131,692") == ["supported", "contradicted", "supported"]


@pytest.mark.parametrize(("more", "verdict"), [("", "contradicted"), (" 55.2 |", "unsupported")])
def test_a_cell_of_a_table_that_is_only_partly_logged_earns_a_warning(study, more, verdict):
    rows = ("Baseline | 80.3 | 61.5", "Forest | 84.4 | 69.9", "Gated | 91.2 | 73.7")
    cells = (more.replace("5.", f"{n}.") for n in (3, 6, 8))
    lines = "".join(f"| {row} |{cell}\n" for row, cell in zip(rows, cells, strict=True))
    table = f"\n| Method | Tides | Winds |{' Floods |' * bool(more)}\n|-|-|-|{'-|' * bool(more)}\n{lines}"
    assert study(table=table).verdicts("69.9") == [verdict]


def test_a_value_under_a_name_that_the_paper_never_uses_excuses_no_cell(audit):
    paper = "| Model | Accuracy |\n|---|---|\n| Gated | 91.2 |\n| Plain | 85.1 |"
    results = {"gated": {"accuracy": 0.912}, "plain": {"accuracy": 0.884}}
    audited = audit({"paper.md": paper, "results.json": results, "extra.json": {"zq": 85.1}})
    assert audited.verdicts("85.1") == ["contradicted"]


def test_a_row_named_random_is_held_to_the_run_of_that_name(study):
    accuracy = {"random": {"tides": [0.5012, 0.5054, 0.5033], "winds": [0.4121, 0.4189, 0.4152]}}
    audited = study(edits={"| Baseline": "| Random | 50.3 | 44.9 |\n| Baseline"}, accuracy=accuracy)
    assert audited.verdicts("50.3", "44.9") == ["supported", "contradicted"]

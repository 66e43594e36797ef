import pytest


def latex(body):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def test_the_abstract_against_a_table_that_no_log_explains(audit):
    paper = """
    ## Abstract

    Gated reaches an accuracy of 93.1% on Tides.

    ## Results

    | Accuracy | Tides | Winds |
    |-|-|-|
    | Forest | 84.4 | 67.6 |
    | Gated | 91.3 | 73.7 |
    """
    (finding,) = audit({"paper.md": paper}).findings("self-contradiction")
    assert "93.1" in finding.message and "91.3" in finding.message


@pytest.mark.parametrize(("label", "alarms"), [("sec:a", 0), ("fig:gone", 1)])
def test_a_reference_to_no_label(audit, label, alarms):
    paper = latex(rf"\section{{A}}\label{{sec:a}} See \ref{{{label}}}.")
    assert len(audit({"paper.tex": paper}).findings("undefined-reference")) == alarms


@pytest.mark.parametrize(("number", "alarms"), [(1, 0), (3, 1)])
def test_a_reference_to_no_table_in_markdown(study, number, alarms):
    assert len(study(f"Table {number} has the results.").findings("undefined-reference")) == alarms


@pytest.mark.parametrize(("files", "alarms"), [(["a.png", "plots/b.pdf"], 0), (["a.png"], 1), ([], 0)])
def test_a_figure_that_is_missing_while_others_are_there(audit, files, alarms):
    paper = latex(r"\includegraphics{a.png} \includegraphics{b}")
    audited = audit({"paper.tex": paper, **dict.fromkeys(files, b"image")})
    assert audited.alarms == [("missing-figure", "warning")] * alarms


@pytest.mark.parametrize(("sign", "alarms"), [("%", 1), (r"\%", 0)])
def test_a_percent_sign_that_hides_a_claim(audit, sign, alarms):
    paper = latex(f"The loss falls by 12{sign} on the test set, and training is twice as fast.")
    assert len(audit({"paper.tex": paper}).findings("commented-out-claim")) == alarms


def test_a_damaged_result_file_is_placed_and_the_rest_is_audited(study):
    audited = study(files={"results/extra.json": '{\n "loss": 0.5,\n "acc": '})
    (finding,) = audited.findings("damaged-file")
    assert (finding.location.file, finding.location.line) == ("results/extra.json", 3)
    assert audited.verdicts("91.2") == ["supported"]


@pytest.mark.parametrize("typo", [r"\textbf{never closed", "a stray $ sign"])
def test_a_latex_typo_is_placed_and_the_rest_is_audited(audit, typo):
    paper = latex(f"Here is {typo}.\n\nThe forest has an accuracy of 0.912.")
    audited = audit({"paper.tex": paper, "r.json": {"forest": {"accuracy": 0.9121}}})
    assert [finding.location.line for finding in audited.findings("damaged-file")] == [3]
    assert audited.verdicts("0.912") == ["supported"]


def test_a_caption_may_serve_two_figures(audit):
    paper = "![a](a.png)\n\n*Figure 1 (top): Tides. Figure 2 (bottom): Winds.*\n\nSee Figure 2 and Figure 3."
    (finding,) = audit({"paper.md": paper, "a.png": b"image"}).findings("undefined-reference")
    assert "Figure 3" in finding.message and not finding.related


def test_a_ragged_table_that_no_claim_draws_on_is_a_note(study):
    diary = "day,entry\n1,began\n2,tired, hungry\n3,done\n4,wrote\n"
    assert [f.severity for f in study(files={"diary.csv": diary}).findings("damaged-file")] == ["note"]

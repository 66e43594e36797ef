import io

import docx
import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from typesetting import typeset

from holdsup import audit_package, pin_sources


def markdown(sentence, rows):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join(["# Results\n", sentence, "\nTable 1: Scores.\n", head, "|---|---|---|", *body, ""])


def latex(sentence, rows):
    cells = "\n".join(" & ".join(row) + r" \\" for row in rows)
    table = rf"\begin{{table}}\caption{{Scores.}}\begin{{tabular}}{{lrr}}{cells}\end{{tabular}}\end{{table}}"
    return (
        rf"\documentclass{{article}}\begin{{document}}\section{{Results}}{sentence} {table}\end{{document}}"
    )


def notebook(sentence, rows):
    return nbformat.writes(new_notebook(cells=[new_markdown_cell(markdown(sentence, rows))])).encode()


def word(sentence, rows):
    document = docx.Document()
    document.add_paragraph(sentence)
    document.add_paragraph("Table 1: Scores.", "Caption")
    for own, row in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(own.cells, row, strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(sentence, rows):
    cells = [(80 + 70 * c, 680 - 16 * r, text) for r, row in enumerate(rows) for c, text in enumerate(row)]
    rules = [(72, y, 300) for y in (692, 676, 642)]
    prose = [(72, 700, "1 Results", {"size": 14}), (72, 676, sentence)]
    return typeset(prose, [(72, 704, "Table 1: Scores."), *cells, *rules])


@pytest.mark.parametrize(
    ("suffix", "write"),
    [("qmd", markdown), ("tex", latex), ("ipynb", notebook), ("docx", word), ("pdf", pdf)],
)
def test_entries_stay_attached_when_the_numbers_change(package, files, suffix, write):
    def saved(score):
        sentence = (
            f"Over all of our runs, the model Brisk reaches a mean accuracy of {score} on the test set."
        )
        rows = [("Model", "Accuracy", "Loss"), ("Brisk", score, "0.389"), ("Baseline", "0.853", "0.447")]
        return package(files(write(sentence, rows), paper=f"paper.{suffix}"))

    assert pin_sources(saved("0.911"), papers=f"paper.{suffix}").count == 5
    report = audit_package(saved("0.853"), papers=f"paper.{suffix}")
    verdicts = sorted(claim.verdict for claim in report.claims if claim.basis == "declared")
    assert verdicts == ["contradicted"] * 2 + ["supported"] * 3

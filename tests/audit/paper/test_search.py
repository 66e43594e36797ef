import pytest

from holdsup.audit.folder import Folder
from holdsup.audit.paper.search import find_paper

LATEX = r"\begin{document}\input{results}\end{document}"
TABLE = "| a | b |\n|---|---|\n| 0.1 | 0.2 |\n"


@pytest.mark.parametrize(
    ("paper", "others"),
    [
        ({"tex/study.tex": LATEX}, {"tex/results.tex": r"\begin{tabular}", "README.md": TABLE}),
        ({"out/paper.md": TABLE}, {"proposal.md": TABLE, "README.md": TABLE, "out/results.md": TABLE}),
        ({"paper.tex": LATEX}, {"plot.tex": r"\documentclass{standalone}" + LATEX}),
        ({"README.md": TABLE}, {".cache/paper.md": TABLE, "env/paper.md": TABLE, "env/pyvenv.cfg": ""}),
    ],
)
def test_the_file_most_like_a_finished_paper_is_chosen(package, paper, others):
    folder = Folder(package(paper | others))
    found, passed_over = find_paper(folder)
    assert ([folder.name_of(found)], passed_over) == (list(paper), [])


def test_a_second_paper_is_audited_too(audit):
    assert audit({"report_a.md": TABLE, "report_b.md": TABLE}).report.papers == ("report_a.md", "report_b.md")


def test_the_hidden_folder_of_a_named_paper_is_read(package, audit):
    files = {
        ".study/paper.md": "# Results\n\nThe accuracy is 81.25%.",
        ".study/out.json": {"accuracy": 0.8125},
    }
    assert audit(files, papers=package(files) / ".study/paper.md").verdicts("81.25") == ["supported"]

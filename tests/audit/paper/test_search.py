import shutil
from pathlib import Path

import pytest

from holdsup import HoldsupError, audit_package
from holdsup.audit.folder import Folder
from holdsup.audit.paper.search import find_papers
from holdsup.cli import main

LATEX = r"\title{Tides}\begin{document}\input{results}\end{document}"
TABLE = "| a | b |\n|---|---|\n| 0.1 | 0.2 |\n"
OTHER = TABLE.replace("0.1", "0.3")
EMPTY = r"\begin{document}\begin{abstract}Your abstract.\end{abstract}\end{document}"
GUIDE = r"\title{Formatting Instructions for a Workshop}\begin{document}Use 5.5 inches.\end{document}"
FALSE = {"paper.md": "# Results\n\nThe forest's loss is 0.35.", "r.json": {"forest": {"loss": 0.31}}}


@pytest.mark.parametrize(
    ("audited", "passed_over"),
    [
        (
            {"tex/tides.tex": LATEX},
            {"README.md": TABLE, "tex/conference.tex": GUIDE, "tex/tides.pdf": b"%PDF"},
        ),
        ({"out/paper.md": TABLE}, {"proposal.md": "# Abstract\n" + OTHER, "out/results.md": OTHER}),
        ({"review_paper.md": TABLE}, {"paper_review.md": OTHER, "PAPER_PLAN.md": OTHER, "notes.md": OTHER}),
        (
            {"paper/main.tex": LATEX, "REPORT.md": TABLE},
            {"validation_report.md": OTHER, "a/b/c/report.md": OTHER},
        ),
        ({"report_a.md": TABLE, "report_b.md": OTHER}, {"out/report.md": TABLE, "old/paper.md": OTHER}),
        ({"paper.md": TABLE}, {"template/main.tex": EMPTY, "report.md": ""}),
        ({"latex/template.tex": LATEX}, {"idea.md": TABLE}),
        ({"task_vectors.tex": LATEX, "tides.md": "## Abstract\n" + TABLE}, {"AGENTS.md": OTHER}),
        ({"paper_v10.md": TABLE}, {"paper_v9.md": OTHER}),
        ({"paper_v1.md": TABLE, "paper_v2.md": "To do."}, {}),
        ({"report.md": "# Report\nDone.", "README.md": TABLE}, {}),
        ({"FINDINGS.md": TABLE}, {"README.md": OTHER}),
        ({".build/main.tex": LATEX}, {"README.md": TABLE}),
    ],
    ids=lambda files: " ".join(files),
)
def test_every_finished_document_is_audited_and_the_others_are_listed(package, audited, passed_over):
    folder = Folder(package(audited | passed_over))
    search = find_papers(folder)
    assert {folder.name_of(path) for path in search.papers()} == set(audited)
    assert {item.subject for item in search.passed_over if item.is_remark} == set(passed_over)


def test_parts_figures_and_installed_software_are_not_documents(package):
    parts = {"results.tex": r"\begin{tabular}", "plot.tex": r"\documentclass{standalone}" + LATEX}
    folder = Folder(package({"tides.tex": LATEX, "env/paper.md": TABLE, "env/pyvenv.cfg": "", **parts}))
    search = find_papers(folder)
    assert (search.papers(), search.passed_over) == ([folder.root / "tides.tex"], [])


def test_a_second_paper_that_cannot_be_read_fails_a_strict_audit(audit):
    files = {**FALSE, "paper.md": "The forest's loss is 0.31.", "report.pdf": b"%PDF"}
    assert audit(files, strict=True).alarms == [("incomplete-audit", "error")]


def test_a_saved_audit_is_not_the_paper(package):
    root = package({"README.md": FALSE["paper.md"], "r.json": FALSE["r.json"]})
    assert main(["audit", str(root), "--format=markdown", f"--output={root}/report.md"]) == 1
    report = audit_package(root)
    assert (report.papers, report.passes()) == (("README.md",), False)


def test_a_template_alone_is_no_paper(audit):
    with pytest.raises(
        HoldsupError, match=r"no paper .*main\.tex: it is taken for a template; --paper audits it"
    ):
        audit({"template/main.tex": EMPTY})


@pytest.mark.parametrize("papers", [(), "report.md"])
def test_an_audit_with_no_claim_does_not_pass(audit, papers):
    report = audit({"report.md": "# Report\nDone.", "notes.md": FALSE["paper.md"]}, papers=papers).report
    assert [(finding.rule, finding.severity) for finding in report.findings] == [("no-claims", "error")]


def test_a_discovery_run_in_the_root_does_not_hide_the_paper(package):
    stored = Path(__file__).parents[2] / "checks/discoveries/version_1"
    alone = audit_package(shutil.copytree(stored, package({"README.md": TABLE}), dirs_exist_ok=True))
    assert (alone.papers, alone.passes()) == (("claims.json",), True)
    report = audit_package(package(FALSE))
    assert (report.papers, report.passes()) == (("paper.md", "claims.json"), False)
    assert len({claim.id for claim in report.claims}) == len(alone.claims) + 1


def test_the_hidden_folder_of_a_named_paper_is_read(package, audit):
    files = {
        ".study/paper.md": "# Results\n\nThe accuracy is 81.25%.",
        ".study/out.json": {"accuracy": 0.8125},
    }
    assert audit(files, papers=package(files) / ".study/paper.md").verdicts("81.25") == ["supported"]

import pytest

import holdsup
from holdsup import HoldsupError, Verdict, audit_package

PAPER = "The forest reaches an accuracy of 0.912.\n"
RESULT = {"forest": {"accuracy": 0.9123}}


def test_the_report_is_typed_and_repeatable(package):
    folder = package({"paper.md": PAPER, "results.json": RESULT})
    report = audit_package(str(folder))
    (claim,) = report.claims
    assert claim.verdict is Verdict.SUPPORTED
    assert [(e.file, e.pointer, e.value) for e in claim.evidence] == [
        ("results.json", "/forest/accuracy", 0.9123)
    ]
    assert report == audit_package(folder)


def test_the_path_may_be_the_paper_itself(package):
    folder = package({"paper.md": "Nothing.", "note.md": PAPER, "results.json": RESULT})
    report = audit_package(folder / "note.md")
    assert (report.papers, report.result_files) == (("note.md",), ("results.json",))


def test_papers_repeat_and_take_globs_and_each_is_audited_once(audit):
    files = {"weekly/a.md": PAPER, "weekly/old/b.md": PAPER, "c.md": PAPER, "results.json": RESULT}
    report = audit(files, papers=["weekly/**/*.md", "c.md", "weekly/a.md"]).report
    assert report.papers == ("weekly/a.md", "weekly/old/b.md", "c.md")
    assert len(report.claims) == 3


def test_results_may_be_kept_elsewhere(package):
    root = package({"writing/paper.md": PAPER, "store/results.json": RESULT})
    report = audit_package(root / "writing", results=root / "store")
    assert report.claims[0].evidence[0].file == "../store/results.json"
    assert report.passes()
    assert not audit_package(root / "writing").passes()


def test_a_missing_folder_raises(tmp_path):
    with pytest.raises(HoldsupError, match="no such folder"):
        audit_package(tmp_path / "absent")


def test_every_public_name_can_be_imported():
    assert all(getattr(holdsup, name).__name__ == name for name in holdsup.__all__)

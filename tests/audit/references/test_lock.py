from pathlib import Path

import pytest

from holdsup import HoldsupError, check_citations


@pytest.fixture
def locked(cite, bibtex, ledgers):
    """Lock one verified and one unknown entry, and return the unknown one."""
    unknown = bibtex("gulls", title="Counting Gulls by Moonlight")
    cite({"r.bib": bibtex() + unknown}, [ledgers], lock=True)
    return unknown


def test_a_locked_entry_needs_no_source_and_the_report_says_so(cite, bibtex, locked):
    report = cite({"r.bib": locked + bibtex().replace(" = ", "=\n ")})
    assert [claim.verdict for claim in report.claims] == ["unchecked", "supported"]
    assert not report.findings
    assert any("1 of 2 rest on holdsup.lock" in item.reason for item in report.not_checked)
    assert cite({"r.bib": bibtex()}, ignore_lock=True).claims[0].verdict == "unchecked"


def test_changed_and_added_entries_make_one_finding(cite, bibtex, locked):
    report = cite({"r.bib": bibtex(year="2020") + locked + bibtex("new")})
    (finding,) = report.findings
    assert "quill was changed" in finding.message and "new was added" in finding.related[0].message
    assert {claim.verdict for claim in report.claims} == {"unchecked"}


def test_a_lock_does_not_overrule_a_source(cite, bibtex, ledgers, locked):
    assert cite({"r.bib": bibtex()}, [ledgers | {"year": 2015}]).claims[0].verdict == "contradicted"


def test_locking_again_keeps_what_no_source_could_be_asked_about(cite, bibtex, locked):
    cite({"other.bib": bibtex("other")}, lock=True)
    assert not cite({"r.bib": bibtex() + bibtex("new")}, lock=True).findings
    report = cite({"r.bib": bibtex() + bibtex("new")})
    assert [claim.verdict for claim in report.claims] == ["supported", "unchecked"] and not report.findings


@pytest.mark.parametrize("text", ["<<<<", '{"version": 1, "files": {"r.bib": [3]}}', '{"version": 2}'])
def test_an_unreadable_lock_is_neither_believed_nor_overwritten(cite, bibtex, text):
    files = {"r.bib": bibtex(), "holdsup.lock": text}
    assert cite(files).not_checked[0].subject == "holdsup.lock"
    with pytest.raises(HoldsupError, match="delete it"):
        cite(files, lock=True)


def test_a_lock_of_version_1_still_opens():
    report = check_citations(Path(__file__).parent / "stored" / "references.bib", online=False)
    assert [claim.text for claim in report.claims if claim.verdict == "supported"] == ["exact"]
    assert not report.findings

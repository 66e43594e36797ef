"""The rules that need no source, inside an audit. The works are invented."""

import pytest


def entry(key="a", **changes):
    fields = {"title": "Tidal Ledgers", "author": "Ada Quill", "year": "2021"} | changes
    return f"@article{{{key}, " + ", ".join(f"{name} = {{{value}}}" for name, value in fields.items()) + "}\n"


@pytest.fixture
def cited(audit):
    def run(entries, keys="a"):
        paper = rf"As shown \cite{{{keys}}}." + "\n\nOur accuracy is 0.912." + r"\bibliography{r}"
        return audit({"paper.tex": paper, "r.bib": entries, "results.json": {"accuracy": 0.912}})

    return run


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        ({"author": "First Author and Second Author", "journal": "Tides"}, "error"),
        ({"author": "Doe, Jane", "journal": ""}, "warning"),
        ({"author": "Anonymous", "journal": "arXiv"}, "error"),
        ({"year": "2999"}, "error"),
        ({"doi": "11.1/abc"}, "warning"),
        ({"doi": "10.1234/abc", "journal": "JMLR"}, "error"),
        ({"doi": "10.18653/v1/N19-9999"}, "error"),
        ({"doi": "10.18653/v1/2020.acl-main.1"}, "warning"),
        ({"journal": "arXiv preprint arXiv:2113.01234"}, "error"),
        ({"journal": "arXiv preprint arXiv:2101.XXXXX"}, "error"),
        ({"eprint": "2407.01234"}, "error"),
        ({"eprint": "2207.01234"}, "note"),
    ],
    ids=str,
)
def test_an_entry_that_cannot_be_right(cited, changes, severity):
    result = cited(entry(**changes))
    assert [(f.rule, f.severity) for f in result.report.findings] == [("impossible-reference", severity)]
    assert result.verdicts("a") == ["contradicted" if severity == "error" else "doubtful"]


@pytest.mark.parametrize(
    "changes",
    [
        {"author": "Anonymous", "journal": "Submitted to ICLR"},
        {"author": "A. Last and {Tidal Research Team}"},
        {"doi": r"https://doi.org/10.1007/978-3\_32"},
        {"doi": "10.5555/1.2", "journal": "JMLR"},
        {"eprint": "2201.00012"},
        {"eprint": "2207.01234", "journal": "Tides"},
        {"eprint": "math.GT/0309136"},
        {"eprint": "2407.01234", "eprinttype": "hal"},
        {"year": "in press"},
    ],
    ids=str,
)
def test_an_odd_entry_that_can_be_right(cited, changes):
    assert not cited(entry(**changes)).report.findings


def test_the_report_says_that_references_were_not_looked_up(cited):
    result = cited(entry(title="A Paper That Nobody Wrote"))
    assert result.verdicts("a") == ["unchecked"]
    assert any("1 of 1 were not looked up" in item.reason for item in result.report.not_checked)


def test_undefined_keys_make_one_warning(cited):
    (finding,) = cited(entry(), "a,b,c,b").report.findings
    assert (finding.rule, finding.severity, len(finding.related)) == ("undefined-citation", "warning", 1)
    assert (finding.location.column, finding.location.end_column) == (18, 19)


def test_a_missing_bibliography_is_a_note(audit):
    result = audit({"paper.tex": r"As shown \cite{a,b}.\bibliography{r}"})
    assert not result.alarms and "r.bib is missing" in result.findings("undefined-citation")[0].message
    assert "r.bib" in [item.subject for item in result.report.not_checked]


def test_a_repeated_entry_is_a_note_and_a_shared_key_a_warning(cited):
    assert [f.severity for f in cited(entry() * 3).report.findings] == ["note"]
    assert cited(entry() + entry(title="Counting Gulls")).alarms == [("duplicate-key", "warning")]


def test_one_identifier_for_two_titles_contradicts_neither(cited):
    first = entry(eprint="2101.01234")
    result = cited(first + entry("b", title="Counting Gulls", doi="10.48550/arXiv.2101.01234"), "a,b")
    assert result.alarms == [("shared-identifier", "warning")]
    assert result.verdicts("a", "b") == ["unchecked", "unchecked"]
    assert not cited(first + entry("b", title="Tidal ledgers: a survey", eprint="2101.01234"), "a,b").alarms

import pytest
from typesetting import typeset

from holdsup import HoldsupError

GULLS = {"title": "Counting Gulls by Moonlight", "author": "Olu Müller", "year": 2019, "journal": "Tides"}
ENTRIES = [
    [
        "Ada Quill, Jiri Drabek, and Mei-Lin van der Oost. Detecting irregularities in tidal led-",
        "gers with sparse probes. In International Conference on Machine Learning, 2021. doi: 10.1145/",
        "12.34.",
    ],
    ["Olu Muller. Counting gulls by moonlight. Tides, 2019."],
]
OPENING = [(72, 720, "We owe the method to earlier work."), (72, 690, "References", {"size": 14})]
APPENDIX = [(72, 500, "A Proofs", {"size": 14}), (72, 480, "Olu Brandt. He proved this first. In 2020.")]


def listed(entries, marker="", indent=12, gap=0, left=72, top=670):
    items = []
    for number, (first, *rest) in enumerate(entries, 1):
        for line, x in [(marker.format(number) + first, left), *((line, left + indent) for line in rest)]:
            items.append((x, top, line))
            top -= 12
        top -= gap
    return items


@pytest.fixture
def read(cite, ledgers):
    records = [ledgers | {"doi": "10.1145/12.34"}, GULLS]
    return lambda *pages: cite({"paper.pdf": typeset(*pages)}, records, "ICML,2021")


def verdicts(report):
    return [(claim.text, claim.verdict) for claim in report.claims]


BOTH = [("1", "supported"), ("2", "supported")]


@pytest.mark.parametrize(
    "layout",
    [{"marker": "[{}] "}, {"marker": "{}. "}, {}, {"indent": 0, "gap": 6}, {"indent": 0}],
    ids=["brackets", "numbers", "hanging indents", "gaps", "short last lines"],
)
def test_each_way_to_set_entries_apart(read, layout):
    assert verdicts(read([*OPENING, *listed(ENTRIES, **layout), *APPENDIX])) == BOTH


def test_an_entry_goes_on_past_a_footnote_line_numbers_and_a_caption(read):
    first, *rest = listed(ENTRIES)
    small = [(40, 670, "412", {"size": 6}), (72, 60, "Code is at example.org, since 2020.", {"size": 8})]
    caption = [(72, 740, "Figure 3: Gulls, as counted"), (72, 728, "in 2019.")]
    report = read([*OPENING, first, *small], [*caption, *rest])
    assert verdicts(report) == BOTH and [claim.location.page for claim in report.claims] == [1, 2]


def test_an_accent_drawn_apart_from_its_letter(read):
    line = [
        (72, 670, "Olu M"),
        (98.5, 670, "¨"),
        (98.3, 670, "uller. Counting gulls by moonlight. Tides, 2019."),
    ]
    assert verdicts(read([*OPENING, *line])) == [("1", "supported")]


def test_an_underscore_drawn_as_a_rule(cite):
    page = [
        *OPENING,
        (72, 670, "Olu Muller. Counting gulls by moonlight. Tides, 2019. doi: 10.1162/tid a 007."),
    ]
    report = cite({"paper.pdf": typeset(page)}, [GULLS | {"doi": "10.1162/tid_a_007"}])
    assert verdicts(report) == [("1", "supported")]


def test_an_invented_reference_is_a_warning_at_its_place(read):
    invented = ['[3] O. Brandt, "Weighing Fog with Dense Probes," in ICML, 2021.']
    report = read([*OPENING, *listed(ENTRIES, "[{}] "), *listed([invented], top=610)])
    (finding,) = report.findings
    assert (finding.rule, finding.severity) == ("invented-reference", "warning")
    assert finding.location.text_in(report.source_of(finding.location)) == invented[0]


def test_a_pdf_without_a_list(read):
    with pytest.raises(HoldsupError, match="no list of references was found"):
        read(OPENING[:1])

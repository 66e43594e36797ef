"""A section reports an ablation in words, and nothing shows that it was run.

Example: "Ablation studies. We removed each part in turn, and found the gate to matter most", with no number,
table or figure in the section, and no run or result named as an ablation.

Remedy: give the ablation's results, or remove the section.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.paper.text import REFERENCE
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.checks.grouping import finding_on

NAME = "unshown-ablation"
MODE = "fabricated ablations"
_SHOWN = re.compile(rf"{REFERENCE}|\d\.\d|\d%|\b(?:Table|Fig\w*\.?|Run) \d", re.IGNORECASE)
_WAS_DONE = re.compile(r"\b(?:conducted|performed|ran|removed|found|reveal\w*|show\w*|confirm\w*)\b")


def check(case: Case) -> Iterator[Claim | Finding]:
    def is_ablation(headings: tuple[str, ...]) -> bool:
        return any("ablation" in heading.lower() for heading in headings[1:] or headings)

    section = [sentence for sentence in case.sentences if is_ablation(sentence.passage.headings)]
    if (
        not section
        or not any(item.agrees for item in case.numbers)
        or any(is_ablation(table.headings) for table in case.paper.tables)
    ):
        return
    if re.search(r"ablat|w/o|without|(?<![a-z])no[_ -]", _names_of_evidence(case)):
        return
    if not any(_SHOWN.search(sentence.text.string) for sentence in section):
        done = [s.text for s in section if s.reports_own_work and _WAS_DONE.search(s.text.string)]
        places = [text.cut(0, text.string.find(" ", 60) if len(text.string) > 90 else None) for text in done]
        reason = "no number, table, figure or run shows this ablation"
        claims = [
            Claim("statement", str(text), text.location, Verdict.UNSUPPORTED, reason) for text in places
        ]
        yield from (*claims, finding_on(NAME, claims)) if claims else ()


def _names_of_evidence(case: Case) -> str:
    cells = (cell.text.string for table in case.paper.tables for row in table.rows for cell in row.cells)
    captions = (table.grid.caption for table in case.tables)
    return " ".join((*case.index.by_name, *case.results.files, *cells, *captions)).lower()

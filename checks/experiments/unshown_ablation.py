"""A section reports an ablation in words, and nothing shows that it was run.

Example: "Ablation studies. We removed each part in turn, and found the gate to matter most", with no number,
table or figure in the section, and no run or result named as an ablation.

Remedy: give the ablation's results, or remove the section.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.paper.text import REFERENCE
from holdsup.audit.report import Claim, Finding
from holdsup.checks.wording import has_evidence, names_of_evidence, unsupported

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
        or not has_evidence(case)
        or any(is_ablation(table.headings) for table in case.paper.tables)
    ):
        return
    if re.search(r"ablat|w/o|without|(?<![a-z])no[_ -]", names_of_evidence(case)):
        return
    if not any(_SHOWN.search(sentence.text.string) for sentence in section):
        done = [s.text for s in section if s.reports_own_work and _WAS_DONE.search(s.text.string)]
        places = [text.cut(0, text.string.find(" ", 60) if len(text.string) > 90 else None) for text in done]
        yield from unsupported(NAME, places, "no number, table, figure or run shows this ablation")

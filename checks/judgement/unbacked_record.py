"""The paper claims the state of the art, and compares with no other work.

Example: "achieves state-of-the-art accuracy", where the tables hold only the method, its ablations and a row
called "Baseline".

A row or column counts as another work if it cites one, or if the text cites one beside its name.

Remedy: add the best published methods, or claim a gain over the baseline only.
"""

import re
from collections.abc import Iterator

from holdsup.audit.binding.duels import is_baseline
from holdsup.audit.case import Case
from holdsup.audit.paper.text import CITATION
from holdsup.audit.report import Claim, Finding
from holdsup.audit.vocabulary import DECORATION, METRICS
from holdsup.audit.words import meaning_of
from holdsup.checks.wording import asserted, unsupported

NAME = "unbacked-record"
MODE = "over-interpretation"
_RECORD = (
    r"(?:achiev|set|establish|reach|attain|obtain|deliver|outperform|surpass)\w* (?:\w+ ){0,3}"
    r"(?:state[- ]of[- ]the[- ]art|SOTA)"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    records = asserted(case, _RECORD)
    if records and not _has_an_outside_rival(case):
        yield from unsupported(NAME, records, "no table compares with another published method")


def _has_an_outside_rival(case: Case) -> bool:
    before_citations = [
        meaning_of(match[0])
        for sentence in case.sentences
        for match in re.finditer(rf"(?:\S+ ){{1,4}}{CITATION}", sentence.text.string)
    ]
    own = meaning_of(case.paper.title) | DECORATION | METRICS
    for table in case.tables:
        # Columns are mostly data sets, which are cited too.
        for line in (*table.grid.rows, *(column for column in table.grid.columns if column.cites)):
            words = line.words - own
            is_named = (
                bool(words) and not is_baseline(line.name) and any(words <= b for b in before_citations)
            )
            if line.cites or is_named:
                return True
    return False

"""Tell a sentence that asserts a finding from one that motivates, describes or hopes."""

import re

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.vocabulary import NEGATION

_FINDINGS = re.compile(r"abstract|result|finding|conclu|summary|analys|discussion|evaluation", re.IGNORECASE)
_TENTATIVE = re.compile(
    rf"\b(?:{NEGATION}|may|can|potential\w*|likely|perhaps|promis\w+|toward\w*|need\w*|seek\w*|hope\w*"
    r"|expected|designed|opens?|paves?|limitations?|demand\w*"
    r"|to (?:\w+ly )?(?:improve|enhance|increase|reduce|achieve))\b",
    re.IGNORECASE,
)
_OWN = re.compile(
    r"\b(?:we|our|results?|experiments?|observed?|shows?|exhibits?|reveals?|demonstrates?)\b", re.IGNORECASE
)


def asserts_a_finding(sentence: Sentence) -> bool:
    string = sentence.text.string
    return (
        any(map(_FINDINGS.search, sentence.passage.headings))
        and sentence.reports_own_work_at(0, len(string))
        and bool(_OWN.search(string))
        and not _TENTATIVE.search(string)
    )

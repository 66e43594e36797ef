"""The paper claims a quality on which no result bears.

Example: "our method is more interpretable", where only accuracy was measured. "A strong correlation", where
no coefficient was computed.

Robustness, speed, memory, interpretability, fairness, calibration, scalability, studies with people and
correlations are known. Any logged value, table or number in the text whose name touches the quality is enough
to keep the rule quiet. Hopes and motivations are not claims.

Remedy: measure it, or drop the claim.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.claims.qualities import QUALITIES
from holdsup.audit.report import Claim, Finding
from holdsup.checks.wording import asserted, has_evidence, names_of_evidence, unsupported

NAME = "unmeasured-quality"
MODE = "over-interpretation"


def check(case: Case) -> Iterator[Claim | Finding]:
    if not has_evidence(case):
        return
    numbers = (binding.mention for binding in case.prose if binding.mention and binding.kind != "setting")
    beside = (m.sentence.text.string[max(0, m.number.start - 30) : m.stop + 12] for m in numbers)
    evidence = " ".join((names_of_evidence(case), *beside)).lower()
    for quality in QUALITIES:
        if not re.search(quality.measured, evidence):
            reason = f"no logged value, table or reported number bears on {quality.name}"
            yield from unsupported(NAME, asserted(case, quality.claimed), reason)

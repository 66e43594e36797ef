"""A cause is inferred from a correlation.

Example: "sparsity correlates with accuracy, which shows that sparsity drives the gain".

The rule applies where the causal words follow from the correlation, in its sentence or the next. It is quiet
where the passage names an intervention, an ablation or a randomisation, or says that the cause is open.

Remedy: say "is associated with", or vary the supposed cause in an experiment.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from holdsup.audit.case import Case
from holdsup.audit.claims.standing import asserts_a_finding
from holdsup.audit.report import Claim, Finding
from holdsup.checks.wording import unsupported

NAME = "causal-wording"
MODE = "over-interpretation"
_ASSOCIATION = re.compile(r"(?<!spurious )\bcorrelat\w+|\bassociat(?:ed with|ion)\b", re.IGNORECASE)
_INFERENCE = re.compile(
    r"\b(?:(?:show|demonstrat|confirm|prov|indicat|establish|mean)\w* that|therefore|thus|hence|so)\b.{0,80}?"
    r"\b(?P<cause>causes?|caused|drives?|driven by|leads? to|(?:is|are) responsible for|results in"
    r"|determines?)\b",
    re.IGNORECASE,
)
_DESIGN = re.compile(
    r"interven|ablat|randomi[sz]|controll|causa(?:tion|lity)|confound|instrument", re.IGNORECASE
)


def check(case: Case) -> Iterator[Claim | Finding]:
    places = []
    for before, sentence in pairwise((*case.sentences[:1], *case.sentences)):
        inference = _INFERENCE.search(sentence.text.string)
        if inference and asserts_a_finding(sentence) and not _DESIGN.search(sentence.passage.text.string):
            grounds = sentence.text.string[: inference.start()]
            if before is not sentence and before.passage is sentence.passage and len(grounds) < 30:
                grounds += before.text.string
            if _ASSOCIATION.search(grounds):
                places.append(sentence.text.cut(*inference.span("cause")))
    return unsupported(NAME, places, "its grounds are a correlation, which does not show a cause")

"""A standard deviation is too large for its mean, on a scale that has an end.

Example: "98.5 ± 9.0% over five seeds". Five values of at most 100 with that mean deviate by 3.4 at most.

The deviation is largest when one value makes up the whole distance to the end. It is checked for shares, such
as an accuracy in percent, where the sentence or caption says how many values there are and that ± is their
standard deviation. A log that repeats the two numbers does not make them possible.

Remedy: compute both again from the single values.
"""

import math
import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.proposal import Proposal
from holdsup.audit.report import Claim, Finding
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import CHANGES, NUMBER_WORDS, SHARES
from holdsup.audit.words import meaning_of
from holdsup.checks.grouping import finding_on

NAME = "impossible-spread"
MODE = "unsound statistics"
_COUNT = re.compile(
    rf"\b(?:over|across|of) (\d{{1,3}}|{'|'.join(NUMBER_WORDS)}) (?:\w+ )?(?:seeds|runs|trials|folds)\b", re.I
)
_DEVIATION = re.compile(r"standard dev|\bstd\b|\bsd\b", re.IGNORECASE)


def check(case: Case) -> Iterator[Claim | Finding]:
    for spread in (item.stated for item in case.numbers if item.stated.part == "spread"):
        assert spread.owner
        mean, entry = spread.owner.number, spread.entry
        text = (
            spread.grid.caption
            if spread.grid
            else spread.mention.sentence.text.string
            if spread.mention
            else ""
        )
        words, counts = meaning_of(entry.labels if entry else text), _COUNT.findall(text)
        is_a_share = (
            spread.owner.unit == "%" and words & SHARES and not words & CHANGES and 0 <= mean.value <= 100
        )
        if is_a_share and len(counts) == 1 and _DEVIATION.search(text) and spread.owner.kind == "number":
            count = NUMBER_WORDS.get(counts[0].lower()) or int(counts[0] if counts[0].isdecimal() else 0)
            most = math.sqrt(count) * (min(mean.value, 100 - mean.value) + mean.step)
            if count > 1 and spread.number.range[0] > most:
                reason = f"{count} shares with a mean of {mean} cannot deviate by {spread.number}"
                claim = case.verified(
                    "spread", spread.number, Proposal(firmness=Firmness.LIKELY, reason=reason)
                )
                yield from (claim, finding_on(NAME, [claim]))

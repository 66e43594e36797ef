"""A mean or a percentage is impossible for its sample size.

Examples: "a mean rating of 3.48 (n = 20)" on a scale of whole numbers, where 3.45 and 3.50 are the nearest
possible. "62% of the 20 participants".

This is the GRIM test of Brown and Heathers. It applies to means of ratings and counts, and to shares of a
stated number of cases. It is a warning, since a scale may have several items or a case may be missing. A
value that the logs support is not reported.

Remedy: check the value and the sample size.
"""

import math
import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.proposal import Proposal
from holdsup.audit.report import Claim, Finding
from holdsup.audit.verifier import Firmness
from holdsup.checks.grouping import finding_on

NAME = "impossible-mean"
MODE = "unsound statistics"
_WHOLE_NUMBERS = re.compile(
    r"likert|\d-point|\bratings?\b|\brated\b|\bcounts?\b|number of|whole numbers|integer", re.I
)
_MEAN = re.compile(
    r"(?:\bM\s?=|\b(?i:mean|average)\b[^.=\d]{0,40}?(?:\bof|\bwas|\bis|=))\s?(?P<value>\d+\.\d+)(?!\d|\s?%)"
)
_SIZE = re.compile(
    r"\b[nN]\s?=\s?(\d+)\b(?![.,]\d)|\b(\d+) (?:participants|respondents|raters|subjects|patients|students)\b"
)
_SHARE = re.compile(r"(?<![\d.])(?P<value>\d{1,3}(?:\.\d+)?)\s?% of (?:the |all |our )?(?P<size>\d+) (?!\d)")
_AVERAGED = re.compile(
    r"averag|\bmean\b|seeds|approximately|about|around|roughly|nearly|over \d", re.IGNORECASE
)


def check(case: Case) -> Iterator[Claim | Finding]:
    supported = {item.number.location for item in case.prose if item.agrees}
    for sentence in case.sentences:
        string = sentence.text.string
        sizes = [int(size[1] or size[2]) for size in _SIZE.finditer(string)]
        found = [
            (share, int(share["size"]), 100)
            for share in _SHARE.finditer(string)
            if not _AVERAGED.search(string)
        ]
        if len(sizes) == 1 and _WHOLE_NUMBERS.search(" ".join((*sentence.context, string))):
            found += [(mean, sizes[0], 1) for mean in _MEAN.finditer(string)]
        for match, size, scale in found:
            text = sentence.text.cut(*match.span("value"))
            step = 10.0 ** -len(text.string.partition(".")[2])
            total = float(text.string) * size / scale
            nearest = [whole * scale / (size or 1) for whole in (math.floor(total), math.ceil(total))]
            is_round_share = scale == 100 and step == 1 and int(text.string) % 5 == 0
            if (
                size
                and not is_round_share
                and text.location not in supported
                and not any(-0.501 * step <= value - float(text.string) < 0.999 * step for value in nearest)
            ):
                reason = (
                    f"{text} is impossible for {size} whole-numbered cases; "
                    f"the nearest are {nearest[0]:.4g} and {nearest[1]:.4g}"
                )
                claim = case.tested("statistic", text, Proposal(firmness=Firmness.LIKELY, reason=reason))
                yield from (claim, finding_on(NAME, [claim]))

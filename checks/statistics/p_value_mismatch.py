"""A p-value does not follow from its test statistic.

Example: "t(30) = 2.50, p = .30", where the statistic gives p = .018.

p is recomputed from t, F, chi-square, r and z, allowing for the rounding of both numbers. A test is
two-sided unless the paper says one-sided, and then either tail is accepted. The finding is an error, but a
warning where the paper mentions a correction for multiple tests and the reported p is the larger, or where
the p is that of a one-sided test that is not declared.

Remedy: copy both numbers again from the analysis.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.proposal import Proposal
from holdsup.audit.report import Claim, Finding, Verdict
from holdsup.audit.verifier import Firmness
from holdsup.checks.grouping import finding_on

NAME = "p-value-mismatch"
MODE = "unsound statistics"
_DF = r"\d+(?:\.\d+)?"
_TEST = re.compile(
    r"(?<![^\W\d])(?:(?P<test>[tFr]|χ\s?\^?[2²]|[Cc]hi-?squared?|chi\^?2|X\^?[2²])\s?(?:_?[(\[]|_)\s?"
    rf"(?:df\s?=\s?)?(?P<df>{_DF})(?:\s?,\s?(?:(?P<df2>{_DF})|[Nn]\s?=\s?[\d,]+))?\s?[)\]]?|(?P<z>[zZ]))"
    r"\s?=\s?(?P<value>[^,;=<>]{1,16}?)\s?[,;(]\s?(?:(?:one|two)-(?:sided|tailed),? )?"
    r"[pP](?:-value)?\s?(?P<relation>[=<>≤≥])\s?"
    r"(?P<p>(?:\d?\.\d+|\d)(?:(?:[eE]|\s?[×x]\s?10\^)[−-]\d{1,3})?)(?![\d^]|\.\d)"
)
_FUNCTIONS = {"t": "t_p", "F": "f_p", "r": "r_p", None: "z_p"}
_BOUNDS = {"=": "", "<": "below", "≤": "below", ">": "above", "≥": "above"}
_ONE_SIDED = r"one[- ](?:sided|tailed)|directional test"
_CORRECTED = (
    r"bonferroni|holm|benjamini|\bfdr\b|tukey|greenhouse|(?:adjusted|corrected) (?:p|for)|permutation test"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    for sentence in case.sentences:
        for match in _TEST.finditer(sentence.text.string):
            if claim := _judge(case, sentence, match):
                known = case.claims.get(claim.location)
                if claim.is_faulted or not known or known.verdict is Verdict.UNCHECKED:
                    yield claim
                if claim.is_faulted:
                    yield finding_on(NAME, [claim])


def _judge(case: Case, sentence: Sentence, match: re.Match[str]) -> Claim | None:
    def read(group: str) -> Number | None:
        found = find_numbers(text := sentence.text.cut(*match.span(group)))
        return found[0] if found and found[0].text.string == text.string else None

    function = _FUNCTIONS.get(match["test"], "chi_square_p")
    groups = (
        "value",
        *("df",) * bool(match["df"]),
        *("df2",) * (function == "f_p" and bool(match["df2"])),
    )
    operands, printed = [number for group in groups if (number := read(group))], read("p")
    if not printed or len(operands) < len(groups):
        return None
    p = replace(printed, bound=_BOUNDS[match["relation"]])
    source = f"{function}({', '.join(map(case.checked.workspace.printed, operands))})"
    has_sides = function in ("t_p", "r_p", "z_p")
    halves = [f"one_sided({source})", f"complement(one_sided({source}))"] * has_sides
    claim, *one_sided = (case.verified("statistic", p, Proposal(s, Firmness.FIRM)) for s in (source, *halves))
    fitting = [other for other in one_sided if not other.is_faulted]
    if not claim.is_faulted:
        return claim
    if fitting and case.says(_ONE_SIDED):
        return fitting[0]
    value = case.checked.workspace.evaluator.evaluate(source).single.number
    if (has_sides and not one_sided[0].is_faulted) or (p.value > value and case.says(_CORRECTED)):
        claim = case.verified("statistic", p, Proposal(source, Firmness.LIKELY))
    statement = match.string[match.start() : match.end("value")]
    return replace(
        claim, reason=f"the text gives p {match['relation']} {p}, but {statement} gives p = {value:.2g}"
    )

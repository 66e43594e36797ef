"""A p-value does not follow from its test statistic.

Example: "t(30) = 2.50, p = .30", where the statistic gives p = .018.

p is recomputed from t, F, chi-square, r and z, allowing for the rounding of both numbers. A test is
two-sided unless the paper says one-sided, and then either tail is accepted. The finding is an error, but a
warning where the paper mentions a correction for multiple tests and the reported p is the larger, or where
the p is that of a one-sided test that is not declared.

Remedy: copy both numbers again from the analysis.
"""

import math
import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.report import Claim, Evidence, Finding, Severity, Verdict
from holdsup.core.distributions import chi_square_tail, f_tail, normal_tail, t_tail

NAME = "p-value-mismatch"
MODE = "unsound statistics"
_DF = r"\d+(?:\.\d+)?"
_TEST = re.compile(
    rf"(?<![^\W\d])(?:(?P<test>[tFr]|χ\s?\^?[2²]|[Cc]hi-?squared?|chi\^?2|X\^?[2²])\s?(?:_?[(\[]|_)\s?(?:df\s?=\s?)?(?P<df>{_DF})"
    rf"(?:\s?,\s?(?:(?P<df2>{_DF})|[Nn]\s?=\s?[\d,]+))?\s?[)\]]?|(?P<z>[zZ]))"
    r"\s?=\s?(?P<value>[^,;=<>]{1,16}?)\s?[,;(]\s?(?:(?:one|two)-(?:sided|tailed),? )?"
    r"[pP](?:-value)?\s?(?P<relation>[=<>≤≥])\s?"
    r"(?P<p>(?P<digits>\d?\.\d+|\d)(?:(?:[eE]|\s?[×x]\s?10\^)(?P<exponent>[−-]\d{1,3}))?)(?![\d^]|\.\d)"
)
_ONE_SIDED = r"one[- ](?:sided|tailed)|directional test"
_CORRECTED = (
    r"bonferroni|holm|benjamini|\bfdr\b|tukey|greenhouse|(?:adjusted|corrected) (?:p|for)|permutation test"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    for sentence in case.sentences:
        for match in _TEST.finditer(sentence.text.string):
            claim, severity = _judge(case, sentence, match)
            yield claim
            if severity:
                yield Finding(NAME, severity, claim.reason, claim.location)


def _judge(case: Case, sentence: Sentence, match: re.Match[str]) -> tuple[Claim, Severity | None]:
    text = sentence.text.cut(*match.span("p"))
    spelt = match["value"].replace("−", "-")
    tails = _tails(match, spelt) if re.fullmatch(r"[+-]?(?:\d+(?:\.\d+)?|\.\d+)", spelt) else None
    if tails is None:
        return Claim(
            "statistic",
            text.string,
            text.location,
            Verdict.UNCHECKED,
            f'"{spelt}" cannot be read as this test\'s statistic',
        ), None
    has_sides = bool(match["z"]) or match["test"] in ("t", "r")
    two_sided = (min(1.0, 2 * tails[0]), min(1.0, 2 * tails[1])) if has_sides else tails
    one_sided = [tails, (1 - tails[1], 1 - tails[0])] if has_sides else []
    allowed = [two_sided, *one_sided * case.says(_ONE_SIDED)]
    statement = match.string[match.start() : match.end("value")]
    if fitting := next((bounds for bounds in allowed if _fits(match, bounds)), None):
        evidence = Evidence(text.location.file, f"/{text.location.line}", float(spelt))
        reason = f"{statement} gives p = {sum(fitting) / 2:.3g}"
        return Claim("statistic", text.string, text.location, Verdict.SUPPORTED, reason, (evidence,)), None
    reason = (
        f"the text gives p {match['relation']} {text}, but {statement} gives p = {sum(two_sided) / 2:.2g}"
    )
    is_larger = _reported(match)[0] > two_sided[1]
    is_excusable = (is_larger and case.says(_CORRECTED)) or (one_sided and _fits(match, one_sided[0]))
    return Claim(
        "statistic", text.string, text.location, Verdict.CONTRADICTED, reason
    ), Severity.WARNING if is_excusable else Severity.ERROR


def _tails(match: re.Match[str], spelt: str) -> tuple[float, float] | None:
    """The least and the greatest upper tail of a statistic that rounds to the printed one."""
    size, half_step = abs(float(spelt)), 0.5 * 10.0 ** -len(spelt.partition(".")[2])
    test, df = match["test"] or "z", float(match["df"] or 1)
    if not df or (test == "F" and not float(match["df2"] or 0)) or (test == "r" and size > 1):
        return None

    def tail(value: float) -> float:
        if test == "r":
            return t_tail(value * math.sqrt(df / (1 - value * value)), df) if value < 1 else 0.0
        if test == "F":
            return f_tail(value, df, float(match["df2"]))
        return (
            normal_tail(value)
            if test == "z"
            else t_tail(value, df)
            if test == "t"
            else chi_square_tail(value, df)
        )

    return tail(size + half_step), tail(max(0.0, size - half_step))


def _reported(match: re.Match[str]) -> tuple[float, float]:
    scale = 10.0 ** int((match["exponent"] or "0").replace("−", "-"))
    return float(match["digits"]) * scale, 0.5 * scale * 10.0 ** -len(match["digits"].partition(".")[2])


def _fits(match: re.Match[str], bounds: tuple[float, float]) -> bool:
    p, half_step = _reported(match)
    if match["relation"] == "=":
        return bounds[0] <= p + half_step and bounds[1] >= p - half_step
    return bounds[0] <= p if match["relation"] in "<≤" else bounds[1] >= p

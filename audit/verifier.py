"""The one place where a claim gets its verdict: evaluate its source, and compare that with what is printed.

Anyone may propose a source. All that is taken on trust is how firmly the paper's words point to it, and a
doubt there can only make a verdict milder.
"""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice

from holdsup.audit.claims.numbers import Number
from holdsup.audit.claims.units import distance, scales
from holdsup.audit.report import Evidence, Verdict
from holdsup.audit.results.naming import is_configuration, measure_name
from holdsup.audit.sources.evaluation import Evaluation, Evaluator
from holdsup.audit.sources.functions import PAIRED, UNPAIRED
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.values import Value
from holdsup.audit.sources.wording import in_words

MOST_EVIDENCE = 12
#: After this many characters, the outcome would be lost at the end.
LONG_READING = 240


class Firmness(IntEnum):
    """How firmly the paper's words point to a source."""

    #: It is only a candidate. It can neither support nor accuse.
    WEAK = 0
    #: It is the best reading. It can support, and if it disagrees, nothing else is the source either.
    LIKELY = 1
    #: No other reading is left, or the author or a reviewer said so.
    FIRM = 2


@dataclass(frozen=True, slots=True)
class Verification:
    verdict: Verdict
    reason: str
    #: For an unchecked claim, the kind of reason.
    code: str = ""
    #: What the source gives, in the printed unit.
    value: float | None = None
    reading: str = ""
    evidence: tuple[Evidence, ...] = ()
    evidence_count: int = 0
    #: It rests on other numbers of the paper, and so on no log.
    is_internal: bool = False


def verify_number(
    number: Number,
    unit: str,
    source: str,
    firmness: Firmness,
    evaluator: Evaluator,
    *,
    is_size: bool = False,
    is_setting: bool = False,
) -> Verification:
    """A value, a bound or a change. One that `is_size`, such as "a drop of 3.4", need not have the sign.

    A round number that `is_setting` was chosen, so 0.001 is not 0.0014 rounded.
    """
    try:
        evaluation = evaluator.evaluate(source)
        value = evaluation.single
        if evaluation.is_test:
            raise SourceError("it is a test, where a number is needed")
    except SourceError as error:
        return Verification(Verdict.UNCHECKED, f"its source fails: {error}", "bad-source")
    signs = (1, -1) if is_size and not number.is_signed else (1,)
    factors = scales(number, unit, _name_of(value, evaluation), value.number)
    is_setting |= evaluation.call.name == "setting" or is_configuration(value.file)
    if is_setting and unit in ("", "%"):
        factors = [1.0, 100.0] if unit else [1.0]
    readings = [(sign * scale * value.number, scale * value.slack) for scale in factors for sign in signs]
    if number.bound:  # The kindest unit would let any share pass under a bound in percent.
        readings = [min(readings, key=lambda reading: _distance(reading[0], number.value))]
    agreeing = [shown for shown, slack in readings if _agrees(number, shown, slack)]
    if is_setting and number.digits == 1 and not (number.is_approximate or number.bound):
        agreeing = [shown for shown in agreeing if math.isclose(shown, number.value, rel_tol=1e-6)]
    shown = min(
        agreeing or [shown for shown, _ in readings], key=lambda shown: _distance(shown, number.value)
    )
    found = _traced(
        evaluation, value, f"is {shown:.10g}" if is_setting else f"is {number.show(shown)}", shown
    )
    if agreeing:
        return _agreement(found, firmness)
    if number.refines(shown):
        return replace(
            found, code="too-precise", reason=f"{found.reason}, with fewer digits than the paper gives"
        )
    return _disagreement(found, firmness)


def verify_test(source: str, firmness: Firmness, evaluator: Evaluator) -> Verification:
    """A comparison, a ranking or a trend."""
    try:
        evaluation = evaluator.evaluate(source)
        value = evaluation.single
        if not evaluation.is_test:
            raise SourceError("it is a number, where a test such as A > B is needed")
    except SourceError as error:
        return Verification(Verdict.UNCHECKED, f"its source fails: {error}", "bad-source")
    found = _traced(evaluation, value, "holds" if value.number else "does not hold", None)
    return (_agreement if value.number else _disagreement)(found, firmness)


def _name_of(value: Value, evaluation: Evaluation) -> str:
    """The name of what was measured, which may give its unit. A ratio or a statistic has none."""
    has_no_unit = any(
        call.name in ("/", "change", "count", *PAIRED, *UNPAIRED) for call in evaluation.call.walk()
    )
    stored = next(value.origins(), value)
    return "" if has_no_unit else measure_name(tuple(stored.pointer.split("/")))


def _agrees(number: Number, value: float, slack: float) -> bool:
    low, high = number.range
    if number.bound == "above":
        return value + slack >= low
    if number.bound == "below":
        return value - slack <= (number.value if number.digits < 2 else high)
    return value + slack >= low and value - slack <= high


def _agreement(found: Verification, firmness: Firmness) -> Verification:
    if found.is_internal:
        return replace(found, code="no-logs", reason=f"{found.reason}, but no log shows those numbers")
    if firmness is Firmness.WEAK:
        return replace(found, code="not-named", reason=f"{found.reason}, but the words do not point to it")
    return replace(found, verdict=Verdict.SUPPORTED)


def _disagreement(found: Verification, firmness: Firmness) -> Verification:
    if firmness is Firmness.WEAK:
        return replace(found, code="no-match", reason=f"no result that it could be agrees; {found.reason}")
    return replace(found, verdict=Verdict.CONTRADICTED if firmness is Firmness.FIRM else Verdict.UNSUPPORTED)


def unsourced(reason: str, code: str, firmness: Firmness) -> Verification:
    """For a claim with no source. It is unsupported only if evidence of its kind is there to be had."""
    if firmness is Firmness.WEAK:
        return Verification(Verdict.UNCHECKED, reason, code)
    return Verification(Verdict.UNSUPPORTED, reason)


def _traced(evaluation: Evaluation, value: Value, outcome: str, shown: float | None) -> Verification:
    """Still unchecked, with the way to the value."""
    origins = list(
        {(origin.file, origin.pointer, origin.number): origin for origin in value.origins()}.values()
    )
    evidence = tuple(origin.evidence for origin in islice(origins, MOST_EVIDENCE))
    reading = in_words(evaluation.call)
    reason = f"{reading} {outcome}" if len(reading) < LONG_READING else f"its source {outcome}: {reading}"
    is_internal = any(origin.is_printed for origin in origins)
    count = len(origins) * (len(origins) > MOST_EVIDENCE)
    return Verification(Verdict.UNCHECKED, reason, "", shown, reading, evidence, count, is_internal)


def _distance(a: float, b: float) -> float:
    """Of two that are as far, the one with the same sign is nearer."""
    return distance(a, b) + (a * b < 0) * 1e-6

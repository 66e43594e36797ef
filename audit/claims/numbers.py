"""Numbers as printed, and the true values that each could stand for."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from holdsup.audit.paper.text import THIN_SPACE, Text
from holdsup.audit.report import Location
from holdsup.audit.vocabulary import APPROXIMATELY, BYTE_POWERS, MULTIPLES, SECONDS, STRUCTURE

#: A little over half a last digit, so that a value rounded twice (0.1246, 0.125, 0.13) passes.
ROUNDING = 0.55
APPROXIMATION = 0.05
#: As a share of a value: digits past this depend on the order in which floats were added.
FINEST = 1e-12

_SPELT_UNITS = "|".join(
    sorted({*SECONDS, *BYTE_POWERS, "thousand", "million", "billion"}, key=len, reverse=True)
)
_NUMBER = re.compile(
    r"(?<![\w.^@#\\])(?<![^\W\d][-/])(?<!\^[−-])(?P<sign>(?<!%)[+−-] ?|(?<![^\s(])–)?[$€£]?"
    rf"(?P<digits>[1-9]\d{{0,2}}(?:[,{THIN_SPACE}]\d{{3}})+(?!\d)(?:\.\d+)?|\d{{1,18}}(?:\.\d{{1,20}})?|\.\d{{1,20}})"
    r"(?!\.?\d)"
    rf"(?:[eE](?P<e>[+−-]?\d{{1,2}})\b|\s?[×x·]\s?10\^\(?(?P<ten>[+−-]?\d{{1,2}})"
    r"|(?P<power>\^[−-]\d{1,2}|⁻[⁰¹²³⁴-⁹]{1,2}|(?<=(?<![\d.,])10)[⁰¹²³⁴-⁹]{1,2}))?"
    r"(?P<unit>\s?(?:%[ -]?points?|percentage[ -]points?|pp\b|p\.p\.|pts?\b|points?\b|%|per ?cent\b"
    r"|×(?!\s?\d)|x\b(?!\s?\d)"
    rf"|times\b|-?fold\b|(?i:{_SPELT_UNITS})s?\b(?![/-]))|[kKMB]\b|(?<=\d)[{THIN_SPACE} ][kMB]\b(?![-=(]))?"
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", "^")
_RAISED_EXPONENT = re.compile(r"\s?[×x·]\s?10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})")
_APPROXIMATE = re.compile(rf"(?:(?<!\w)(?:{APPROXIMATELY})|[~≈])\s*(?:an? )?$", re.IGNORECASE)
_BOUNDS = {
    "above": (
        r"(?<![-=])[>≥]=?|\b(?:more than|at least|greater than|above|exceed\w*"
        r"|(?<!mean )(?<!averaged )over)"
    ),
    "below": r"[<≤]=?|\b(?:less than|at most|below|under|within|fewer than)",
    "up to": r"\b(?:up to|as much as|as high as|as large as)",
}
_BOUND_PATTERNS = {
    name: re.compile(rf"(?:{words})\s*(?:an? )?$", re.IGNORECASE) for name, words in _BOUNDS.items()
}
_NUMBERS_A_PART = re.compile(
    rf"(?<!\w)(?:{STRUCTURE})[ (-]*(?:\d+(?:\.\d+)?(?:, | and |, and |–|-))*$", re.IGNORECASE
)
#: As in "E5-2665", or the 1 of "0.45:1".
_CONTINUES_A_NAME = re.compile(r"[^\W\d]-?\d+-$|\.\d+:$")
_CONFIDENCE = re.compile(r"[ -]?(?:[A-Za-z]+ )?(?:CIs?\b|[Cc]onfidence [Ii]nt|[Cc]redible)")
_CITES = re.compile(r"(?:arxiv|abs|doi)\W*(?:preprint\W*)?$", re.IGNORECASE)
_IN_A_NAME = "it is part of a name or a version"
_RANGE = re.compile(r"\s?[–—-]\s?| (?:to|and|or|vs\.?) |\s?±\s?|, (?:and |or )?")


@dataclass(frozen=True, eq=False)
class Number:
    text: Text
    #: Where it stands in its sentence or cell. `stop` is past the unit.
    start: int
    stop: int
    value: float
    #: The worth of its last digit.
    step: float
    #: "%", "pp", "x", a unit of time or memory, a multiple such as "k", or nothing.
    unit: str = ""
    is_approximate: bool = False
    #: "above", "below" or "up to".
    bound: str = ""
    #: It qualifies a noun, as in "5-epoch".
    is_attribute: bool = False

    @cached_property
    def location(self) -> Location:
        return self.text.location

    @property
    def is_signed(self) -> bool:
        return self.text.string[0] in "+−-–"

    @property
    def is_decimal(self) -> bool:
        return self.step < 1

    @cached_property
    def digits(self) -> int:
        """Its significant digits. The zeros of a round figure, such as 60, 400 or 0.50, do not count."""
        count = f"{abs(self.value) / self.step:.0f}"
        is_round = (
            (self.value * 10).is_integer() if self.is_decimal else len(count) < 3 or count.endswith("00")
        )
        return max(1, len(count.rstrip("0"))) if is_round else len(count)

    @cached_property
    def range(self) -> tuple[float, float]:
        """The true values that round, or are cut off, to this number."""
        size = abs(self.value)
        step = max(self.step, size * FINEST)
        low, high = size - ROUNDING * step, size + (0.999 if size else ROUNDING) * step
        if self.is_approximate:
            # "About 400" is any of 350 to 450. The zeros of "about 0.800" were written on purpose.
            rounded = (
                0 if self.is_decimal else min(0.5 * 10.0 ** (len(f"{size:.0f}") - self.digits), 0.15 * size)
            )
            slack = max(APPROXIMATION * size, rounded)
            low, high = min(low, size - slack), max(high, size + slack)
        return (low, high) if self.value >= 0 else (-high, -low)

    @property
    def slack(self) -> float:
        """How far the true value may be from it, if it was rounded. A count is exact."""
        low, high = self.range
        return (
            (high - low) / 2 if self.is_approximate else self.step / 2 * (self.is_decimal or bool(self.unit))
        )

    def admits(self, value: float) -> bool:
        low, high = self.range
        return low <= value <= high

    def rounds_from(self, value: float) -> bool:
        return abs(value - self.value) <= max(ROUNDING * self.step, FINEST * abs(value))

    def refines(self, value: float) -> bool:
        """The value is this number rounded, as a log prints it. So it cannot refute the further digits."""
        digits = len(f"{abs(value):.9e}".partition("e")[0].rstrip("0")) - 1
        return digits > 2 and f"{self.value:.{digits}g}" == f"{value:.{digits}g}"

    def unsigned(self) -> "Number":
        return replace(self, value=abs(self.value))

    def show(self, value: float) -> str:
        """Another value, with one digit more than this number has."""
        places = len(f"{self.step:.12f}".rstrip("0").partition(".")[2]) + 1
        shown = f"{value:.{places}f}" if places < 9 and self.step < 10 else f"{value:.4g}"
        return shown.removesuffix("0").removesuffix(".") if "." in shown and "e" not in shown else shown

    def __str__(self) -> str:
        return self.text.string + {"%": "%", "pp": " points", "x": "×"}.get(self.unit, "")


def find_numbers(text: Text) -> list[Number]:
    """The quantities in a text, without the numbers in names, versions, dates and cross-references."""
    numbers: list[Number] = []
    for match in _NUMBER.finditer(text.string):
        if match.start() >= (numbers[-1].stop if numbers else 0) and isinstance(
            number := _read(match, text), Number
        ):
            numbers.append(number)
    return _share_units(numbers, text.string)


def why_no_quantity(text: Text, position: int) -> str:
    """For digits that `find_numbers` passes over."""
    match = _NUMBER.match(text.string, position)
    return reason if match and isinstance(reason := _read(match, text), str) else _IN_A_NAME


def _read(match: re.Match[str], text: Text) -> Number | str:
    """The number, or why it is no quantity."""
    string, start, end = text.string, match.start(), match.start("unit") if match["unit"] else match.end()
    stop, sign = match.end(), (match["sign"] or "").strip()
    # In "3 - 2" and "x + 1" the sign is an operator.
    if sign and (match["sign"].endswith(" ") or sign == "–") and re.search(r"[\w%)]\s?$", string[:start]):
        start, sign = match.start("digits"), ""
    exponent = match["e"] or match["ten"] or (match["power"] or "0").translate(_SUPERSCRIPTS)
    if raised := _RAISED_EXPONENT.match(string, end):
        exponent, end, stop = raised[1].translate(_SUPERSCRIPTS), raised.end(), raised.end()
    before, after = string[max(0, start - 50) : start], string[stop : stop + 12]
    digits = re.sub(f"[,{THIN_SPACE}]", "", match["digits"])
    unit = "" if raised else _unit(match["unit"] or "")
    if reason := _why_no_quantity(match, digits, unit, before, after):
        return reason
    scale = 10.0 ** int(exponent.replace("−", "-"))
    value, step = (1.0, 1.0) if match["power"] else (float(digits), 10.0 ** -len(digits.partition(".")[2]))
    return Number(
        text=text.cut(start, end),
        start=start,
        stop=stop,
        value=value * scale * (-1 if sign and sign != "+" else 1),
        step=step * scale,
        unit=unit,
        is_approximate=bool(_APPROXIMATE.search(before)),
        bound=next((name for name, pattern in _BOUND_PATTERNS.items() if pattern.search(before)), ""),
        is_attribute=bool(re.match(r"-[^\W\d]", after)),
    )


def _why_no_quantity(match: re.Match[str], digits: str, unit: str, before: str, after: str) -> str:
    is_whole = "." not in digits and not unit
    if re.match(r"[^\W\d]" if is_whole else r"[^\W\d_]", after) or (
        is_whole and _CONTINUES_A_NAME.search(before)
    ):
        return _IN_A_NAME
    is_a_year = match["digits"].isdigit() and 1900 <= float(digits) <= 2100 and _dates(before, after)
    if is_whole and (is_a_year or re.match(r":\d\d\b(?!\.\d)|/\d\d?/\d|-\d\d-\d", after)):
        return "it is a date or a time of day"
    if not unit and len(digits.partition(".")[2]) < 3 and _NUMBERS_A_PART.search(before):
        return "it numbers a part of the paper, a run or a version"
    is_an_item = (
        is_whole
        and len(digits) < 3
        and after[:1] in (")", ".")
        and re.search(r"(?:^|[:;,.] |and )\(?$", before)
    )
    is_a_section = (
        not (before or unit) and re.fullmatch(r"\d\d?\.\d\d?", digits) and re.match(r"\.? [A-Z][a-z]", after)
    )
    if is_an_item or is_a_section:
        return "it numbers an item or a section"
    is_a_doi = re.fullmatch(r"10\.\d{4,5}", digits) and (
        re.match(r"/[a-z]{3}", after) or (after[:1] == "/" and _CITES.search(before))
    )
    if is_a_doi or (not unit and re.fullmatch(r"[012]\d[01]\d\.\d{4,5}", digits) and _CITES.search(before)):
        return "it identifies a publication"
    if unit == "%" and digits in ("90", "95", "99") and _CONFIDENCE.match(match.string, match.end()):
        return "it is the level of an interval"
    return "it is part of a formula" if match["power"] and digits != "10" else ""


def _dates(before: str, after: str) -> bool:
    """A number that could be a year is one, unless a plural says what it counts."""
    return not re.match(r" [a-z]+s\b", after) or bool(
        re.search(r"\b(?:the|our|their) $", before, re.IGNORECASE)
    )


def _unit(spelling: str) -> str:
    unit = spelling.strip().lower().lstrip("-")
    if "point" in unit or unit in ("pp", "p.p.", "pt", "pts"):
        return "pp"
    if unit in ("×", "x", "times", "fold"):
        return "x"
    if unit.startswith("per"):
        return "%"
    return unit if unit in SECONDS or unit in MULTIPLES or unit == "%" else unit.removesuffix("s")


def _share_units(numbers: list[Number], string: str) -> list[Number]:
    """In "2.6–3.9 pp" and "91.2 ± 0.3%" the unit belongs to both."""
    shared = list(numbers)
    for position in reversed(range(len(shared) - 1)):
        number, following = shared[position], shared[position + 1]
        joined = _RANGE.fullmatch(string, number.stop, following.start)
        alike = joined and (joined[0].strip() in "–—-±" or number.step == following.step)
        is_its_change = following.is_signed and not number.is_signed
        if alike and following.unit and not number.unit and not is_its_change:
            shared[position] = replace(number, unit=following.unit)
    return shared

"""Read a source back in plain words."""

from holdsup.audit.sources import functions
from holdsup.audit.sources.language import RELATIONS, Call, Literal, Range
from holdsup.audit.sources.selection import SELECTORS
from holdsup.audit.sources.values import as_level

MOST_LISTED = 3
_FORMS = {
    "-": "{} less {}",
    "+": "{} plus {}",
    "*": "{} times {}",
    "/": "{} divided by {}",
    "<": "{} is below {}",
    "<=": "{} is at most {}",
    "==": "{} equals {}",
    ">=": "{} is at least {}",
    ">": "{} is above {}",
    "rounded": "{}, rounded,",
}


def in_words(call: Call) -> str:
    if call.name in SELECTORS:
        files, field = map(_listed, call.literals)
        where = " and ".join(
            f"{name} is {_listed(level)}" for name, level in call.options if level is not None
        )
        what = f'the number in "{field}"' if call.name == "line" else field or "the value"
        what = f"the rows with {what}" if call.name == "rows" else what
        return f"{what} in {files}{f' where {where}' * bool(where)}"
    if call.name == "calls":
        return "that {} calls {}".format(*map(_listed, call.literals))
    if call.name == "threshold":
        return _listed(call.literals[0])
    if call.name == "printed":
        return f"the paper's own number on line {_listed(call.literals[1])}"
    form = _FORMS.get(call.name) or functions.described()[call.name]
    if call.name == "count" and call.operands[0].name in RELATIONS:
        form = "the number of cases in which ({})"
    operands = [
        f"({in_words(operand)})"
        if operand.name in ("-", "+", "*", "/") and call.name not in RELATIONS
        else in_words(operand)
        for operand in call.operands[:MOST_LISTED]
    ]
    if call.name in functions.SUMMARIES:
        operands = ["; ".join(operands) + _more(len(call.operands))]
    suffixes = {"by": ", for each {}", "on": ", paired by {}"}
    return form.format(*operands) + "".join(
        suffixes[key].format(_listed(names)) for key, names in call.options
    )


def _listed(given: Literal) -> str:
    if isinstance(given, Range):
        return f"{as_level(given[0])} to {as_level(given[-1])}"
    items = given if isinstance(given, tuple) else (given,)
    return ", ".join(
        item if isinstance(item, str) else as_level(item) for item in items[:MOST_LISTED]
    ) + _more(len(items))


def _more(count: int) -> str:
    return f" and {count - MOST_LISTED} more" if count > MOST_LISTED else ""

"""Write a value the way that the paper wrote the number which it replaces."""

import re

_WRITTEN = re.compile(
    r"(?P<sign>[+−-]?)(?P<whole>\d{1,3}(?:(?P<comma>,|\{,\})\d{3})+|\d*)(?:\.(?P<places>\d+))?"
    r"(?:(?P<times>[eE]|\s?(?:\\times|\\cdot|×)\s?10\^\{)[+-]?\d+(?P<brace>\}?))?"
)


def respelt(written: str, value: float, *, may_lose_its_sign: bool = False) -> str | None:
    """None where it is not spelt out in digits, as a macro is not."""
    match = _WRITTEN.fullmatch(written)
    if not match or not (match["whole"] or match["places"]):
        return None
    sign, places = match["sign"], len(match["places"] or "")
    if sign in ("-", "−") and value > 0:
        if not may_lose_its_sign:
            return None
        sign = ""
    if match["times"]:
        digits, _, exponent = f"{abs(value):.{places}e}".partition("e")
        digits += f"{match['times']}{int(exponent)}{match['brace']}"
    else:
        digits = f"{abs(value):,.{places}f}".replace(",", match["comma"] or "")
    sign = (sign.replace("+", "-") or "-") if value < 0 else sign
    spelt = sign + (digits if match["whole"] else digits.removeprefix("0"))
    return spelt if spelt != written else None

"""Write a value the way that the paper wrote the number which it replaces."""

import re

_PLAIN = re.compile(r"(?P<sign>[+−-]?)(?P<whole>\d{1,3}(?:,\d{3})+|\d*)(?:\.(?P<places>\d+))?")


def respelt(written: str, value: float) -> str | None:
    """None where the source is more than plain digits, as a macro or a power of ten is."""
    match = _PLAIN.fullmatch(written)
    if not match or not written or (match["sign"] in ("-", "−") and value > 0):
        return None
    digits = f"{abs(value):{',' * (',' in written)}.{len(match['places'] or '')}f}"
    sign = (match["sign"].replace("+", "-") or "-") if value < 0 else match["sign"]
    spelt = sign + (digits if match["whole"] else digits.removeprefix("0"))
    return spelt if spelt != written else None

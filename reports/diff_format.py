"""A correction as a unified diff, which `git apply` and `patch -p1` take."""

import re
from difflib import unified_diff

from holdsup.reports.wording import printable


def unified(file: str, before: str, after: str, *, for_terminal: bool) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    lines = unified_diff(old, new, f"a/{file}", f"b/{file}", n=1)
    if for_terminal:
        return "".join(printable(line.rstrip("\r\n")) + "\n" for line in lines)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )

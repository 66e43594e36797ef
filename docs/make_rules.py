"""Write rules.md from the rules' docstrings: `uv run docs/make_rules.py`."""

import re
from collections import defaultdict
from pathlib import Path

from holdsup.checks import MANUAL

PAGE = Path(__file__).with_name("rules.md")
OPENING = """# Rules

`holdsup explain RULE` prints the same text. An `error` is shown wrong, with its evidence. A `warning` is
likely wrong. A `note` never stops the gate. This page is made from the rules' docstrings by
`uv run docs/make_rules.py`.
"""


def render() -> str:
    groups = defaultdict(list)
    for rule in MANUAL.values():
        text = re.sub(r"(?<!`)([\\<$*])(?![^`\n]*`)", r"\\\1", (rule.__doc__ or "").strip())
        groups[rule.__name__.split(".")[2]].append(f"### {rule.NAME}\n\n{text}\n")
    sections = (f"## {group.capitalize()}\n\n" + "\n".join(pages) for group, pages in groups.items())
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

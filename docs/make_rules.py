"""Write rules.md from the rules' docstrings: `uv run docs/make_rules.py`."""

import re
from collections import defaultdict
from pathlib import Path

from holdsup.checks import MANUAL

PAGE = Path(__file__).with_name("rules.md")
OPENING = """# Rules

An `error` is shown wrong, with its evidence. A `warning` is likely wrong. A `note` never stops the gate.
`holdsup explain RULE` adds how a rule decides, and when it holds back.
"""


def entry(rule):
    fault, *others = re.sub(r"(?<!`)([\\<$*])(?![^`\n]*`)", r"\\\1", rule.__doc__.strip()).split("\n\n")
    kept = (paragraph for paragraph in others if paragraph.startswith(("Example", "Remedy")))
    return "\n\n".join([f"### {rule.NAME}", fault, *kept]) + "\n"


def render():
    groups = defaultdict(list)
    for rule in MANUAL.values():
        groups[rule.__name__.split(".")[2]].append(entry(rule))
    sections = (f"## {group.capitalize()}\n\n" + "\n".join(pages) for group, pages in groups.items())
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

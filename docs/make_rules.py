"""Write rules.md from the rules' docstrings: `uv run docs/make_rules.py`."""

import re
from collections import defaultdict
from pathlib import Path

from holdsup.checks import MANUAL

PAGE = Path(__file__).with_name("rules.md")
OPENING = """# Rules

An `error` is shown wrong, with its evidence. A `warning` is likely wrong. A `note` never stops the gate.
`holdsup explain RULE` gives an example, how the rule decides, and the remedy.
[The benchmarks](../benchmarks/README.md#rules) count how often each rule is right.
"""


def entry(rule):
    fault = " ".join(rule.__doc__.partition("\n\n")[0].split())
    escaped = re.sub(r"(?<!`)([\\<$*])(?![^`]*`)", r"\\\1", fault)
    return f"- `{rule.NAME}`: {escaped}\n"


def render():
    groups = defaultdict(list)
    for rule in MANUAL.values():
        groups[rule.__name__.split(".")[2]].append(entry(rule))
    sections = (f"## {group.capitalize()}\n\n" + "".join(lines) for group, lines in groups.items())
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

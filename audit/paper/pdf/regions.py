"""Find the tables of a page: between rules of one width, or in a run of lines with columns of numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from holdsup.audit.paper.pdf.lines import CAPTION, Line
from holdsup.audit.paper.pdf.pages import Rule

#: A page with more rules than this is a drawing.
MOST_RULES = 400
#: In points: how far apart two ends may be and still meet.
SLACK = 4
_VALUE = re.compile(r"[(+−–-]?\d[\d.,]*\W*(?:[\d.]+\W*)?")


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    lines: tuple[Line, ...]
    rules: tuple[Rule, ...]

    def distance_to(self, line: Line) -> float:
        is_beside = line.right < min(own.left for own in self.lines) or line.left > max(
            own.right for own in self.lines
        )
        return min(abs(line.y - own.y) for own in self.lines) + 1000 * is_beside


def find_regions(lines: Sequence[Line], drawn: Sequence[Rule]) -> list[Region]:
    rules = _joined(drawn)
    free, regions = list(lines), []
    for top in sorted(rules, key=lambda rule: (round((rule.left - rule.right) / SLACK), -rule.y)):
        inside, bottom = _below(top, rules, free)
        if sum(len(line.pieces()) > 1 for line in inside) > 1:
            own = (r for r in rules if bottom <= r.y <= top.y and r.left < top.right and r.right > top.left)
            regions.append(Region(tuple(inside), tuple(own)))
            free = [line for line in free if line not in inside]
    return [*regions, *_unruled(lines, set(free))]


def _joined(drawn: Sequence[Rule]) -> list[Rule]:
    """Word processors draw a rule cell by cell."""
    rules: list[Rule] = []
    for rule in sorted(drawn, key=lambda rule: (-round(rule.y), rule.left)):
        if rules and abs(rules[-1].y - rule.y) < 1 and rules[-1].left <= rule.left < rules[-1].right + 1:
            rules[-1] = rules[-1]._replace(right=max(rule.right, rules[-1].right))
        else:
            rules.append(rule)
    return rules if len(rules) <= MOST_RULES else []


def _below(top: Rule, rules: list[Rule], lines: list[Line]) -> tuple[list[Line], float]:
    """The lines of the table that starts at this rule, and the height of its last rule."""
    under = [line for line in lines if top.left - SLACK < line.left and line.right < top.right + SLACK]
    inside, y = list[Line](), top.y
    for rule in rules:
        if rule.y < y and abs(rule.left - top.left) < SLACK and abs(rule.right - top.right) < SLACK:
            band = [line for line in under if rule.y < line.y < y]
            if not (_is_tabular(band, top.right - top.left) if band else y - rule.y < 2 * SLACK):
                break
            inside, y = inside + band, rule.y
    return inside, y


def _is_tabular(band: list[Line], width: float) -> bool:
    if any(CAPTION.match(line.text) or re.match(r"Algorithm \d", line.text) for line in band):
        return False
    running = sum(max(p.right - p.left for p in line.pieces(1)) > 0.8 * width for line in band)
    steps = sum(bool(re.match(r"\d+: ", line.text)) for line in band)
    return running <= max(1, len(band) / 4) and steps * 2 < len(band)


def _unruled(lines: Sequence[Line], free: set[Line]) -> Iterator[Region]:
    for is_row, group in groupby(lines, lambda line: line in free and len(line.pieces(0.9)) > 1):
        rows = tuple(group)
        valued = sum(bool(_VALUE.fullmatch(row.pieces()[-1].text)) and "." in row.text for row in rows)
        if is_row and valued >= max(2, len(rows) / 2):
            yield Region(rows, ())

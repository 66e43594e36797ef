"""Write entries: the fewest words that single a number out, and one formula for a regular table."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any, TypeVar

from holdsup.audit.claims.grid import Grid, Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.declared.anchors import ANY, SLOT, Wording
from holdsup.audit.declared.places import Places, first_row, name_of

BEFORE, AFTER, FARTHEST, MOST_NAMES = 6, 3, 30, 4
_PARTS = re.compile(r'(["/(),=\[\] \0])')
K = TypeVar("K")

Draft = dict[str, Any]


class Drafter:
    def __init__(self, places: Places) -> None:
        self._places, self._file = places, places.inventory.paper.file
        claims = ((places.claim_at(n), n) for n in reversed(range(len(places.wording.tokens))))
        self._positions = {claim: n for claim, n in claims if claim}

    def can_place(self, claim: NumberClaim) -> bool:
        return bool(claim.grid) or claim in self._positions

    def claim(self, sources: Mapping[NumberClaim, str]) -> Draft:
        """For numbers that stand together, such as a mean and its spread."""
        wording, tokens = self._places.wording, self._places.wording.tokens
        slots = tuple(self._positions[claim] for claim in sources)
        first, last = min(slots), max(slots)
        nearby = range(max(0, first - FARTHEST), min(len(tokens), last + FARTHEST + 1))
        others = ((n, self._places.claim_at(n)) for n in nearby)
        marks = {
            n: ANY for n, claim in others if claim and (claim.number.is_decimal or not claim.why_no_result)
        }
        own = [n for n in nearby if tokens[n].text is tokens[first].text]
        # Words of its own sentence are likelier to stay beside it than those that come before.
        windows = [
            *((max(own[0], first - BEFORE * k), min(own[-1], last + AFTER * k) + 1) for k in (1, 2, 3, 5)),
            *((max(0, own[0] - BEFORE * k), min(own[-1], last + AFTER) + 1) for k in (1, 2, 4)),
        ]
        spellings = [wording.spelt(*window, marks | dict.fromkeys(slots, SLOT)) for window in windows]
        ordered = [source for _, source in sorted(zip(slots, sources.values(), strict=True))]
        at = next((words for words in spellings if len(wording.fits(words)) == 1), spellings[0])
        fits = [fit.slots[:1] for fit in wording.fits(at)]
        nth = {"nth": fits.index((first,)) + 1} if fits[1:] and (first,) in fits else {}
        return {"file": self._file, "at": at, **nth, "source": _one_or_list(ordered)}

    def table(self, grid: Grid, sources: Mapping[NumberClaim, str]) -> Draft:
        rows, columns = self._places.axes(grid)
        given = {
            (cell.row, cell.column): "\0".join(sources.get(claim, "") for claim in cell.numbers).rstrip("\0")
            for cell in self._places.cells[grid]
            if any(claim in sources for claim in cell.numbers)
        }
        row_names, column_names = (
            {line: name_of(line, lines) for line in lines} for lines in (rows, columns)
        )
        draft, (formula, by_row, by_column) = self._table_place(grid), _factored(given)
        if by_row:
            draft |= {"source": _one_or_list(formula.split("\0"))} if formula else {}
            draft["rows"] = {row_names[row]: names for row, names in by_row.items()}
            draft["columns"] = {column_names[column]: names for column, names in by_column.items()}
        for (row, column), source in given.items():
            if not (row in by_row and column in by_column):
                cells = draft.setdefault("cells", {}).setdefault(row_names[row], {})
                cells[column_names[column]] = _one_or_list(source.split("\0"))
        return draft

    def _table_place(self, grid: Grid) -> Draft:
        spellings = []
        for wording in (Wording([grid.caption]), Wording([first_row(grid)])):
            marks = {
                n: ANY for n, token in enumerate(wording.tokens) if token.is_number and "." in token.spelling
            }
            spellings += [wording.spelt(0, length, marks) for length in (8, 14, 24)]
        fitting = {at: grids for at in spellings if grid in (grids := self._places.grids_at(at))}
        at = min(fitting, key=lambda at: len(fitting[at]), default=grid.table.name)
        grids = fitting.get(at, [grid])
        return {"file": self._file, "at": at, **({"nth": grids.index(grid) + 1} if grids[1:] else {})}


def _factored(given: Mapping[tuple[Line, Line], str]) -> tuple[str, dict[Line, Draft], dict[Line, Draft]]:
    """A formula, and what its names stand for in the rows and columns whose every cell it gives."""
    parts: dict[Line, dict[Line, list[str]]] = defaultdict(dict)
    for (row, column), source in given.items():
        parts[column][row] = _PARTS.split(source)
    regular = {column: _of_the_usual_shape(own) for column, own in parts.items()}
    tallest = max(map(len, regular.values()), default=0)
    regular = {column: own for column, own in regular.items() if 3 * len(own) >= 2 * tallest}
    rows = [row for row in next(iter(regular.values()), ()) if all(row in own for own in regular.values())]
    if len(rows) < 2 or not any(given.values()):
        return "", {}, {}
    row_names: dict[tuple[str, ...], str] = {}
    formulas = {column: _formula([own[row] for row in rows], row_names) for column, own in regular.items()}
    if len(row_names) > MOST_NAMES:
        return "", {}, {}
    usual, column_names = _of_the_usual_shape(formulas), dict[tuple[str, ...], str]()
    formula = "".join(_formula(list(usual.values()), column_names, row_names.values()))
    by_column: dict[Line, Draft] = {
        column: {"source": _one_or_list("".join(own).split("\0"))} for column, own in formulas.items()
    }
    by_column |= _names_by_line(list(usual), column_names)
    return formula, _names_by_line(rows, row_names), by_column


def _of_the_usual_shape(parts: dict[K, list[str]]) -> dict[K, list[str]]:
    [(usual, _)] = Counter(tuple(own[1::2]) for own in parts.values()).most_common(1)
    return {key: own for key, own in parts.items() if tuple(own[1::2]) == usual}


def _formula(
    sources: Sequence[list[str]], names: dict[tuple[str, ...], str], taken: Collection[str] = ()
) -> list[str]:
    """What the sources share, with a name for each part in which they differ."""
    formula: list[str] = []
    for levels in zip(*sources, strict=True):
        if len(set(levels)) > 1 and levels not in names:
            stem, used = _part_after("".join(formula)), {"source", "skip", *taken, *names.values()}
            names[levels] = next(name for n in count(1) if (name := stem + str(n) * (n > 1)) not in used)
        formula.append(f"${names[levels]}" if len(set(levels)) > 1 else levels[0])
    return formula


def _part_after(text: str) -> str:
    """What a source goes on with: a filter's level, a file, a field or a function."""
    if keyword := re.search(r'([A-Za-z]\w*)="?$', text):
        return keyword[1]
    return "file" if re.search(r'\(\[?"[^"]*$', text) else "field" if text.count('"') % 2 else "part"


def _names_by_line(lines: list[Line], names: dict[tuple[str, ...], str]) -> dict[Line, Draft]:
    return {line: {name: levels[n] for levels, name in names.items()} for n, line in enumerate(lines)}


def _one_or_list(sources: list[str]) -> str | list[str]:
    return sources if sources[1:] else sources[0]


def as_toml(kind: str, draft: Draft) -> str:
    import tomlkit

    def item(value: object) -> Any:
        if isinstance(value, dict):
            inline = tomlkit.inline_table()
            inline.update({key: item(own) for key, own in value.items()})
            return inline
        if isinstance(value, list):
            return tomlkit.item(list(map(item, value)))
        is_literal = isinstance(value, str) and '"' in value and "'" not in value and value.isprintable()
        return tomlkit.string(str(value), literal=True) if is_literal else value

    def assigned(pairs: Mapping[str, object]) -> str:
        return tomlkit.dumps({key: item(value) for key, value in pairs.items()})

    text = f"[[{kind}]]\n" + assigned({key: own for key, own in draft.items() if not isinstance(own, dict)})
    for key in ("rows", "columns"):
        text += f"[table.{key}]\n{assigned(draft[key])}" if key in draft else ""
    for row, cells in draft.get("cells", {}).items():
        text += f"[table.cells.{tomlkit.key(row).as_string()}]\n{assigned(cells)}"
    return text

"""Say where each figure of report.md comes from, so that auditing it as a paper needs no guess."""

import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from holdsup.audit.claims.grid import Grid
from holdsup.audit.claims.inventory import NumberClaim, take_inventory
from holdsup.audit.declared.drafting import Draft, Drafter, as_toml
from holdsup.audit.declared.entries import FILE_NAME, VERSION
from holdsup.audit.declared.places import Places, first_row, name_of
from holdsup.audit.folder import Folder
from holdsup.audit.paper.markdown.reader import read_markdown
from holdsup.audit.paper.search import find_papers
from holdsup.core.files import write_text
from holdsup.core.study.hypothesis import Rule
from holdsup.core.study.journal import CLAIMS
from holdsup.core.study.links import GRAPH

REPORT = "report.md"
_PARTS = {"Training": "train", "Validation": "validation", "Sealed": "sealed"}
_FIELDS = {
    "Effect": ["effect"],
    "95% interval": ["low", "high"],
    "p": ["p"],
    "Adjusted p": ["adjusted_p"],
    "n": ["n"],
    "Sealed partial correlation": ["effect"],
}
_SIZE = re.compile(r" (train|validation|sealed)")
_NO_FIGURE = "it describes the table, the method or a claim, and is no figure of a test"


def write_sources(root: Path, rule: Rule) -> None:
    """Not beside someone's paper, since the file would ask a source of each of its results too."""
    if os.path.lexists(root / FILE_NAME) or find_papers(folder := Folder(root)).finished:
        return
    paper = read_markdown(folder, root / REPORT)
    places = Places(take_inventory(paper, lambda _: nullcontext()))
    tables = (as_toml("table", _table(grid, places, rule)) for grid in places.inventory.grids)
    claims = (as_toml("claim", draft) for draft in _prose(places))
    write_text(root / FILE_NAME, "\n".join((f"version = {VERSION}\n", *tables, *claims)))


def _table(grid: Grid, places: Places, rule: Rule) -> Draft:
    at, (rows, columns) = first_row(grid), places.axes(grid)
    if at.startswith("Link"):
        source = f'read("{GRAPH}", "/edges/$n/sealed/{{}}")'
        names: list[Draft] = [{"n": n} for n in range(len(rows))]
    elif at.startswith("Id"):
        part = "sealed" if rule == "sealed" else "validation"
        source = f'read("{CLAIMS}", "/claims/*/{part}/{{}}", id="$id")'
        names = [{"id": row.labels[0]} for row in rows]
    else:
        lead = grid.table.headings[-1].partition(":")[0]
        source = f'read("{CLAIMS}", "/claims/*/$part/{{}}", id="{lead}")'
        names = [{"part": _PARTS[row.labels[0]]} for row in rows]
    return {
        "file": REPORT,
        "at": at,
        "nth": places.grids_at(at).index(grid) + 1,
        "rows": {name_of(row, rows): own for row, own in zip(rows, names, strict=True)},
        "columns": {
            name_of(column, columns): {"source": [source.format(field) for field in _FIELDS[column.name]]}
            if column.name in _FIELDS
            else {"skip": _NO_FIGURE}
            for column in columns
        },
    }


def _prose(places: Places) -> Iterator[Draft]:
    drafter = Drafter(places)
    for claim in (claim for claim in places.inventory.numbers if claim.mention and drafter.can_place(claim)):
        if source := _size_of_part(claim):
            yield drafter.claim({claim: source})
        elif not claim.why_no_result:
            place = {key: value for key, value in drafter.claim({claim: ""}).items() if key != "source"}
            yield place | {"skip": _NO_FIGURE}


def _size_of_part(claim: NumberClaim) -> str:
    assert claim.mention
    sentence = claim.mention.sentence.text.string
    part = _SIZE.match(sentence, claim.number.stop) if sentence.startswith("The rows") else None
    return f'read("{CLAIMS}", "/rows/{part[1]}")' if part else ""

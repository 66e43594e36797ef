"""Attach each entry to the claims that it is about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from holdsup.audit.claims.grid import Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.declared.anchors import ANY, SLOT, Fit, written_tokens
from holdsup.audit.declared.entries import (
    ClaimEntry,
    Entry,
    Names,
    SourcesFile,
    TableEntry,
    expanded,
    nearest,
)
from holdsup.audit.declared.places import Places, ValueCell, lines_named, name_of
from holdsup.audit.folder import Damage
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Location
from holdsup.audit.sources.language import SourceError, parse

#: Any other number that a test compares with must be printed in the paper.
USUAL_THRESHOLDS = (0, 0.05, 0.5, 1)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Declaration:
    """What an entry says of one claim: a source, why it is skipped, or why its source is refused."""

    entry: Entry
    source: str = ""
    skip: str = ""
    refusal: str = ""
    #: Where several entries fit one claim, the lowest of these decides.
    looseness: tuple[int, ...] = ()


@dataclass(eq=False)
class Attached:
    """A file of sources, set against one paper."""

    file: SourcesFile
    places: Places
    numbers: dict[NumberClaim, Declaration] = field(default_factory=dict)
    #: Words that a test stands for.
    statements: list[tuple[Text, Declaration]] = field(default_factory=list)
    #: Entries, or parts of them, that attach to nothing.
    loose: list[Damage] = field(default_factory=list)

    def locate(self, declaration: Declaration) -> Location:
        return self.file.locate(declaration.entry, "skip" if declaration.skip else "source")


class _LooseError(Exception):
    def __init__(self, key: str, message: str) -> None:
        self.key, self.message = key, message


def attach(file: SourcesFile, places: Places) -> Attached:
    attached, paper = Attached(file, places), places.inventory.paper
    own = {paper.file, *(source.name for source in paper.sources)}
    claimed: dict[Entry, list[NumberClaim]] = {}
    for entry in (entry for entry in file.entries if file_of(entry) in own):
        try:
            found = list(
                _in_table(entry, attached) if isinstance(entry, TableEntry) else _in_text(entry, attached)
            )
        except _LooseError as error:
            attached.loose.append(Damage(file.locate(entry, error.key), error.message))
            continue
        claimed[entry] = [claim for claim, _ in found]
        for claim, declaration in found:
            if declaration.looseness <= attached.numbers.get(claim, declaration).looseness:
                attached.numbers[claim] = declaration
    for entry, claims in claimed.items():
        if claims and all(attached.numbers[claim].entry is not entry for claim in claims):
            line = file.locate(attached.numbers[claims[0]].entry, "at").line
            message = f"this entry has no effect: the one on line {line} is for the same number"
            attached.loose.append(Damage(file.locate(entry, "at"), message))
    return attached


def file_of(entry: Entry) -> str:
    return entry.file.replace("\\", "/").removeprefix("./")


def _in_text(entry: Entry, attached: Attached) -> Iterator[tuple[NumberClaim, Declaration]]:
    wording, slots = attached.places.wording, written_tokens(entry.at).count(SLOT)
    sources = _listed(entry.source, entry.skip, slots or 1, "`at`")
    if not (fits := _chosen(wording.fits(entry.at), entry)):
        like = wording.most_like(entry.at)
        advice = f'; the nearest: "{like}"' * bool(like)
        raise _LooseError("at", f'{entry.file} does not say "{entry.at}"{advice}')
    for fit in fits:
        looseness, names = (0, fit.changed, len(fits)), attached.file.names
        declarations = [
            _declared(entry, source, entry.skip, names, looseness, attached) for source in sources
        ]
        if not slots:
            attached.statements.append((_words_of(fit, attached), declarations[0]))
        for position, declaration in zip(fit.slots, declarations, strict=False):
            if not (claim := attached.places.number_at(position, even_in_a_name=True)):
                spelling = wording.tokens[position].spelling
                raise _LooseError(
                    "at", f"its {{}} stands for {spelling}, which is in a heading or is no number"
                )
            is_a_size = isinstance(entry, ClaimEntry) and entry.sign == "-" and position == fit.slots[0]
            if is_a_size and declaration.source and not (claim.is_size or claim.number.is_signed):
                declaration = replace(declaration, source=f"abs({declaration.source})")
            yield claim, declaration
        if slots and isinstance(entry, ClaimEntry) and entry.sign and (source := declarations[0].source):
            test = Declaration(entry, f"{source} {'>' if entry.sign == '+' else '<'} 0")
            attached.statements.append((_words_of(fit, attached), test))


def _words_of(fit: Fit, attached: Attached) -> Text:
    """As far as they are in one sentence."""
    tokens = attached.places.wording.tokens
    if not (text := tokens[fit.slots[0] if fit.slots else fit.stop - 1].text):
        raise _LooseError("at", "these words are a heading, which is not checked")
    own = [token for token in tokens[fit.start : fit.stop] if token.text is text]
    return text.cut(own[0].start, own[-1].end)


def _in_table(entry: TableEntry, attached: Attached) -> Iterator[tuple[NumberClaim, Declaration]]:
    places = attached.places
    if not (grids := _chosen(places.grids_at(entry.at), entry)):
        captions = (grid.caption[: len(entry.at) + 20] for grid in places.inventory.grids)
        raise _LooseError("at", f'no table has "{entry.at}" in its caption{nearest(entry.at, captions)}')
    if len(grids) > 1:
        raise _LooseError(
            "at", f'"{entry.at}" fits {len(grids)} tables; give more words, or nth = 1 for the first'
        )

    def by_line(keyed: Mapping[str, T], lines: Sequence[Line], kind: str) -> Iterator[tuple[Line, T]]:
        """A key that names a group of lines comes before one that names a single line."""
        named = {key: lines_named(key, lines) for key in keyed}
        for key in sorted(keyed, key=lambda key: -len(named[key])):
            if not named[key]:
                advice = nearest(key, (name_of(line, lines) for line in lines))
                message = f'{grids[0].table.name} has no {kind} "{key}"{advice}'
                attached.loose.append(Damage(attached.file.locate(entry, key), message))
            yield from ((line, keyed[key]) for line in named[key])

    def names_along(keyed: dict[str, Names] | None, lines: Sequence[Line], kind: str) -> dict[Line, Names]:
        merged: dict[Line, Names] = {line: {} for line in lines if keyed is None}
        for line, names in by_line(keyed or {}, lines, kind):
            merged[line] = merged.get(line, {}) | names
        return {line: {kind: line.labels[-1] if line.labels else ""} | own for line, own in merged.items()}

    rows, columns = places.axes(grids[0])
    of_rows, of_columns = names_along(entry.rows, rows, "row"), names_along(entry.columns, columns, "column")
    singled_out = {
        (row, column): source
        for row, own in by_line(entry.cells, rows, "row")
        for column, source in by_line(own, columns, "column")
    }
    has_a_formula = entry.source or entry.skip is not None or not entry.cells
    for cell in places.cells[grids[0]]:
        names = attached.file.names | of_columns.get(cell.column, {}) | of_rows.get(cell.row, {})
        if own := singled_out.get((cell.row, cell.column)):
            shared = {name: text for name, text in names.items() if name != "skip"}
            given: Names = {"skip": own["skip"]} if isinstance(own, dict) else {"source": own}
            yield from _in_cell(cell, entry, shared | given, attached, looseness=1)
        elif (
            cell.row in of_rows
            and cell.column in of_columns
            and (has_a_formula or {"source", "skip"} & names.keys())
        ):
            yield from _in_cell(cell, entry, names, attached, looseness=2)


def _in_cell(
    cell: ValueCell, entry: TableEntry, names: Names, attached: Attached, looseness: int
) -> Iterator[tuple[NumberClaim, Declaration]]:
    stated = names.get("skip", None if "source" in names else entry.skip)
    skip, given = None if stated is None else str(stated), names.get("source", entry.source)
    given = given if isinstance(given, tuple) else (str(given),)
    marks = [mark for mark in written_tokens(entry.cell) if mark in (SLOT, ANY)] * ("source" not in names)
    numbers = [claim for claim, mark in zip(cell.numbers, marks, strict=False) if mark == SLOT]
    count = marks.count(SLOT) or (len(given) if skip is None else len(cell.numbers))
    for claim, source in zip(
        numbers if marks else cell.numbers, _listed(given, skip, count, "`cell`"), strict=False
    ):
        if source or skip:  # A skip is only for the numbers to which no entry gives a source.
            yield claim, _declared(entry, source, skip, names, (3 if skip else looseness,), attached)


def _listed(given: str | tuple[str, ...], skip: str | None, count: int, form: str) -> Sequence[str]:
    sources = (given,) if isinstance(given, str) else given
    if skip is not None:
        if not skip.strip():
            raise _LooseError("skip", "a skip needs a reason")
        return [""] * count
    if not sources or (form == "`at`" and not all(sources)):
        raise _LooseError("source", 'this entry needs a source, or skip = "reason"')
    if len(sources) != count:
        advice = f"list one for each, and write {ANY} for a number that the entry is not about"
        raise _LooseError("source", f"{form} has {count} {SLOT}, and `source` has {len(sources)}; {advice}")
    return sources


def _chosen(fits: list[T], entry: Entry) -> list[T]:
    if fits and entry.nth is not None and not 0 < entry.nth <= len(fits):
        raise _LooseError("nth", f"nth is {entry.nth}, and the places that `at` fits are 1 to {len(fits)}")
    return fits if entry.nth is None else fits[entry.nth - 1 : entry.nth]


def _declared(
    entry: Entry, source: str, skip: str | None, names: Names, looseness: tuple[int, ...], attached: Attached
) -> Declaration:
    if skip:
        return Declaration(entry, skip=skip, looseness=looseness)
    try:
        source = expanded(source, names).strip()
        for limit in parse(source).thresholds:
            printed = (abs(claim.number.value) for claim in attached.places.inventory.numbers)
            if limit not in USUAL_THRESHOLDS and not any(_is_one(abs(limit), value) for value in printed):
                raise SourceError(f"the threshold {limit:g} is not printed in the paper")
    except SourceError as error:
        return Declaration(entry, refusal=str(error), looseness=looseness)
    return Declaration(entry, source, looseness=looseness)


def _is_one(limit: float, printed: float) -> bool:
    return f"{printed:.9g}" in (f"{limit:.9g}", f"{limit * 100:.9g}")

"""How a paper's citations, cross-references and bibliography read in print."""

import re
from collections.abc import Sequence

from holdsup.audit.paper.document import Paper, Pointer
from holdsup.audit.references.model import Entry

#: What LaTeX prints for a label that nothing defines.
UNDEFINED = "??"
_IN_THE_SENTENCE = frozenset({"citet", "textcite"})
_NAMING_THE_KIND = frozenset({"autoref", "cref", "Cref", "vref"})
_QUARTO = re.compile(r"@(?P<key>(?P<prefix>[a-z]+)-[\w-]+)|\\@ref\((?:\w+:)?(?P<name>[\w-]+)\)|`[^`\n]+`")
_QUARTO_KINDS = {"fig": "Figure", "tbl": "Table", "eq": "Equation", "lst": "Listing", "thm": "Theorem"}


class Pointers:
    """Works are named by author and year, whatever the style, since a number tells a reader nothing."""

    def __init__(self, paper: Paper, entries: Sequence[Entry]) -> None:
        self._paper = paper
        self._entries = {entry.key.casefold(): entry for entry in entries}
        self._targets = {label: (n.kind, n.number) for n in paper.numbered for label in n.labels}
        for table in (table for table in paper.tables if table.name[-1].isdigit()):
            self._targets |= dict.fromkeys(table.labels, ("Table", table.name.rpartition(" ")[2]))

    def citation(self, start: int, end: int) -> str:
        if pointer := self._paper.pointers.get(start):
            return self.reading(pointer)
        return self._paper.sources[0].text[start:end].replace("[^", "[")

    def with_works_named(self, text: str) -> str:
        """Pandoc's keys, such as @lee2020."""
        keys = re.compile(r"(?<!\w)-?@(\w+(?:[:.-]\w+)*)")
        return keys.sub(
            lambda key: self._work(key[1]) if key[1].casefold() in self._entries else key[0], text
        )

    def cross_reference(self, start: int) -> str:
        if pointer := self._paper.pointers.get(start):
            return self.reading(pointer)
        source = self._paper.sources[0].text
        if not (match := _QUARTO.match(source, start)):
            return UNDEFINED
        if kind := _QUARTO_KINDS.get(match["prefix"]):
            labels = re.findall(rf"(?:#|label: *|\{{\w+ +)({match['prefix']}-[\w-]+)", source)
            return f"{kind} {labels.index(match['key']) + 1 if match['key'] in labels else UNDEFINED}"
        label = match["key"] or match["name"]
        heading = label and re.search(rf"^#+ +(.+?) *\{{#{re.escape(label)}[ }}]", source, re.MULTILINE)
        return f"“{heading[1] if heading else label}”" if label else match[0]

    def reading(self, pointer: Pointer) -> str:
        if not pointer.is_citation:
            return ", ".join(self._target(label, pointer.command) for label in pointer.keys)
        works = "; ".join(self._work(key, pointer.command) for key in pointer.keys)
        is_bare = pointer.command in (*_IN_THE_SENTENCE, "citealp", "citealt", "citeauthor", "citeyear")
        return works if is_bare else f"({works})"

    def _target(self, label: str, command: str) -> str:
        if label not in self._targets or command in ("pageref", "nameref"):
            is_defined = self._paper.labels is None or label in self._paper.labels
            return f"“{label.rpartition(':')[2]}”" if is_defined else UNDEFINED
        kind, number = self._targets[label]
        return (
            f"{kind} {number}"
            if command in _NAMING_THE_KIND
            else f"({number})"
            if command == "eqref"
            else number
        )

    def _work(self, key: str, command: str = "") -> str:
        entry = self._entries.get(key.casefold())
        if not entry or not entry.work.authors:
            return key
        names = families(entry)
        is_many = len(names) > 2 or entry.work.has_more_authors
        who, year = f"{names[0]} et al." if is_many else " and ".join(names), entry.work.year or "n.d."
        if command.startswith("citeyear"):
            return str(year)
        return (
            who
            if command == "citeauthor"
            else f"{who} ({year})"
            if command in _IN_THE_SENTENCE
            else f"{who}, {year}"
        )


def families(entry: Entry) -> list[str]:
    return [author.rpartition(" ")[2] for author in entry.work.authors]


def listed(entry: Entry) -> tuple[str, str]:
    """An entry as a list of references gives it: its authors and year, and then the rest."""
    work = entry.work
    authors = ", ".join(work.authors[:6]) + " et al." * (work.has_more_authors or len(work.authors) > 6)
    unsaid = (name for name in work.identifiers if name.partition(":")[2] not in work.venue)
    parts = filter(None, (work.title, work.venue, *unsaid))
    rest = "".join(f" {part}" + "." * (part[-1] not in ".?!") for part in parts)
    return (authors or entry.key) + f" ({work.year})" * bool(work.year), rest

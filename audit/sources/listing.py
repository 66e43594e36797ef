"""What there is to cite: the files, fields and filters of a package's results, folded to be brief."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from holdsup.audit.results.tables import Result
from holdsup.audit.sources.addressing import Addresses
from holdsup.audit.sources.alignment import is_a_label
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.selection import Selector
from holdsup.audit.sources.values import as_level

MOST_LEVELS, MOST_FIELDS, MOST_FILTERS = 12, 10, 8
#: In characters: about what a model reads in 3,000 tokens.
LONGEST_LISTING = 9000


@dataclass(frozen=True, slots=True)
class Citable:
    """Files of one shape. In `files` and `fields`, "(a|b)" stands for a or b."""

    files: str
    file_count: int
    fields: tuple[str, ...]
    #: The names that a filter can use, each with its levels.
    filters: dict[str, str]
    example: str
    example_value: float

    def __str__(self) -> str:
        lines = [*self.fields, *(f"filter {name} = {levels}" for name, levels in self.filters.items())]
        lines += [f"such as {self.example} = {self.example_value:.6g}"] * bool(self.example)
        return "\n  ".join([self.files + f"  ({self.file_count} files)" * (self.file_count > 1), *lines])


@dataclass(frozen=True, slots=True)
class Listing:
    tables: tuple[Citable, ...]
    #: The files for which there was no room.
    unlisted: tuple[str, ...]
    #: Why other files cannot be cited, each reason with one of them.
    unread: tuple[str, ...]

    def __str__(self) -> str:
        more = "\n  ".join(["Also these; give words to see inside them:", *self.unlisted])
        return (
            "\n".join([*map(str, self.tables), *[more] * bool(self.unlisted), *self.unread]) or "No results."
        )


def list_citable(selector: Selector, words: Sequence[str] = ()) -> Listing:
    """Those that have all the words in their file, field or levels. Summaries, being small, come first."""
    by_file: dict[str, list[Result]] = defaultdict(list)
    for result in selector.results.values:
        place = result.place
        names = f"{place.file} {place.field} {place.filters} {place.hints}".casefold() if words else ""
        if all(word.casefold() in names for word in words):
            by_file[result.file].append(result)
    shapes: dict[object, list[str]] = defaultdict(list)
    for file, results in by_file.items():
        measures = frozenset(re.sub(r"\d+", "", r.place.field.rpartition("/")[2]) for r in results)
        shapes[file.count("/"), file.rpartition(".")[2], measures].append(file)
    store, addresses = selector.results.store, Addresses(Evaluator(selector))

    def rank(files: list[str]) -> tuple[bool, int, int]:
        is_a_log = files[0].endswith((".log", ".txt", ".out"))
        return is_a_log, files[0].count("/"), store.size(files[0])

    tables, unlisted, room = [], [], LONGEST_LISTING
    for files in sorted(shapes.values(), key=rank):
        if room > 0:
            tables.append(_citable(files, [r for file in files for r in by_file[file]], addresses))
            room -= len(str(tables[-1]))
        else:
            unlisted += files
    unread = {item.reason: item.subject for item in selector.results.not_checked}
    if worded := selector.results.not_evidence:
        unread["it is mostly words; line() reads what programs printed in it"] = min(worded)
    reasons = (f"Not listed, such as {file}: {reason}" for reason, file in unread.items())
    others = _folded([file.split("/") for file in unlisted])
    return Listing(tuple(tables), _few(others, 2 * MOST_FIELDS), _few(reasons, MOST_FILTERS))


def _citable(files: list[str], results: list[Result], addresses: Addresses) -> Citable:
    levels: dict[str, dict[str, None]] = defaultdict(dict)
    store = addresses.evaluator.selector.results.store
    runs = (run for file in files[:200] if store.size(file) < 2**16 for run in store.document(file).runs)
    tops = (pair for run in runs if type(run.data) is dict for pair in run.data.items())
    for name, level in (pair for result in results for pair in result.place.filters):
        levels[name][as_level(level)] = None
    for name, level in tops if files[1:] else ():
        if is_a_label(str(name), level):
            levels[str(name)][as_level(level)] = None
    telling = [name for name, own in levels.items() if len(own) > 1][:MOST_FILTERS]
    fields = dict.fromkeys(result.place.field for result in results)
    example = next((r for r in results if not r.is_setting and not r.value.is_integer()), results[0])
    source = addresses.of(example)
    return Citable(
        "/".join(map(_either, zip(*(file.split("/") for file in files), strict=True))),
        len(files),
        _few(_folded([field.split("/") for field in fields]), MOST_FIELDS),
        {name: _either(levels[name]) for name in telling},
        source if len(source) < 300 else "",
        example.value,
    )


def _folded(paths: list[list[str]]) -> Iterator[str]:
    """Keys are folded into one if most of what lies under them is named alike."""
    tails: dict[str, list[list[str]]] = defaultdict(list)
    for head, *tail in paths:
        tails[head].append(tail)
    if leaves := [head for head, own in tails.items() if [] in own]:
        yield _either(leaves, 2 * MOST_LEVELS)
    groups: list[tuple[set[str], list[str]]] = []
    for head, own in tails.items():
        if keys := {tail[0] for tail in own if tail}:
            alike = (heads for known, heads in groups[:50] if 2 * len(known & keys) > len(known | keys))
            if (heads := next(alike, None)) is None:
                groups.append((keys, heads := []))
            heads.append(head)
    for _, heads in groups:
        under = [tail for head in heads for tail in tails[head] if tail]
        yield from (f"{_either(heads)}/{rest}" for rest in _folded(under))


def _either(names: Iterable[str], most: int = MOST_LEVELS) -> str:
    distinct = [name[:80] for name in dict.fromkeys(names)]
    most = min(most, sum(length < 20 * most for length in accumulate(map(len, distinct))))
    return f"({'|'.join(_few(distinct, most))})" if distinct[1:] else distinct[0]


def _few(items: Iterable[str], most: int) -> tuple[str, ...]:
    listed = list(items)
    return (*listed[:most], *[f"... {len(listed) - most} more"] * (len(listed) > most))

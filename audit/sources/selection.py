"""How a source reaches the package: `read`, `rows`, `line`, `setting`, `calls` and `scored`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import islice
from pathlib import PurePosixPath

from holdsup.audit.results.collection import Results
from holdsup.audit.results.documents import Rows, Run, as_number, as_score, escape, with_spread
from holdsup.audit.results.logs import is_transcript
from holdsup.audit.sources.code import PROGRAMS, is_called, no_such_setting, settings_in
from holdsup.audit.sources.language import Literal, Range, SourceError
from holdsup.audit.sources.outputs import printed_in
from holdsup.audit.sources.predictions import scores_in
from holdsup.audit.sources.values import Value, as_level
from holdsup.core.errors import DamagedFileError, UnreadFileError

MOST_VALUES = 1_000_000
#: The functions that select values from files.
SELECTORS = ("read", "rows", "line", "setting", "scored")
_READS_CODE = ("setting", "calls")
_WILDCARD = re.compile(r"(\*\*/|\*\*|\*|\{[^\W\d]\w*\})")
_NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d+)?"
_LOGS = ("", ".log", ".out", ".txt", ".err", ".stdout", ".stderr", ".ipynb", ".csv", ".tsv")
_OWN_WORDS = re.compile(r"note|readme|review|prompt|idea|plan|paper|report|abstract|draft", re.IGNORECASE)

Scopes = tuple[Mapping[str, object], ...]
Reader = Callable[[object], float | None]
Filters = tuple[tuple[str, Literal], ...]


@dataclass(frozen=True, slots=True)
class Selection:
    """What one `read` or `line` took, and the values of the same files and field that its filters did not."""

    function: str
    files: Literal
    field: Literal
    filters: Filters
    taken: list[Value]
    unfiltered: list[Value]

    @property
    def left_out(self) -> list[Value]:
        taken = set(self.taken)
        return [value for value in self.unfiltered if value not in taken]


@dataclass(eq=False)
class Selector:
    results: Results
    #: The files of the papers, which no source may read.
    papers: frozenset[str] = frozenset()
    _found: dict[tuple[object, ...], list[Value]] = field(default_factory=dict)
    _by_level: dict[tuple[object, ...], dict[str, list[Value]]] = field(default_factory=dict)

    def select(self, function: str, files: Literal, wanted: Literal, filters: Filters) -> Selection:
        key = function, files, wanted
        if key not in self._found:
            if sum(map(len, self._found.values())) > MOST_VALUES // 4:
                self._found.clear()
                self._by_level.clear()
            self._found[key] = self._gather(function, _texts(files), _texts(wanted))
        taken = unfiltered = self._found[key]
        for position, (name, level) in enumerate(filters):
            levels = dict.fromkeys(map(as_level, level if isinstance(level, tuple) else (level,)))
            if position or (*key, name) not in self._by_level:
                groups: dict[str, list[Value]] = defaultdict(list)
                for value in taken:
                    groups[as_level(value.level(name))].append(value)
                self._by_level.setdefault((*key, name) if not position else (), groups)
            else:
                groups = self._by_level[(*key, name)]
            if isinstance(level, Range):
                levels = {each: None for each in levels if each in groups} or levels
            fitting = (value for level in levels for value in groups.get(level, taken[:1]))
            if function in ("read", "scored") and all(
                v.pointer.endswith(f"/{escape(name)}") for v in fitting
            ):
                advice = "to count the rows that have a level, use count(rows(...))"
                raise SourceError(f'a filter on the measured field "{name}" would pick the answer; {advice}')
            if absent := [level for level in levels if level not in groups]:
                raise SourceError(_no_such_level(name, absent[0], groups, taken))
            taken = [value for level in levels for value in groups[level]]
        return Selection(function, files, wanted, filters, taken, unfiltered)

    def _gather(self, function: str, globs: tuple[str, ...], patterns: tuple[str, ...]) -> list[Value]:
        files = [file for glob in globs for file in self._files(glob, function)]
        finders: dict[str, Callable[[str, str, dict[str, object]], Iterator[Value]]] = {
            "read": self._fields,
            "rows": partial(self._fields, number_of=_one),
            "line": self._lines,
            "setting": partial(settings_in, self.results.store.folder),
            "scored": partial(scores_in, self.results.store.folder),
        }
        find = finders[function]
        values = list(
            islice((v for f, names in files for p in patterns for v in find(f, p, names)), MOST_VALUES + 1)
        )
        if len(values) > MOST_VALUES:
            raise SourceError(f"it reads more than {MOST_VALUES:,} values")
        if not values:
            raise SourceError(self._nothing_in(function, files[0][0], patterns[0]))
        return values

    def _files(self, glob: str, function: str) -> list[tuple[str, dict[str, object]]]:
        store, glob = self.results.store, glob.removeprefix("./")
        pattern = _pattern(glob, "file")
        names = (
            [glob] if glob in store.paths else sorted(filter(pattern.fullmatch, store.paths), key=_natural)
        )
        if not names:
            raise SourceError(f'no file matches "{glob}"{_nearest(glob, store.readers)}')
        readable = [name for name in names if self._is_evidence(name, function)]
        if not readable and function in _READS_CODE:
            raise SourceError(f"{names[0]} is no program; read() takes a configuration file")
        if not readable:
            unread = (item.reason for item in self.results.not_checked if item.subject == names[0])
            why = next(unread, "papers, notes, plans and code are no evidence")
            advice = "; line() reads what programs printed in it" * names[0].endswith(".json")
            raise SourceError(f"{names[0]} is not a result file: {why}{advice}")
        return [(name, {} if name == glob else _captures(pattern, name)) for name in readable]

    def _is_evidence(self, name: str, function: str) -> bool:
        if function in _READS_CODE:
            return name.endswith(PROGRAMS)
        if function == "line" and name.endswith(".json") and name in self.results.store.readers:
            return True  # Only what programs printed is searched.
        if name in self.papers or name in self.results.not_evidence:
            return False
        if function != "line":
            return function == "scored" or name in self.results.store.readers
        path = PurePosixPath(name)
        is_own_words = (
            path.suffix in ("", ".txt") and _OWN_WORDS.search(path.stem) and name not in self.results.files
        )
        return path.suffix.lower() in _LOGS and not is_own_words

    def _fields(
        self, file: str, wanted: str, names: dict[str, object], number_of: Reader = as_score
    ) -> Iterator[Value]:
        for run in self.results.store.document(file).runs:
            data, pointer, segments = _start(run, wanted)
            if (
                run.key
                and not pointer
                and segments[:1] != [run.key]
                and not _WILDCARD.search("".join(segments[:1]))
            ):
                continue
            for value in _walk(data, segments, pointer, names, (run.settings,), number_of):
                value.file = file
                yield value

    def _lines(self, file: str, wanted: str, names: dict[str, object]) -> Iterator[Value]:
        if wanted.count("{}") != 1:
            raise SourceError('the text given to line() needs one {} for the number, as in "loss: {}"')
        before, after = (
            _pattern(" ".join(part.split(" ")), side, in_text=True).pattern
            for side, part in zip("ab", wanted.split("{}"), strict=True)
        )
        try:
            text, pattern = (
                self.results.store.text(file),
                re.compile(rf"{before}(?<![\d.])(?P<_value>{_NUMBER}){after}"),
            )
        except (DamagedFileError, UnreadFileError, re.error) as error:
            raise SourceError(f"{file} cannot be searched: {error}") from error
        outputs = [("", text)]
        if file.endswith(".json"):
            outputs = [
                pair for run in self.results.store.document(file).runs for pair in printed_in(run.data)
            ]
        elif is_transcript(text):
            raise SourceError(f"{file} is an agent's transcript, which is not evidence")
        lines = ((at, *each) for at, output in outputs for each in enumerate(output.split("\n"), 1))
        for pointer, number, line in lines:
            if (match := pattern.search(line[:2000])) and (value := as_number(match["_value"])) is not None:
                own = {name: level for name, level in match.groupdict().items() if name != "_value"}
                yield Value(value, names | own | {"line": number}, (), file, f"{pointer}/{number}")

    def calls(self, files: Literal, name: Literal) -> Value:
        matched = [file for glob in _texts(files) for file, _ in self._files(glob, "calls")]
        return is_called(self.results.store.folder, matched, str(name))

    def _nothing_in(self, function: str, file: str, wanted: str) -> str:
        if function == "scored":
            return f"{file} has no predictions and labels that give {wanted}"
        if function == "setting":
            return no_such_setting(self.results.store.folder, file, wanted)
        if function == "line":
            return f'no line of {file} reads "{wanted}"'
        if problem := self.results.store.problems.get(file):
            return f"{file} could not be read: {problem}"
        fields = {r.place.field.removeprefix("/*/") for r in self.results.values if r.file == file}
        return f'{file} has no number at "{wanted}"{_nearest(wanted, fields)}'


def _one(field: object) -> float | None:
    """`rows` counts whatever is there, words too."""
    return None if field in (None, "") else 1.0


def _texts(given: Literal) -> tuple[str, ...]:
    items = given if isinstance(given, tuple) else (given,)
    if not items or not all(isinstance(item, str) for item in items):
        raise SourceError("files and fields are given as text in quotes, or as a list of such")
    return tuple(map(str, items))


def _start(run: Run, wanted: str) -> tuple[object, str, list[str]]:
    """A column is looked for in the rows of every sheet. A pointer names the sheet, if there is one."""
    if wanted and not wanted.startswith("/"):
        has_rows = isinstance(run.data, Rows | list)
        return run.data, f"/{escape(run.key)}" * bool(run.key), ["*", wanted] if has_rows else [wanted]
    segments = [part.replace("~1", "/").replace("~0", "~") for part in wanted.split("/")[1:]]
    return ({run.key: run.data} if run.key else run.data), "", segments


def _walk(
    data: object,
    segments: list[str],
    pointer: str,
    names: dict[str, object],
    scopes: Scopes,
    number_of: Reader,
) -> Iterator[Value]:
    if not segments:
        if isinstance(data, list):  # An array of numbers stands for its items.
            items = (
                (n, item) for n, item in enumerate(data) if number_of is _one or not isinstance(item, dict)
            )
            yield from (
                v
                for n, item in items
                for v in _walk(item, [], f"{pointer}/{n}", names | {"position": n}, scopes, number_of)
            )
        elif (number := number_of(data)) is not None:
            yield Value(number, names, scopes, "", pointer)
        return
    segment, *rest = segments
    if pair := with_spread(data):
        yield from _walk(pair.get(segment), rest, pointer, names, scopes, number_of)
        return
    if isinstance(data, Mapping):
        scopes = scopes if isinstance(data, Rows) else (data, *scopes)
        if segment in data and segment != "*":
            yield from _walk(data[segment], rest, f"{pointer}/{escape(segment)}", names, scopes, number_of)
            return
        children: Iterable[tuple[object, object]] = data.items()
    elif isinstance(data, list | tuple):
        is_position = re.fullmatch(r"-?\d{1,9}", segment) and -len(data) <= int(segment) < len(data)
        children = [(int(segment) % len(data), data[int(segment)])] if is_position else enumerate(data)
        segment = "*" if is_position else segment
    else:
        return
    pattern = _pattern(segment, f"key{len(rest)}", in_segment=True)
    is_a_row = (segment == "*" and not isinstance(data, dict)) or isinstance(data, Rows)
    for key, child in children:
        if is_a_row and segment == "*":
            yield from _walk(child, rest, f"{pointer}/{key}", names, scopes, number_of)
        elif pattern.fullmatch(spelt := str(key)):
            yield from _walk(
                child,
                rest,
                f"{pointer}/{escape(spelt)}",
                names | _captures(pattern, spelt),
                scopes,
                number_of,
            )


@lru_cache(maxsize=1024)
def _pattern(text: str, label: str, *, in_segment: bool = False, in_text: bool = False) -> re.Pattern[str]:
    """Each `*` is named by its position, so that two reads with wildcards in the same places line up."""
    parts, seen = _WILDCARD.split(text), set()
    if len(parts) > 13:
        raise SourceError(f'"{text[:60]}" has too many wildcards')
    anything = "." if in_segment or in_text else "[^/]"
    for n, part in enumerate(parts):
        name = part[1:-1] if part.startswith("{") else f"_{label}_{n}"
        if n % 2 == 0:
            parts[n] = re.sub(r"(?:\\ )+", r"\\s*", re.escape(part)) if in_text else re.escape(part)
        elif part.startswith("**"):
            parts[n] = "(?:.*/)?" if part.endswith("/") else ".*"
        elif name in seen:
            parts[n] = f"(?P={name})"
        else:
            seen.add(name)
            is_a_word = in_text and part != "*"
            parts[n] = rf"(?P<{name}>[^\s,;|]+)" if is_a_word else f"(?P<{name}>{anything}{{0,200}}?)"
    return re.compile("".join(parts), re.DOTALL)


def _captures(pattern: re.Pattern[str], text: str) -> dict[str, object]:
    return dict(match.groupdict()) if (match := pattern.fullmatch(text)) else {}


def _natural(name: str) -> list[str]:
    """So that `last` takes step_10 after step_9."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _nearest(wanted: str, known: Iterable[str]) -> str:
    close = get_close_matches(wanted[:200], list(islice(known, 3000)), 3, 0.3)
    return f"; the nearest: {', '.join(close)}" if close else ""


def _no_such_level(name: str, level: str, groups: Mapping[str, list[Value]], values: list[Value]) -> str:
    if levels := [known for known in groups if known]:
        advice = _nearest(level, levels) or f"; there are: {', '.join(levels[:8])}"
        return f'no row has {name} = "{level}"{advice}'
    fields = {str(key) for scope in (values[0].names, *values[0].scopes) for key in scope}
    return f'no row has a field "{name}"{_nearest(name, (key for key in fields if not key.startswith("_")))}'

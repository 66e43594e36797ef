"""`name: value` and `name=value` lines in the output of a run."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.results.facts import Fact, Failure
from holdsup.audit.results.flattening import LONGEST_LIST, Flattener, as_number, escape, summarise
from holdsup.audit.results.naming import Naming
from holdsup.audit.vocabulary import GRAMMAR, REPLICATES, STEPS
from holdsup.audit.words import meaning_of

LONGEST_LINE = 2000
_NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?"
_PREFIX = re.compile(
    r"^(?:\W{0,2}\d{4}-\d\d-\d\d[ T][\d:.,]+Z?\]?|\W?\d\d:\d\d:\d\d[\d.,]*\]?)?[\s|:-]*"
    r"(?:(?:[\w.]+ - )?\[?(?:INFO|DEBUG|WARNING)\]?(?::[\w.]+:)?[\s|:-]*)?"
)
_ESCAPE_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PAIR = re.compile(
    rf"(?P<name>[^\W\d][\w@/.()%+ -]{{0,60}}?)[\"']?\s*[:=]\s*(?P<value>{_NUMBER})(?![\d.:/]\d|-\d)%?"
    rf"(?:\s*(?:±|\+/-)\s*(?P<spread>{_NUMBER})%?)?(?P<unit> ?(?:ms|s|sec|seconds|min|minutes|[KMG]B)\b)?(?!\w)"
    rf"|(?P<spaced>(?:(?:train|val|test)\w*[ _])?(?:loss|acc|accuracy)) (?P<bare>\d+\.\d+)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(\w+)\s*=\s*([A-Za-z][\w.+-]*)(?=[\s,;|]|$)")
_COUNTER = re.compile(
    rf"\b({'|'.join(sorted(STEPS | REPLICATES | {'iter'}))})\s*[:=#\[]?\s*(\d+)(?:\s*/\s*\d+)?\]?",
    re.IGNORECASE,
)
_ANNOUNCEMENT = re.compile(
    r"[=*#-]{2,}\s*([^=*#]+?)\s*[=*#-]{2,}"
    r"|(?:running|training|evaluating|testing|starting|results for|(?:method|model|dataset|experiment|variant):)"
    r":? (.+)|([^:]+):",
    re.IGNORECASE,
)
#: An agent's transcript repeats the paper's own words, so it proves nothing about them.
_TRANSCRIPT = re.compile(
    r"\\(?:section|begin|cite[pt]?)\{|^\W*<{7} SEARCH|^\W*#+ Abstract|This is \w*TeX|^\W*```|\*\*\* Begin Patch",
    re.MULTILINE,
)
_TRACEBACK = "Traceback (most recent call last)"


def is_transcript(text: str) -> bool:
    return bool(_TRANSCRIPT.search(text))


def read_log(text: str, naming: Naming, into: Flattener) -> None:
    series: dict[Naming, list[tuple[str, float, str]]] = defaultdict(list)
    section, last_result = naming, 0
    lines = text.split("\n")
    for number, raw in enumerate(lines, 1):
        line = _PREFIX.sub("", _ESCAPE_CODE.sub("", raw[:LONGEST_LINE]), 1).strip()
        label, brace, rest = line.partition("{")
        if brace and (data := _literal(brace + rest)) is not None:
            into.walk(data, f"/{number}", _within(section, label))
            last_result = number
        elif pairs := list(_pairs(line, section)):
            for inner, value, step, name in pairs:
                series[inner].append((f"/{number}/{escape(name)}", value, step))
            last_result = number
        elif (heading := _ANNOUNCEMENT.fullmatch(line)) and line.count(" ") < 10:
            section = _within(naming, next(filter(None, heading.groups())))
    for inner, points in series.items():
        into.facts += _facts(into.file, inner, points)
    if any(_TRACEBACK in line for line in lines[last_result:]):
        cause = next(line for line in reversed(lines) if line.strip())
        into.failures.append(
            Failure(section.names, into.file, f'it ends in a traceback, "{cause.strip()[:80]}"')
        )


def _literal(text: str) -> dict[object, object] | None:
    try:
        data = ast.literal_eval(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _within(naming: Naming, label: str) -> Naming:
    return naming.inside(label.strip(" :|,-[].")) if label.strip() else naming


def _pairs(line: str, naming: Naming) -> Iterator[tuple[Naming, float, str, str]]:
    if not any(map(str.isdigit, line)) or sum(word in GRAMMAR for word in line.lower().split()) > 3:
        return
    step = ""
    for counter in _COUNTER.finditer(line):
        if counter[1].lower() in REPLICATES:
            naming = naming.repeat(f"seed {counter[2]}")
        else:
            step = f"{counter[1].lower()} {counter[2]}"
    line = _COUNTER.sub("|", line)
    for label in _LABEL.finditer(line):
        naming = naming.inside(label[2])
    line = _LABEL.sub("|", line)
    for position, pair in enumerate(_PAIR.finditer(line)):
        *outer, name = (pair["name"] or pair["spaced"]).strip().split(" - ")
        if not position:
            naming = _within(naming, " ".join([line[: pair.start()], *outer]))
        inner = naming.inside(f"{name} {pair['unit'] or ''}".strip())
        for spread, text in (("", pair["value"] or pair["bare"]), ("sd", pair["spread"])):
            if meaning_of(name) and (value := as_number(text)) is not None:
                yield Naming(inner.names, inner.replicate, spread or inner.spread), value, step, name


def _facts(file: str, naming: Naming, points: list[tuple[str, float, str]]) -> Iterator[Fact]:
    def fact(pointer: str, value: float, *more: str) -> Fact:
        return Fact(value, file, pointer, (*naming.names, *more), (), naming.replicate, naming.spread)

    if len(points) == 1:
        yield fact(*points[0][:2])
        return
    kept = points if len(points) <= LONGEST_LIST else []
    parts = tuple(fact(pointer, value, step or f"#{n}") for n, (pointer, value, step) in enumerate(kept))
    yield from parts
    yield from summarise(fact(*points[-1][:2]), [value for _, value, _ in points], parts, is_series=True)

"""`name: value` and `name=value` lines in the output of a run."""

import ast
import re
from collections.abc import Iterable

from holdsup.audit.results.documents import Document, Label, Row, Rows, Run, Step, as_number
from holdsup.audit.results.log_sections import TRACEBACK, Sections
from holdsup.audit.results.log_tables import table_at
from holdsup.audit.results.naming import names_a_setting
from holdsup.audit.vocabulary import GRAMMAR, REPLICATES, STEPS
from holdsup.audit.words import meaning_of

LONGEST_LINE = 2000
TRANSCRIPT = "it is an agent's transcript, which is not evidence"
_NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?"
_PREFIX = re.compile(
    r"^(?:(?:\W{0,2}\d{4}-\d\d-\d\d[ T][\d:.,]+Z?|\W?\d\d:\d\d:\d\d[\d.,]*)\]?(?:\s*[|:-](?!-))?)?\s*"
    r"(?:(?:[\w.]+ - )?\[?(?:INFO|DEBUG|WARNING)\]?(?::[\w.]+:)?(?:\s*[|:-](?!-))?)?"
)
_ESCAPE_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PAIR = re.compile(
    rf"(?P<name>[^\W\d][\w@/.()%+ -]{{0,60}}?)[\"']?\s*[:=]\s*(?P<value>{_NUMBER})(?![\d.:/]\d|-\d)%?"
    rf"(?:\s*(?:±|\+/-)\s*(?P<spread>{_NUMBER})%?)?"
    r"(?P<unit> ?(?:[a-z]+/s(?:ec)?|ms|s|sec|seconds|min|minutes|[KMG]B)\b)?(?!\w|\.\d)"
    rf"|(?P<spaced>(?:(?:train|val|test)\w*[ _])?(?:loss|acc|accuracy)) (?P<bare>\d+\.\d+)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(\w+)\s*=\s*([A-Za-z][\w.+-]*)(?=[\s,;|]|$)")
_COUNTER = re.compile(
    rf"\b({'|'.join(sorted(STEPS | REPLICATES | {'iter'}))})\s*[:=#\[]?\s*(\d+)(?:\s*/\s*\d+)?\]?",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_RUN = re.compile(r"\brun=(\d+)\b")
_PROGRESS_BAR = re.compile(r"\d+%\|[^|]*\||\S+ \[[\d:]+(?:<[\d:?]+)?, +[\d.?]+ ?\w*/\w+")
#: An agent's transcript repeats the paper's own words, so it proves nothing about them.
_TRANSCRIPT = re.compile(
    r"\\(?:section|begin|cite[pt]?)\{|^\W{0,9}(?:<{7} SEARCH|#+ Abstract|```)|\*\*\* Begin Patch",
    re.MULTILINE,
)
_SESSION_EVENT = re.compile(r'^\{"type": ?"(?:assistant|tool_use|item\.completed)"', re.MULTILINE)


def is_transcript(text: str) -> bool:
    return bool(_TRANSCRIPT.search(text))


def is_conversation(text: str) -> bool:
    """A coding agent's session, as JSON Lines of its events."""
    return len(_SESSION_EVENT.findall(text, 0, 200_000)) > 2


def is_typesetting_log(text: str) -> bool:
    return bool(re.search(r"This is [\w-]*TeX", text[:2000]))


def read_log(text: str, into: Document) -> None:
    """A row for each line with values. The announcements above it are its `section`, `section2` and so on."""
    rows, sections, last_result = Rows(is_log=True), Sections(), 0
    lines = [_message(line) for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if number <= last_result or not line:
            continue
        label, brace, rest = line.partition("{")
        if table := table_at(lines, number - 1):
            rows.update((str(n), _named(sections.outside_run) | row) for n, row in table.items())
            last_result = max(table)
        elif brace and (data := _literal(brace + rest)) is not None:
            rows[str(number)] = _named(sections.around(label), label) | data
            last_result = number
        else:
            row = _pairs(line, sections)
            measures = [name for name, value in row.items() if not isinstance(value, Label)]
            if all(map(names_a_setting, measures)):
                sections.read(line)
            if measures:
                rows[str(number)], last_result = row, number
    into.add(rows)
    if any(TRACEBACK in line for line in lines[last_result:]):
        cause = next(filter(None, reversed(lines)))[:80]
        into.runs.append(Run(None, names=sections.current, failure=f'it ends in a traceback, "{cause}"'))


def _message(line: str) -> str:
    """The line without its colours, time stamp, logging level and progress bar."""
    plain = _ESCAPE_CODE.sub("", line[:LONGEST_LINE]).replace("\u00a0", " ")
    bars = list(_PROGRESS_BAR.finditer(plain)) if "/s" in plain or "%|" in plain else []
    if bars:  # Each redrawing overwrites the last, so only what follows the final bar was left on screen.
        return plain[bars[-1].end() :].strip(" ,]")
    return _PREFIX.sub("", plain, 1).strip()


def _literal(text: str) -> Row | None:
    try:
        data = ast.literal_eval(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    if not isinstance(data, dict):
        return None
    return {str(key): _field(str(key), value) for key, value in data.items()}


def _field(key: str, value: object) -> object:
    if key.lower() in STEPS | REPLICATES and isinstance(value, int | float):
        return (Step if key.lower() in STEPS else Label)(value)
    return Label(value) if isinstance(value, str) and len(value) < 40 and as_number(value) is None else value


def _named(headings: Iterable[str], label: str = "") -> Row:
    row: Row = {f"section{n if n > 1 else ''}": Label(title) for n, title in enumerate(headings, 1)}
    name = label.strip(" :|,-[].")
    return row | {"label": Label(name)} if name and name not in row.values() else row


def _pairs(line: str, sections: Sections) -> Row:
    if not _DIGIT.search(line) or sum(word in GRAMMAR for word in line.lower().split()) > 3:
        return {}
    labels: Row = {}
    for counter in _COUNTER.finditer(line):
        name = counter[1].lower()
        labels["seed" if name in REPLICATES else name] = (Label if name in REPLICATES else Step)(counter[2])
    labels.update(("seed", Label(number)) for number in _RUN.findall(line))
    line = _RUN.sub("|", _COUNTER.sub("|", line))
    labels.update((label[1], Label(label[2])) for label in _LABEL.finditer(line))
    line = _LABEL.sub("|", line)
    row: Row = {}
    is_leading = not any(isinstance(label, Step) for label in labels.values())
    pairs = list(_PAIR.finditer(line))
    for pair in pairs:
        *outer, name = (pair["name"] or pair["spaced"]).strip().split(" - ")
        if pair is pairs[0]:
            lead = " ".join([line[: pair.start()], *outer])
            row = _named(sections.around(lead), lead) | labels
        # In "threads=4 latency=2.1", the setting says which latency it is.
        is_leading &= "=" in pair[0] and names_a_setting(name) and (pair["value"] or "").isdecimal()
        value, name = pair["value"] or pair["bare"], f"{name} {pair['unit'] or ''}".strip()
        if is_leading and not names_a_setting(pairs[-1]["name"] or "loss"):
            row[name] = Label(value)
        elif meaning_of(name) and name not in row:
            row[name] = f"{value} ± {pair['spread']}" if pair["spread"] else as_number(value)
    return row

"""Follow the lines of a log that announce which run the next values belong to."""

import re

from holdsup.audit.vocabulary import REPLICATES
from holdsup.audit.words import meaning_of

MOST_WORDS = 10
MOST_REMEMBERED = 200
TRACEBACK = "Traceback (most recent call last)"

_BANNER = re.compile(r"(?P<rule>[=*#-])(?P=rule)+\s*(?P<title>[^=*#\s-](?:[^=*#]|=(?!=))*?)\s*[=*#-]{2,}")
_ACTIVITY = re.compile(
    r"(?:(?:running|training|evaluating|testing|starting|results for):? )+(?P<title>.+)", re.IGNORECASE
)
_FIELD = re.compile(r"(?P<key>method|model|dataset|experiment|variant): (?P<title>.+)", re.IGNORECASE)
_REPEAT = re.compile(rf"(?:{'|'.join(sorted(REPLICATES))})[\s:=#]*(\d+)(?:\s*/\s*\d+)?\W*", re.IGNORECASE)
_TIME_OR_LENGTH = re.compile(r"\bat \d{4}-.*|\bfor \d+ (?:epoch|step|iteration)s?\b", re.IGNORECASE)
#: An announcement made of these alone marks a stage of the current run, not a new run.
_STAGES = meaning_of(
    "train training test validation evaluation inference model set data loop start complete "
    "completed finished done"
)
_CLOSING = re.compile(r"\b(?:summary|final|overall|comparison|all)\b", re.IGNORECASE)

Headings = tuple[str, ...]


class Sections:
    """A heading replaces the last of its own kind, with all below it. A heading of a new kind nests."""

    def __init__(self) -> None:
        self.current: Headings = ()
        self._open: list[tuple[str, Headings]] = []
        self._runs: list[tuple[frozenset[str], Headings]] = []

    @property
    def outside_run(self) -> Headings:
        """For a table, whose rows name their own runs. Only headings that were set as such apply to it."""
        kinds = [kind for kind, _ in self._open]
        above = self._open[: kinds.index("run")] if "run" in kinds else self._open
        return above[-1][1] if above else ()

    def read(self, line: str) -> None:
        """Enter the section that the line announces, if it announces one."""
        if line.count(" ") >= MOST_WORDS or len(line) > 200 or not (heading := _heading(line)):
            return
        kind, title = heading
        title = _TIME_OR_LENGTH.sub("", title).strip(" :|,-[].")
        if repeat := _REPEAT.fullmatch(title):
            kind, title = "repeat", f"seed {repeat[1]}"
        elif meaning_of(title) <= _STAGES and not _CLOSING.search(title):
            if kind == "run" and not line.endswith(":"):
                return
            kind = "stage"
        kinds = [kind for kind, _ in self._open]
        if kind in kinds:
            del self._open[kinds.index(kind) :]
        if self._open and self._open[-1][0] == "stage":
            self._open.pop()
        self.current = (*(self._open[-1][1] if self._open else ()), title)
        self._open.append((kind, self.current))
        if kind == "run":
            self._runs = [(meaning_of(title), self.current), *self._runs[:MOST_REMEMBERED]]
        elif kind != "stage":
            self._runs = []

    def around(self, label: str) -> Headings:
        """The section of a line with this label. A closing summary names runs that were announced earlier."""
        meaning = meaning_of(label) - _STAGES
        named = (headings for title, headings in self._runs if meaning == title - _STAGES)
        is_current = not meaning or (self._runs and meaning <= self._runs[0][0])
        return self.current if is_current else next(named, self.current)


def _heading(line: str) -> tuple[str, str] | None:
    banner = _BANNER.fullmatch(line)
    text = banner["title"] if banner else line
    if activity := _ACTIVITY.fullmatch(text):
        field = _FIELD.fullmatch(activity["title"])
        return (field["key"].lower(), field["title"]) if field else ("run", activity["title"])
    if field := _FIELD.fullmatch(text):
        return field["key"].lower(), field["title"]
    if banner:
        return banner["rule"], text
    if _REPEAT.fullmatch(text) or (text.endswith(":") and text.count(":") == 1 and TRACEBACK not in text):
        return "run", text
    return None

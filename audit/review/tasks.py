"""The work list. It follows from the paper alone, and every passage, table and figure is in it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.paper.document import Paper, Passage
from holdsup.audit.paper.text import CITATION, Text
from holdsup.audit.report import Location

QUESTIONS = {
    "method": "Is each statement of method and set-up what the code of the reported runs does?",
    "conclusion": "Do the results, the code and the figures bear out each statement?",
    "citation": "Is each work cited for what it says, and is what is said of this paper's own work true?",
    "figure": "Does the image show what its caption, and the text that refers to it, say?",
    "table": "Does each row come from a run that does what its name says? Is each ablation a real "
    "change, and each baseline given the same data, budget and tuning?",
    "metric": "Follow each measure from the data to the reported number. Is it measured and not simulated, "
    "on data that training and selection never saw, and does it measure what the paper says?",
}
#: A shorter passage joins the one before it, so that a list is one task, up to a length.
_SHORT, _LONG = 350, 1500
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SIGNED = re.compile(rf"[-+−]?{_NUMBER.pattern}")
_METHOD = re.compile(
    r"method|approach|set-?up|setting|implement|architect|algorithm|train|protocol|data|design|parameter",
    re.IGNORECASE,
)
_NO_CONTENT = re.compile(r"\s*(?:$|#|%|\\(?:(?:sub)*section|label)\b)")
_RELATED = re.compile(r"related|prior work|literature", re.IGNORECASE)
_OUTCOME = re.compile(
    r"abstract|intro|result|discuss|conclu|analys|ablation|finding|limitation", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Task:
    kind: str
    location: Location
    texts: tuple[Text, ...]
    #: The paths of its images, as the paper spells them.
    images: tuple[str, ...] = ()
    #: How many earlier tasks differ from it in their numbers at most.
    repeat: int = 0
    #: Its lines as they are saved, equations included.
    markup: str = ""

    @cached_property
    def words(self) -> str:
        return " | ".join((*map(str, self.texts), *self.images))

    @cached_property
    def id(self) -> str:
        """It changes with the task's text, and not when lines move."""
        return f"{self.kind}-{_digest(f'{self.repeat} {self.words} {self.markup}')}"

    @cached_property
    def shape(self) -> str:
        """The same, but it also outlasts a change of numbers."""
        return _digest(f"{self.repeat} {self.kind} {_SIGNED.sub('#', self.words)}")

    @cached_property
    def numbers(self) -> list[Location]:
        found = ((text, number.span()) for text in self.texts for number in _NUMBER.finditer(text.string))
        return [text.cut(*span).location for text, span in found]


def work_list(paper: Paper, sentences: Sequence[Sentence]) -> list[Task]:
    unread = {sentence.passage for sentence in sentences if sentence.is_in_the_reference_list}
    passages = [passage for passage in paper.passages if passage.text and passage not in unread]
    order = {source.name: position for position, source in enumerate(paper.sources)}
    tasks = [*_with_figures(paper, list(_of_prose(paper, passages))), *_of_tables(paper)]
    if passages and not any(task.kind == "metric" for task in tasks):
        tasks.append(Task("metric", passages[0].text.location, (passages[0].text,)))
    seen: Counter[str] = Counter()
    numbered = []
    tasks.sort(key=lambda task: (order.get(task.location.file, 0), task.location))
    for task, following in zip_longest(tasks, tasks[1:]):
        numbered.append(replace(_as_saved(paper, task, following), repeat=seen[task.shape]))
        seen[task.shape] += 1
    return numbered


def _as_saved(paper: Paper, task: Task, following: Task | None) -> Task:
    """Displayed equations and listings are in no passage, so they go with the prose before them."""
    at, sources = task.location, {source.name: source for source in paper.sources}
    if not (source := sources.get(at.file)):
        return task
    is_prose = task.kind not in ("table", "metric", "figure")
    if is_prose and following and following.location.file == at.file:
        last = following.location.line - 1
        while last > at.end_line and _NO_CONTENT.match(source.line(last)):
            last -= 1
        if last > at.end_line:
            at = replace(at, end_line=last, end_column=len(source.line(last)) + 1)
    lines = map(source.line, range(at.line, at.end_line + 1))
    return replace(task, location=at, markup=" ".join(" ".join(lines).split()))


def _of_prose(paper: Paper, passages: Sequence[Passage]) -> Iterator[Task]:
    of_tables = {table.caption.location for table in paper.tables if table.caption}
    groups: list[list[Passage]] = []
    for passage in passages:
        has_room = groups and sum(len(each.text.string) for each in groups[-1]) < _LONG
        if has_room and _continues(groups[-1][-1], passage):
            groups[-1].append(passage)
        else:
            groups.append([passage])
    for group in groups:
        texts = tuple(passage.text for passage in group)
        is_figure = group[0].is_caption and texts[0].location not in of_tables
        yield Task("figure" if is_figure else _kind(group[0].headings, texts), _span(texts), texts)


def _continues(last: Passage, passage: Passage) -> bool:
    end, start = last.text.location, passage.text.location
    is_next = (last.headings, end.file) == (
        passage.headings,
        start.file,
    ) and 0 <= start.line - end.end_line < 12
    return is_next and len(passage.text.string) < _SHORT and not (passage.is_caption or last.is_caption)


def _kind(headings: Sequence[str], texts: Sequence[Text]) -> str:
    if any(map(_RELATED.search, headings)):
        return "citation"
    for heading in reversed(headings):
        if _OUTCOME.search(heading):
            return "conclusion"
        if "background" in heading.lower():
            return "citation"
        if _METHOD.search(heading):
            return "method"
    cites = sum(text.string.count(CITATION) for text in texts)
    return "citation" if cites > 1 else "method" if headings else "conclusion"


def _with_figures(paper: Paper, tasks: list[Task]) -> list[Task]:
    """An image goes with the next caption if that is near, and is otherwise a task of its own."""
    for figure in paper.figures:
        at = figure.location
        captions = (
            position
            for position, task in enumerate(tasks)
            if (task.kind, task.location.file) == ("figure", at.file)
            and 0 <= task.location.line - at.line < 8
        )
        if (position := next(captions, None)) is None:
            tasks.append(Task("figure", at, (), (figure.path,)))
        else:
            tasks[position] = replace(tasks[position], images=(*tasks[position].images, figure.path))
    return tasks


def _of_tables(paper: Paper) -> Iterator[Task]:
    for table in paper.tables:
        if cells := tuple(cell.text for row in table.rows for cell in row.cells if cell.text):
            yield Task("table", _span(cells), cells)
            if any(re.search(r"\d\.\d|\d ?%", cell.string) for cell in cells):
                yield Task("metric", _span(cells), cells)


def _span(texts: Sequence[Text]) -> Location:
    places = sorted(text.location for text in texts if text.location.file == texts[0].location.file)
    return replace(places[0], end_line=places[-1].end_line, end_column=places[-1].end_column)


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:8]

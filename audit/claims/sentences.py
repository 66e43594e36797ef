"""Sentences, each with what a reader has in mind on reaching it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from holdsup.audit.paper.document import Passage
from holdsup.audit.paper.text import CITATION, Text
from holdsup.audit.vocabulary import HYPOTHETICAL, YARDSTICKS

LONGEST_SENTENCE = 1500
_END = re.compile(r"[.!?][\"')*]*\s+(?=[^a-z])|\s+(?=[-•] [A-Z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:vs|e\.g|i\.e|al|cf|approx|resp|w\.r\.t|Figs?|Eqs?|Secs?|Tab|No|Avg|Std|Acc|Dr)|\b[A-Z]|^\d+)$"
)
_ANOTHERS = re.compile(r"arXiv:? ?\d{4}\.\d{4}|\b(?:[Hh]is|[Hh]er) \w")
_OTHERS_WORK = re.compile(
    r"(?<![\w-])(?:related|prior work|previous work|literature|references|bibliography)\b", re.IGNORECASE
)
_CITED = rf"(?:{CITATION}|et al\.?(?: \(\d{{4}}\))?|\(\d{{4}}\)|\[\d[\d, –-]*\])"
_REPORTED = re.compile(
    rf"{_CITED}\)?,? (?:\w+ly |also |who |which )?"
    r"(?:report|show|f[io]u?nd|achiev|obtain|observ|estimat|reach|demonstrat)"
    r"|\b(?:reported|according to|previous(?:ly)?|prior)\b"
)
_CREDITED = re.compile(rf"[^,;()]{{0,40}}?(?:{CITATION}|\(?\w+ et al)")
_NEW_CLAUSE = re.compile(r"[;:]|, (?:but|yet|and|while|whereas)\b|\b(?:but|whereas)\b")
_REFERENCE_LIST = re.compile(r"[\W\d]*(?:references|bibliography|works cited)\W*", re.IGNORECASE)
_SETUP = re.compile(r"set-?up|implementation|training|hyperparameter|configuration", re.IGNORECASE)
_SUMMARY = re.compile(r"abstract|introduction|conclu|summary|highlights|key findings", re.IGNORECASE)
_NOT_YET_DONE = re.compile(r"^\W*[\d.]*\s*(?:future|expected|planned)\b", re.IGNORECASE)
_HYPOTHETICAL = re.compile(rf"\b(?:{HYPOTHETICAL})(?!\w)", re.IGNORECASE)
_YARDSTICK = re.compile(rf"\b(?:{YARDSTICKS})(?!\w)", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:we|our|ours)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: Text
    passage: Passage
    #: The sentences just before it, the lead-in of its list, and its heading.
    context: tuple[str, ...]

    @property
    def is_in_the_reference_list(self) -> bool:
        return any(map(_REFERENCE_LIST.fullmatch, self.passage.headings[-1:]))

    @property
    def summarises(self) -> bool:
        return any(map(_SUMMARY.search, self.passage.headings))

    @property
    def describes_the_setup(self) -> bool:
        return any(map(_SETUP.search, self.passage.headings))

    @property
    def is_ours(self) -> bool:
        return bool(_FIRST_PERSON.search(self.text.string))

    @property
    def reports_own_work(self) -> bool:
        """Not another paper's result, a hope or an example."""
        whole = 0, len(self.text.string)
        return self.reports_own_work_at(*whole) and not self.has_a_yardstick_at(*whole)

    def has_a_yardstick_at(self, start: int, end: int) -> bool:
        return bool(_YARDSTICK.search(self.text.string, max(0, start), end))

    @property
    def states_own_setup(self) -> bool:
        """A set-up cites its tools, so there a citation does not make the sentence another paper's."""
        return self.reports_own_work or self.describes_the_setup

    def credits_others_at(self, position: int) -> bool:
        """A citation may only credit a data set or a tool. It credits the number if the cited work acts."""
        string = self.text.string
        is_borrowed = any(map(_OTHERS_WORK.search, self.passage.headings[-2:])) or _ANOTHERS.search(string)
        is_reported = _REPORTED.search(string, 0, position) or _CREDITED.match(string, position)
        return not self.is_ours and bool(is_borrowed or is_reported)

    def is_hypothetical_at(self, position: int) -> bool:
        """Only a word that comes before the number, in its own clause, makes it a hope."""
        clause = _NEW_CLAUSE.split(self.text.string[max(0, position - 90) : position])[-1]
        return any(map(_NOT_YET_DONE.search, self.passage.headings)) or bool(_HYPOTHETICAL.search(clause))

    def reports_own_work_at(self, start: int, end: int) -> bool:
        """The same for a part of the sentence, yardsticks aside."""
        headings, part = self.passage.headings, self.text.string[max(0, start) : end]
        cites = CITATION in self.text.string or _ANOTHERS.search(self.text.string)
        borrowed = cites or any(map(_OTHERS_WORK.search, headings[-2:]))
        planned = any(map(_NOT_YET_DONE.search, headings)) or _HYPOTHETICAL.search(part)
        return not planned and (self.is_ours or not borrowed)


def split_sentences(passages: Iterable[Passage]) -> list[Sentence]:
    sentences = []
    for passage in passages:
        text, start, earlier = passage.text, 0, [passage.lead_in[-300:]]
        for end in _ends(text.string):
            if sentence := text.cut(start, end).strip():
                context = (*passage.headings[-1:], *earlier[-2:])
                sentences.append(Sentence(sentence, passage, context))
                earlier.append(sentence.string)
            start = end
    return sentences


def _ends(string: str) -> list[int]:
    ends = [0]
    stops = (
        m
        for m in _END.finditer(string)
        if not _ABBREVIATION.search(string[max(0, m.start() - 8) : m.start()])
    )
    for end in (*(match.end() for match in stops), len(string)):
        while end - ends[-1] > LONGEST_SENTENCE:
            space = string.rfind(" ", ends[-1] + 1, ends[-1] + LONGEST_SENTENCE)
            ends.append(space if space > 0 else ends[-1] + LONGEST_SENTENCE)
        ends.append(end)
    return ends[1:]

"""Where the paper describes a component that the code names."""

import re
from collections.abc import Iterator, Sequence

from holdsup.audit.case import Case
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.code.questions.names import component_words
from holdsup.audit.code.vocabulary import COMPONENT_NOUNS
from holdsup.audit.paper.text import Text
from holdsup.audit.words import Word, split_words, tokens_of

#: A sentence with one of these may be saying that the thing was left out.
NEGATION = re.compile(
    r"\b(?:no|not|nor|never|without|w/o|omit\w*|disabl\w+|remov\w+|unlike|instead|rather|future)\b",
    re.IGNORECASE,
)
_ANOTHERS = re.compile(r"\bet al\b|^(?:They|Their)\b")


def descriptions(
    case: Case, name: str, nouns: frozenset[str] = COMPONENT_NOUNS
) -> list[tuple[Sentence, Text]]:
    """The name's own words, side by side. A single word needs a noun after it: "gating network"."""
    wanted = {_stem(token) for token in component_words(name)}
    found = []
    for sentence in case.sentences if wanted else ():
        string = sentence.text.string
        if (
            wanted <= set(map(_stem, tokens_of(string)))
            and sentence.reports_own_work
            and (sentence.is_ours or not _ANOTHERS.search(string))
            and not NEGATION.search(string)
        ):
            spans = _spans(split_words(string), wanted, nouns)
            found += [(sentence, sentence.text.cut(*span)) for span in spans][:1]
    return found


def names_the_same(label: str, name: str) -> bool:
    wanted = {_stem(token) for token in component_words(name)}
    return bool(wanted) and wanted <= set(map(_stem, tokens_of(label)))


def _stem(token: str) -> str:
    """So that "gate" and "gating" are one."""
    return re.sub(r"(?<=\w{3})(?:ing|e)$", "", token)


def _spans(words: Sequence[Word], wanted: set[str], nouns: frozenset[str]) -> Iterator[tuple[int, int]]:
    for start in range(len(words) - len(wanted) + 1):
        phrase, following = words[start : start + len(wanted)], words[start + len(wanted) :][:1]
        noun = [word for word in following if word.token in nouns]
        if {_stem(word.token) for word in phrase} == wanted and (noun or len(wanted) > 1):
            yield phrase[0].start, (noun or phrase)[-1].end

"""Compare a citing sentence with the title, and the abstract if there is one, of the work that it cites."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.paper.text import CITATION
from holdsup.audit.references.model import Work
from holdsup.audit.relevance.citing_sentences import Use
from holdsup.audit.vocabulary import GRAMMAR
from holdsup.audit.words import meaning_of

#: Text as a vector of length 1.
Embed = Callable[[str], NDArray[np.float32]]

STEM = 6
#: Telling words that a sentence needs before it says what a work is about.
FEWEST_DESCRIBING = 7
#: And that a paragraph needs to be about anything: "See [3]" is not.
FEWEST_TO_COMPARE = 3
#: A work that has more of its title's words than this somewhere in the paper is on the paper's subject.
ON_TOPIC = 0.5
#: The least that a model's similarity, with a bonus for being on the subject, is for a relevant work.
UNRELATED = 0.44
#: So common in titles that they tie a work to no sentence.
_COMMONPLACE = meaning_of(
    "learning learn neural network deep model machine data method approach analysis via based new novel "
    "towards efficient large scale system framework study survey high performance general improving "
    "understanding simple fast training task problem application theory algorithm you need what how better "
    "beyond"
)
_ATTRIBUTES = re.compile(
    rf"^(?:\w+, )?{CITATION} (?:\w+ly |also |first )?(?!and )[a-z]+\b"
    rf"|\b(?:proposed|introduced|developed) (?:by|in) {CITATION}"
)


@dataclass(frozen=True, slots=True)
class Doubt:
    reason: str
    #: By words alone, a tool that its title does not name looks much like an unrelated work.
    is_firm: bool = True


class Relevance:
    def __init__(self, sentences: Sequence[Sentence], embed: Embed | None = None) -> None:
        self._embed = embed
        self._paragraphs = list(
            dict.fromkeys(s.passage.text.string for s in sentences if not s.is_in_the_reference_list)
        )
        self._words = frozenset().union(*map(_stems, self._paragraphs))

    def doubt(self, use: Use) -> Doubt | None:
        """Why the work does not seem to bear on its sentence, if it does not."""
        title, string = _stems(use.work.title), use.sentence.text.string
        if _is_named(use.work, string) or len(_stems(use.work.abstract) & _stems(string)) > 1:
            return None
        if len(_stems(use.sentence.passage.text.string)) < FEWEST_TO_COMPARE:
            return None
        in_paper = _share(title, self._words)
        if len(title) > 2 and title.isdisjoint(_stems(string)) and _is_described(use):
            return Doubt("the sentence describes the work, and has no telling word of its title")
        if self._embed:
            is_far = self._similarity(use, self._embed) + 0.3 * in_paper < UNRELATED
            return Doubt("its subject is far from this sentence's and the paper's") if is_far else None
        is_foreign = title.isdisjoint(_stems(use.sentence.passage.text.string)) and in_paper <= ON_TOPIC
        reason = "this paragraph has no telling word of its title, and the paper has few"
        return (
            Doubt(reason, len(title) > 3 and in_paper < ON_TOPIC / 2)
            if is_foreign and len(title) > 1
            else None
        )

    def _similarity(self, use: Use, embed: Embed) -> float:
        string = use.sentence.text.string
        texts = (string, string[max(0, use.position - 60) : use.position + 20], *self._paragraphs[:1])
        about = (use.work.title, *filter(None, [use.work.abstract]))
        return max(float(embed(a) @ embed(text.replace(CITATION, ""))) for a in about for text in texts)


@cache
def _stems(text: str) -> frozenset[str]:
    """Words as written, and in their parts: bibliographies spell "TensorFlow" as "Tensorflow"."""
    words = (meaning_of(text) | meaning_of(text.lower())) - _COMMONPLACE
    return frozenset(word[:STEM] for word in words if len(word) > 2 and word[0].isalpha())


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 1.0


def _is_named(work: Work, sentence: str) -> bool:
    """By the initials of its title, or by its first author."""
    words = [word for word in re.findall(r"[^\W\d]+", work.title) if word.lower() not in GRAMMAR]
    initials = "".join(word[0] for word in words).upper()
    family = work.authors[0].split()[-1:] if work.authors else []
    return any(acronym in initials for acronym in re.findall(r"\b[A-Z]{3,}", sentence)) or any(
        re.search(rf"\b{re.escape(name)}\b(?! et al)", sentence) for name in family
    )


def _is_described(use: Use) -> bool:
    """As in "[1] studied pruning" and "a theory proposed by [1]", which say what the work is about."""
    string = use.sentence.text.string
    spans = (match.span() for match in _ATTRIBUTES.finditer(string))
    is_telling = use.company == 1 and len(_stems(string)) >= FEWEST_DESCRIBING
    return is_telling and any(start <= use.position < end for start, end in spans)

"""Pair each citation with its sentence and its work."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.folder import Folder
from holdsup.audit.paper.text import CITATION
from holdsup.audit.references.model import Citation, Work
from holdsup.audit.references.review import Review
from holdsup.audit.report import Location

_NUMBERS = re.compile(r"\[[\d, ]+\]")


@dataclass(frozen=True, slots=True, eq=False)
class Use:
    key: str
    location: Location
    #: The verified record where there is one, since that may have an abstract.
    work: Work
    sentence: Sentence
    #: Where the citation stands in the sentence.
    position: int
    #: How many works are cited at that place.
    company: int


def find_uses(folder: Folder, sentences: Sequence[Sentence], review: Review) -> Iterator[Use]:
    works = {
        j.entry.key.casefold(): j.record if j.record and j.record.abstract else j.entry.work
        for j in review.judgements
        if j.entry.work.title
    }
    by_line: dict[tuple[str, int], list[Citation]] = defaultdict(list)
    for citation in review.bibliography.citations:
        by_line[citation.location.file, citation.location.line].append(citation)
    for sentence in sentences:
        for mark in () if sentence.is_in_the_reference_list else re.finditer(CITATION, sentence.text.string):
            place = sentence.text.cut(*mark.span()).location
            near = (c for line in range(place.line, place.end_line + 1) for c in by_line[place.file, line])
            cited = [c for c in near if place.contains(c.location)] or _numbered(folder, place)
            for citation in cited:
                if work := works.get(citation.key.casefold()):
                    yield Use(citation.key, citation.location, work, sentence, mark.start(), len(cited))


def _numbered(folder: Folder, place: Location) -> list[Citation]:
    written = place.text_in(folder.line(place.file, place.line))
    return (
        [Citation(key, place) for key in re.findall(r"\d+", written)] if _NUMBERS.fullmatch(written) else []
    )

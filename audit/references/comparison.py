"""Compare an entry with one record, part by part, allowing for what honest authors do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from holdsup.audit.references.authorship import Authorship, compare_authors
from holdsup.audit.references.identifiers import DOI_REGISTRY, arxiv_date, is_doi, is_repository_doi
from holdsup.audit.references.judgement import Answers, Fault, Trouble
from holdsup.audit.references.model import Work
from holdsup.audit.references.names import is_group
from holdsup.audit.references.spelling import (
    NEAR_TITLE,
    are_alike,
    differ_before_colon,
    differ_in_plural,
    likeness,
    main_title,
    title_key,
    words,
)
from holdsup.audit.references.venues import Venue, may_be_acronym, read_venue, same_venue

#: Above this, the difference is a word or so.
CLOSE_TITLE = 0.9
#: A shorter title may well have been used twice.
DISTINCTIVE_WORDS = 6
#: How many years before its publication a preprint may have appeared.
PREPRINT_LEAD = 3
#: The share of the authors whose absence is more than a difference between versions.
MANY_OMITTED = 0.25
#: These merge a paper's versions into one record, which may have one's title and another's venue and DOI.
_MERGING_SOURCES = ("Semantic Scholar", "OpenAlex")

#: A difference that an honest entry could have too. It forbids a pass, and accuses no one.
Doubt = str


@dataclass(frozen=True, eq=False)
class Comparison:
    cited: Work
    record: Work
    answers: Answers
    today: date
    #: The entry's BibTeX type.
    kind: str

    @cached_property
    def title_likeness(self) -> float:
        return likeness(title_key(self.cited.title), title_key(self.record.title))

    @cached_property
    def authorship(self) -> Authorship | None:
        return compare_authors(self.cited, self.record)

    @property
    def shares_identifier(self) -> bool:
        return not set(self.cited.identifiers).isdisjoint(self.record.identifiers)

    @property
    def shares_authors(self) -> bool:
        return self.authorship is not None and self.authorship.is_mostly_right

    @cached_property
    def has_same_title(self) -> bool:
        """Either side may leave the subtitle out."""
        one, other = self.cited.title, self.record.title
        lacks_subtitle = any(
            title_key(short) == title_key(main_title(long)) for short, long in ((one, other), (other, one))
        )
        is_corroborated = self.shares_identifier or self.has_same_venue or self._is_contemporary
        return bool(one) and (
            self.title_likeness == 1 or (lacks_subtitle and is_corroborated and self.shares_authors)
        )

    @property
    def _venues(self) -> tuple[Venue, Venue]:
        return read_venue(self.cited.venue), read_venue(self.record.venue)

    @cached_property
    def has_same_venue(self) -> bool:
        ours, theirs = self._venues
        return ours.is_published and theirs.is_published and same_venue(ours, theirs)

    @property
    def _has_same_outlet(self) -> bool:
        return self.has_same_venue and self.cited.year == self.record.year

    @property
    def _is_merged(self) -> bool:
        return self.record.source in _MERGING_SOURCES

    @property
    def _is_the_cited_version(self) -> bool:
        return self._has_same_outlet and not self._is_merged

    @property
    def _is_contemporary(self) -> bool:
        return abs((self.cited.year or 0) - (self.record.year or 0)) <= 1

    @property
    def _may_be_other_version(self) -> bool:
        """Titles and authors change between a preprint, a conference paper and a journal's article."""
        ours, theirs = self._venues
        is_one_a_preprint = ours.is_published != theirs.is_published and (
            ours.is_preprint or theirs.is_preprint
        )
        return (is_one_a_preprint or self._may_be_extended) and not self.answers.is_covered

    @property
    def _may_be_extended(self) -> bool:
        ours, theirs = self._venues
        is_later = (self.cited.year or 0) >= (self.record.year or 0)
        return ours.is_journal and theirs.is_conference and is_later and not self.shares_identifier

    @cached_property
    def is_the_work(self) -> bool:
        """Whether the entry means this record, rightly or not."""
        if self.shares_identifier:
            return True
        if self.has_same_title:
            is_distinctive = len(words(self.cited.title)) >= DISTINCTIVE_WORDS
            is_placed = self._has_same_outlet or self.answers.is_covered
            return self.shares_authors or is_distinctive or is_placed or self._is_by_a_group
        # Authors write series of papers with like titles, so more than the title must agree.
        if self.title_likeness < NEAR_TITLE or not self.shares_authors:
            return False
        return self._has_same_outlet or self.title_likeness >= CLOSE_TITLE

    @property
    def _is_by_a_group(self) -> bool:
        """One side names a company or a team, where the other may list its members."""
        lists = (self.cited.authors, self.record.authors)
        is_collective = any(names and (is_group(names[0]) or " " not in " ".join(names)) for names in lists)
        is_placed = self.shares_identifier or self.cited.year == self.record.year
        return self.authorship is None and is_collective and is_placed

    @cached_property
    def differences(self) -> tuple[Fault | Doubt, ...]:
        # One DOI may stand for every version of a deposit, whose owner can edit its record.
        is_deposit = self.record.source == DOI_REGISTRY and is_repository_doi(self.record.doi)
        if self.cited.title and self.title_likeness < NEAR_TITLE and self._is_unrelated:
            part = "doi" if self.cited.doi and self.cited.doi == self.record.doi else "arxiv"
            message = f'{getattr(self.cited, part)} is the id of another work, "{self.record.title}"'
            return (Fault(Trouble.MISCITED, part, message, is_sure=not is_deposit),)
        found = (*self._title(), *self._authors(), *self._venue(), *self._year(), *self._identifiers())
        return tuple(each.message if is_deposit and isinstance(each, Fault) else each for each in found)

    @property
    def _is_unrelated(self) -> bool:
        return not self.has_same_title and not self.shares_authors

    @property
    def faults(self) -> list[Fault]:
        return [difference for difference in self.differences if isinstance(difference, Fault)]

    def _title(self) -> Iterator[Fault | Doubt]:
        ours, theirs = self.cited.title, self.record.title
        if not ours:
            yield "its title could not be read"
        elif not self.has_same_title:
            is_pinned = self._has_same_outlet or (self.shares_identifier and not self._venues[1].is_preprint)
            is_sure = self._is_the_cited_version or (is_pinned and self.title_likeness < NEAR_TITLE)
            fault = _differs("title", ours, theirs, is_sure)
            if self._may_be_retitled:
                yield f"{fault.message}, which may be another version's"
            else:
                yield replace(fault, is_slight=differ_in_plural(ours, theirs))

    @property
    def _may_be_retitled(self) -> bool:
        if self.shares_authors and differ_before_colon(self.cited.title, self.record.title):
            return True
        if self.shares_identifier and self._venues[1].is_preprint:  # arXiv shows only the latest title.
            return self.title_likeness >= NEAR_TITLE
        return self._may_be_other_version or not (self.cited.venue or self.shares_identifier)

    def _authors(self) -> Iterator[Fault | Doubt]:
        found = self.authorship
        if found is None:
            if not self._is_by_a_group:
                yield "the authors could not be compared"
            return
        if not found.is_mostly_right:
            is_placed = self.shares_identifier or self._has_same_outlet or self.answers.is_covered
            is_sure = is_placed or (self._is_contemporary and not self._is_merged)
            yield _differs("authors", _listed(self.cited.authors), _listed(self.record.authors), is_sure)
            return
        problems = [
            *([f"{_listed(found.strangers)} not on record"] if found.strangers else []),
            *([f"{_listed(found.omitted)} left out"] if found.omitted else []),
            # One may be a nickname.
            *([f"other given names for {_listed(found.misnamed)}"] if len(found.misnamed) > 1 else []),
            *(["another order"] if found.is_reordered else []),
        ]
        if problems:
            lists = _differs("authors", _listed(self.cited.authors), _listed(self.record.authors), False)
            message = f"{lists.message} ({'; '.join(problems)})"
            if self._may_be_other_version and len(found.strangers) < 2 and len(found.misnamed) < 2:
                yield f"{message}, which may be another version's"
            else:
                # An author more or fewer in a long list, or another order, is most often the preprint's.
                is_many = len(found.omitted) >= MANY_OMITTED * len(self.record.authors)
                is_sure = (len(found.strangers) > 1 and self._has_same_outlet) or (
                    (is_many or len(found.misnamed) > 1) and self._is_the_cited_version
                )
                yield Fault(Trouble.MISCITED, "authors", message, is_sure)

    def _venue(self) -> Iterator[Fault | Doubt]:
        ours, theirs = self._venues
        if not ours.is_published or self.has_same_venue:
            return
        if not theirs.is_published:
            yield from self._unpublished()
            return
        fault = _differs(
            "venue", self.cited.venue, self.record.venue, self.answers.is_covered or self._is_rival
        )
        is_workshop_version = (ours.is_side_track and ours.known_as) or theirs.is_side_track
        if (self._may_be_extended or is_workshop_version) and not (
            self.answers.is_covered or self.shares_identifier
        ):
            yield f"{fault.message}; it may have appeared in both"
        elif may_be_acronym(self.cited.venue, self.record.venue) and not self.answers.is_covered:
            yield f"{fault.message}, which may be the same"
        else:
            yield fault

    @property
    def _is_rival(self) -> bool:
        """A conference's paper may be in a journal or an earlier workshop, but in no other proceedings."""
        ours, theirs = self._venues
        is_proceedings = ours.is_conference or self.kind == "inproceedings"
        is_forerunner = ours.is_side_track and (self.cited.year or 0) < (self.record.year or 0)
        is_same_paper = self.has_same_title and self.shares_authors and not self._is_merged
        return is_proceedings and theirs.is_conference and is_same_paper and not is_forerunner

    def _unpublished(self) -> Iterator[Fault | Doubt]:
        if not self._venues[1].is_preprint:
            if not self.shares_identifier:
                yield "the record names no venue"
            return
        message = f'cited as published in "{self.cited.venue}", but found only as a preprint'
        # The services take months to learn that a preprint was accepted.
        had_time = (self.cited.year or self.today.year) < self.today.year - 1
        if self.answers.is_covered or (had_time and self.answers.broad_searches > 1):
            yield Fault(Trouble.MISCITED, "venue", message, self.answers.is_covered)
        else:
            yield message

    def _year(self) -> Iterator[Fault | Doubt]:
        if not self.cited.year or not self.record.year or self._may_be_extended:
            return
        ours, theirs = self._venues
        posted = arxiv_date(self.record.arxiv)
        is_preprints_year = theirs.is_preprint or (posted is not None and posted[0] == self.record.year)
        earliest = -1 if ours.is_published else -PREPRINT_LEAD
        # A journal's issue may follow the online date by a year.
        latest = PREPRINT_LEAD if is_preprints_year else 0 if ours.is_conference else 1
        gap = self.cited.year - self.record.year
        if not earliest <= gap <= latest and not (posted and posted[0] == self.cited.year):
            is_sure = (abs(gap) > 1 or self.answers.is_covered) and self.has_same_venue and ours.is_conference
            fault = _differs("year", str(self.cited.year), str(self.record.year), is_sure)
            is_same_edition = ours.is_published or self.shares_identifier
            yield fault if is_same_edition else f"{fault.message}, which may be another edition's"

    def _identifiers(self) -> Iterator[Fault | Doubt]:
        cited, record = self.cited, self.record
        if cited.arxiv and record.arxiv and cited.arxiv != record.arxiv:
            yield _differs("arxiv", cited.arxiv, record.arxiv, is_sure=False)
        if not is_doi(cited.doi) or cited.doi == record.doi:
            return
        if any(r.doi == cited.doi and are_alike(r.title, cited.title) for r in self.answers.records):
            return  # A paper with two publishers has two DOIs, and most sources keep one.
        if record.doi and self.has_same_venue and not self._is_merged:
            yield _differs("doi", cited.doi, record.doi, is_sure=False)
        elif record.doi or not (self.has_same_venue and self._venues[1].issues(cited.doi)):
            yield f"its DOI, {cited.doi}, could not be confirmed"


def _differs(part: str, cited: str, found: str, is_sure: bool) -> Fault:
    return Fault(Trouble.MISCITED, part, f'{part} cited as "{cited}", found as "{found}"', is_sure)


def _listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")

"""Decide about one entry, from its own flaws and from what the sources answered."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from holdsup.audit.references.flaws import flaws
from holdsup.audit.references.identifiers import DOI_REGISTRY, arxiv_date
from holdsup.audit.references.judgement import Answers, Fault, Judgement, Trouble
from holdsup.audit.references.misreading import is_misread
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.references.spelling import NEAR_TITLE, likeness, title_key
from holdsup.audit.references.venues import read_venue
from holdsup.audit.report import Verdict

_NOT_A_PAPER = re.compile(r"github|blog|press\b|thesis|tech\w*\.? rep|manual|documentation|accessed", re.I)


def judge(entry: Entry, answers: Answers, today: date) -> Judgement:
    if entry.damage:
        return Judgement(entry, Verdict.UNCHECKED, f"it could not be read: {entry.damage}")
    judgement = None
    if answers.records:  # An offline audit has none, and should not wait for this import.
        from holdsup.audit.references.matching import against_records

        judgement = against_records(entry, answers, today)
    judgement = judgement or _not_found(entry, answers)
    if entry.is_guessed and judgement.faults and is_misread(judgement, answers):
        reason = "it may have been taken apart wrongly: what the record says stands elsewhere in it"
        judgement = replace(judgement, verdict=Verdict.UNCHECKED, reason=reason, faults=())
    own = list(flaws(entry.work, today))
    if judgement.record and judgement.verdict is Verdict.SUPPORTED:
        # What looks odd is right if the record has it too.
        confirmed = ("authors", "doi") if judgement.record.doi == entry.work.doi else ("authors",)
        own = [flaw for flaw in own if flaw.part not in confirmed]
    own += _unissued(entry.work, answers, today)
    explained = {flaw.part for flaw in own}
    sourced = [f for f in judgement.faults if f.part not in explained or f.trouble is Trouble.NOT_FOUND]
    faults = sorted(
        [*sourced, *own],
        key=lambda fault: (fault.trouble is not Trouble.NOT_FOUND, not fault.is_sure, fault.is_slight),
    )
    if not faults:
        return judgement
    if entry.is_guessed:
        faults = [replace(fault, is_sure=False) for fault in faults]
    verdict = Verdict.UNSUPPORTED if faults[0].trouble is Trouble.NOT_FOUND else Verdict.CONTRADICTED
    reason = "; ".join(fault.message for fault in faults)
    return replace(judgement, verdict=verdict, reason=reason, faults=tuple(faults))


def _unissued(cited: Work, answers: Answers, today: date) -> Iterator[Fault]:
    """A new identifier is in use for a while before it can be looked up."""
    if answers.is_denied(f"arxiv:{cited.arxiv}", "arXiv"):
        is_old = arxiv_date(cited.arxiv) != (today.year, today.month)
        yield Fault(Trouble.MISCITED, "arxiv", f"arXiv has no paper {cited.arxiv}", is_old)
    if answers.is_denied(f"doi:{cited.doi}", DOI_REGISTRY):
        is_old = (cited.year or today.year) < today.year
        yield Fault(Trouble.MISCITED, "doi", f"{cited.doi} is not a registered DOI", is_old)


def _not_found(entry: Entry, answers: Answers) -> Judgement:
    cited = entry.work
    titles = (record.title for record in answers.records)
    alike, nearest = max(
        ((likeness(title_key(cited.title), title_key(t)), t) for t in titles), default=(0, "")
    )
    hint = f'; the nearest title is "{nearest}"' if alike >= NEAR_TITLE else ""
    if not cited.title:
        return Judgement(entry, Verdict.UNCHECKED, "no title could be read from it")
    # A search shows only a few of the works that have a common title.
    is_common = alike == 1
    if answers.is_covered:
        message = f"the index holds all of {cited.venue} {cited.year}, and no paper there has this title"
        fault = Fault(Trouble.NOT_FOUND, "title", message + hint, is_sure=True)
    elif answers.was_searched_widely and _would_be_listed(entry, answers) and not is_common:
        message = f'no work "{cited.title}" by these authors is known to {", ".join(answers.searched)}'
        message += f", though {', '.join(answers.failed)} could not be asked" * bool(answers.failed)
        may_be_retitled = alike >= NEAR_TITLE
        fault = Fault(Trouble.NOT_FOUND, "title", message + hint, not answers.failed and not may_be_retitled)
    else:
        return Judgement(entry, Verdict.UNCHECKED, _why_unknown(answers) + hint)
    return Judgement(entry, Verdict.UNSUPPORTED, fault.message, faults=(fault,))


def _would_be_listed(entry: Entry, answers: Answers) -> bool:
    """The services list papers; they miss software, web pages, reports, and a preprint of last week."""
    venue = read_venue(entry.work.venue)
    if entry.work.arxiv or "arxiv" in entry.work.venue.lower():
        return "arXiv" in answers.searched
    if _NOT_A_PAPER.search(entry.work.venue) or venue.is_side_track:
        return False
    if not entry.kind:
        return bool(venue.known_as or entry.work.doi or (venue.is_published and not entry.is_guessed))
    return venue.is_published and entry.kind in ("article", "inproceedings", "conference")


def _why_unknown(answers: Answers) -> str:
    asked = [*["the index"] * answers.has_index, *answers.searched]
    reasons = [
        *([f"not found in {', '.join(asked)}, which does not show that it is invented"] if asked else []),
        *([f"{', '.join(answers.failed)} could not be asked"] if answers.failed else []),
    ]
    return "; ".join(reasons) or "it was not looked up"

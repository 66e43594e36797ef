"""Decide about one entry, from its own flaws and from what the sources answered."""

import re
from dataclasses import replace
from datetime import date

from holdsup.audit.references.comparison import NEAR_TITLE, Comparison
from holdsup.audit.references.flaws import flaws
from holdsup.audit.references.judgement import Answers, Fault, Judgement, Trouble
from holdsup.audit.references.model import Entry
from holdsup.audit.references.venues import read_venue
from holdsup.audit.report import Verdict

_NOT_A_PAPER = re.compile(r"github|blog|press\b|thesis|tech\w*\.? rep|manual|documentation|accessed", re.I)


def judge(entry: Entry, answers: Answers, today: date) -> Judgement:
    if entry.damage:
        return Judgement(entry, Verdict.UNCHECKED, f"it could not be read: {entry.damage}")
    compared = [Comparison(entry.work, record, answers, today) for record in answers.records]
    matches = sorted((comparison for comparison in compared if comparison.is_the_work), key=_distance)
    judgement = _found(entry, matches) if matches else _not_found(entry, answers, compared)
    own = list(flaws(entry.work, today))
    if judgement.record and judgement.verdict is Verdict.SUPPORTED:
        # What looks odd is right if the record has it too.
        confirmed = ("authors", "doi") if judgement.record.doi == entry.work.doi else ("authors",)
        own = [flaw for flaw in own if flaw.part not in confirmed]
    if entry.work.arxiv and "arXiv" in answers.deniers(f"arxiv:{entry.work.arxiv}"):
        own.append(Fault(Trouble.MISCITED, "arxiv", f"arXiv has no paper {entry.work.arxiv}", is_sure=True))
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


def _distance(comparison: Comparison) -> tuple[bool, bool, bool, int, int]:
    """The record kindest to the entry comes first, but a preprint does not excuse a wrong venue."""
    is_evasive = read_venue(comparison.cited.venue).is_published and bool(comparison.differences)
    return (
        not comparison.has_same_title,
        not comparison.shares_authors,
        is_evasive and not read_venue(comparison.record.venue).is_published,
        len(comparison.faults),
        len(comparison.differences),
    )


def _found(entry: Entry, matches: list[Comparison]) -> Judgement:
    best = matches[0]
    same = [match for match in matches if match.has_same_title and (match.shares_authors or match is best)]
    found = Judgement(
        entry,
        Verdict.SUPPORTED,
        f"it agrees with the record in {best.record.source}",
        best.record,
        tuple(best.faults),
        retracted_by=next((match.record.source for match in same if match.record.is_retracted), ""),
    )
    found = _with_strays(found, matches, same)
    doubts = [doubt for doubt in best.differences if isinstance(doubt, str)]
    failed = best.answers.failed
    if failed and not best.shares_identifier and not any(fault.is_sure for fault in found.faults):
        # The service that is down may hold the very version that is cited.
        doubts += [f"{fault.message}, and {', '.join(failed)} could not be asked" for fault in found.faults]
        found = replace(found, faults=())
    if doubts:
        reason = f"{best.record.source} has the work, but {'; '.join(doubts)}"
        return replace(found, verdict=Verdict.UNCHECKED, reason=reason)
    if entry.work.doi and not best.record.doi:
        return replace(
            found, reason=f"{found.reason}, which lists no DOI; the cited one has the publisher's prefix"
        )
    return found


def _with_strays(found: Judgement, matches: list[Comparison], same: list[Comparison]) -> Judgement:
    """A record with the entry's identifier and another title: the source's mistake, or the entry's."""
    strays = [
        m for m in matches if m.shares_identifier and not m.has_same_title and m.title_likeness < NEAR_TITLE
    ]
    if not strays:
        return found
    if matches[0] in strays:
        return found if matches[0].shares_authors else replace(found, record=None)
    stray = strays[0]
    disputed = set(stray.cited.identifiers) & set(stray.record.identifiers)
    if any(disputed.intersection(match.record.identifiers) for match in same):
        return replace(found, dissent=stray.record)
    return found if stray.shares_authors else replace(found, faults=(*stray.faults[:1], *found.faults))


def _not_found(entry: Entry, answers: Answers, compared: list[Comparison]) -> Judgement:
    cited = entry.work
    nearest = max(compared, key=lambda comparison: comparison.title_likeness, default=None)
    is_near = nearest is not None and nearest.title_likeness >= NEAR_TITLE
    hint = f'; the nearest title is "{nearest.record.title}"' if nearest and is_near else ""
    if not cited.title:
        return Judgement(entry, Verdict.UNCHECKED, "no title could be read from it")
    # A search shows only a few of the works that have a common title.
    is_common = nearest is not None and nearest.title_likeness == 1
    if answers.is_covered:
        message = f"the index holds all of {cited.venue} {cited.year}, and no paper there has this title"
        fault = Fault(Trouble.NOT_FOUND, "title", message + hint, is_sure=True)
    elif answers.was_searched_widely and _would_be_listed(entry, answers) and not is_common:
        message = f'no work "{cited.title}" by these authors is known to {", ".join(answers.searched)}'
        message += f", though {', '.join(answers.failed)} could not be asked" * bool(answers.failed)
        may_be_retitled = nearest is not None and is_near and nearest.shares_authors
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

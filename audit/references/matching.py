"""Choose the record that an entry means, and judge the entry against it."""

from dataclasses import replace
from datetime import date

from holdsup.audit.references.comparison import Comparison
from holdsup.audit.references.judgement import Answers, Judgement
from holdsup.audit.references.model import Entry
from holdsup.audit.references.spelling import NEAR_TITLE
from holdsup.audit.references.venues import read_venue
from holdsup.audit.report import Verdict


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


def against_records(entry: Entry, answers: Answers, today: date) -> Judgement | None:
    """None if the entry means none of the records."""
    compared = (Comparison(entry.work, record, answers, today, entry.kind) for record in answers.records)
    matches = sorted((comparison for comparison in compared if comparison.is_the_work), key=_distance)
    if not matches:
        return None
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
    failed = answers.failed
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

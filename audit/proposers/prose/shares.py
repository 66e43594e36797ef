"""Propose sources for counts that stand with their share, as in "12/40 (30%)"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.proposal import Reading
from holdsup.audit.proposers.arithmetic import (
    RATIO,
    fits_printed,
)
from holdsup.audit.proposers.prose.values import ProseProposer
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.verifier import Firmness
from holdsup.audit.words import meaning_of

_OUT_OF = re.compile(r" ?/ ?| (?:out )?of (?:the |all )?")
_BESIDE_ITS_COUNTS = re.compile(r"(?: [^\W\d][\w-]*){0,3} ?(?:\(|, or |=|, )\s?[~≈]?|%? ?\(")
_WHOLES = meaning_of("total n number all")


class ShareProposer:
    def __init__(self, prose: ProseProposer, work: Workspace) -> None:
        self._prose, self._work = prose, work

    def propose(self, claims: Sequence[NumberClaim]) -> None:
        """In "12/40 (30%)", the counts give the percentage, and a logged count gives its total."""
        for n, (part, whole) in enumerate(pairwise(claims)):
            are_counts = (
                not any(c.number.is_decimal or c.unit for c in (part, whole))
                and part.number.value <= whole.number.value > 0
            )
            if not are_counts or not _OUT_OF.fullmatch(words_between(part, whole)):
                continue
            self._counts(part, whole)
            for share in claims:
                is_open = share.unit == "%" and share.number.digits > 2 and self._work.is_open(share)
                if is_open and fits_printed(RATIO, share, (part, whole)):
                    self._work.proposals[share] = self._work.computed(
                        share, RATIO, (part, whole), Firmness.LIKELY
                    )
            for share in (*claims[n + 2 : n + 3], *claims[max(0, n - 1) : n]):
                between = (
                    words_between(whole, share)
                    if share.number.start > whole.number.start
                    else words_between(share, part)
                )
                is_bracketed = "(" in between or "=" in between
                if (
                    (share.unit == "%" or share.number.is_decimal)
                    and _BESIDE_ITS_COUNTS.fullmatch(between)
                    and not share.number.bound
                ):
                    fits = fits_printed(RATIO, share, (part, whole))
                    is_the_rest = share.number.admits(100 - 100 * part.number.value / whole.number.value)
                    is_theirs = share.unit == "%" and is_bracketed and share.kind == "number"
                    if self._work.is_open(share) and (fits or (is_theirs and not is_the_rest)):
                        self._work.proposals[share] = self._work.computed(
                            share, RATIO, (part, whole), Firmness.FIRM
                        )
                    if fits:
                        break

    def _counts(self, part: NumberClaim, whole: NumberClaim) -> None:
        """Two counts that one record holds confirm each other."""
        ranking, proposals, index = self._prose.rank(part), self._work.proposals, self._work.index
        for reading in ranking.match(part).readings[:5]:
            own = reading.result
            beside = (index.results[n] for n in index.groups["file"][own.file][:2000].tolist())
            record = [r for r in beside if r.names[:-1] == own.names[:-1] and r is not own and not r.summary]
            is_named = self._work.glossary.share_said(own.measure, ranking.cues.senses, 0.5) > 0
            totals = [r for r in record if meaning_of(r.measure) <= _WHOLES]
            if not is_named or reading.summary or ranking.share(own) < 0.02:
                continue
            if equal := next((r for r in (*totals, *record) if r.value == whole.number.value), None):
                proposals.update(
                    {
                        part: self._work.propose(reading, Firmness.LIKELY),
                        whole: self._work.propose(Reading(equal), Firmness.LIKELY),
                    }
                )
                return
            failed = [r for r in record if "fail" in meaning_of(r.measure)]
            if len(totals) == 1 and part.number.value == whole.number.value and any(r.value for r in failed):
                proposals[whole] = self._work.propose(Reading(totals[0]), Firmness.FIRM)
                return


def words_between(first: NumberClaim, second: NumberClaim) -> str:
    assert first.mention
    return first.mention.sentence.text.string[first.mention.stop : second.number.start]

"""Waivers: find those written in comments, and set aside the findings that each is for."""

import glob
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from holdsup.audit.folder import Folder
from holdsup.audit.gate.fingerprints import wrong_numbers
from holdsup.audit.options import Exemption
from holdsup.audit.report import Claim, Finding, Report, Waiver

#: Other Markdown than the papers may only be explaining waivers.
_COMMENTED = (".tex", ".bib", ".py")
_INLINE = re.compile(
    r"(?:^[ \t]*)?(?:%+|#+|<!--)[ \t]*holdsup:[ \t]*waive[ \t]+"
    r"(?P<rule>\w[\w-]*\w)[ \t:]*(?P<reason>.*?)[ \t]*(?:-->|$)",
    re.MULTILINE,
)
_NAMED = re.compile(r"\[([^\]]*\d[^\]]*)\](?:[ \t]*:[ \t]*|$)")


def inline_waivers(folder: Folder, papers: Collection[str]) -> Iterator[Waiver]:
    """One that has its line to itself is placed at the line's start."""
    for source in sorted(folder.sources, key=lambda source: source.name):
        if "holdsup:" in source.text and (source.name in papers or source.name.endswith(_COMMENTED)):
            for match in _INLINE.finditer(source.text):
                yield Waiver(match["rule"], match["reason"], source.locate(*match.span()))


def inline_exemption(waiver: Waiver) -> Exemption:
    """A comment is for its own line, or for the next if it opens its line. "[0.91 4.2]" names its numbers."""
    place, named = waiver.location, _NAMED.match(waiver.reason)
    if named:
        waiver = replace(waiver, reason=waiver.reason[named.end() :])
    texts = tuple(text.rstrip(",") for text in named[1].split()) if named else ()
    return Exemption(waiver, glob.escape(place.file), (place.line + (place.column == 1),), texts)


def with_waivers(report: Report, exemptions: Iterable[Exemption]) -> Report:
    remaining, waivers, wrong = list(report.findings), [], wrong_numbers(report.claims)
    for exemption in exemptions:
        waived = [f for f in remaining if _covers(exemption, f, report.source_of(f.location), wrong)]
        remaining = [finding for finding in remaining if finding not in waived]
        waivers.append(replace(exemption.waiver, findings=tuple(waived)))
    return replace(report, findings=tuple(remaining), waivers=tuple(waivers))


def _covers(exemption: Exemption, finding: Finding, line: str, wrong: Iterable[Claim]) -> bool:
    place = finding.location
    if not (
        exemption.waiver.reason
        and finding.rule == exemption.waiver.rule
        and fnmatchcase(place.file, exemption.file or "*")
        and (not exemption.lines or place.line in exemption.lines)
        and (not exemption.texts or place.text_in(line) in exemption.texts)
    ):
        return False
    if exemption.fingerprint or not (exemption.texts or exemption.lines):
        return exemption.fingerprint in ("", finding.fingerprint)
    # One finding can gather several wrong numbers, and leave for one of them is no leave for the others.
    gathered = [claim for claim in wrong if claim.location in finding.places]
    on_its_line = (c.text for c in gathered if (c.location.file, c.location.line) == (place.file, place.line))
    return {claim.text for claim in gathered} <= set(exemption.texts or on_its_line)

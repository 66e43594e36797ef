"""Know a finding again by what is wrong, not by where: lines move, and tables are renumbered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256

from holdsup.audit.folder import Folder
from holdsup.audit.report import Claim, Finding, Report, Severity
from holdsup.core.records.contents import content_of


def with_fingerprints(
    folder: Folder, findings: Iterable[Finding], claims: Iterable[Claim]
) -> Iterator[Finding]:
    """A hash of the rule, the file and the text pointed at; a number, to tell equal ones apart; and a hash of
    any other wrong numbers that it covers, so that a waiver lapses when one of them changes."""
    wrong = wrong_numbers(claims)
    seen = Counter[str]()
    for finding in sorted(findings, key=lambda finding: finding.location):
        place = finding.location
        quoted = " ".join(place.text_in(folder.line(place.file, place.line)).split())
        if not quoted and folder.has_file(folder.root / place.file):  # About a whole file: any change is new.
            content = content_of(folder.root / place.file)
            quoted = content.essence or content.sha256
        digest = sha256(ascii((finding.rule, place.file, quoted)).encode()).hexdigest()[:16]
        seen[digest] += 1
        numbers = sorted({claim.text for claim in wrong if _is_covered(claim, finding, quoted)} - {quoted})
        more = f"-{sha256(ascii(numbers).encode()).hexdigest()[:8]}" if numbers else ""
        yield replace(finding, fingerprint=f"{digest}-{seen[digest]}{more}")


def wrong_numbers(claims: Iterable[Claim]) -> list[Claim]:
    return [c for c in claims if (c.is_faulted or c.code == "doubtful") and re.search(r"\d", c.text)]


def _is_covered(claim: Claim, finding: Finding, quoted: str) -> bool:
    """A finding that points at words, such as a row's label, is about the numbers beside them."""
    is_beside = (claim.location.file, claim.location.line) == (finding.location.file, finding.location.line)
    return any(map(claim.location.overlaps, finding.places)) or (
        is_beside and bool(re.search("[a-zA-Z]", quoted))
    )


def accepting(report: Report, earlier: Report, where: str) -> Report:
    """The findings that the earlier report had stay in this one, as notes."""
    wrong_then, wrong_now = wrong_numbers(earlier.claims), wrong_numbers(report.claims)
    known = [_Gist.of(finding, wrong_then) for finding in earlier.findings]
    findings = []
    for finding in report.findings:
        gist = _Gist.of(finding, wrong_now)
        if finding.severity is not Severity.NOTE and (old := next(filter(gist.is_within, known), None)):
            known.remove(old)
            message = f"{finding.message} ({finding.severity} already {where})"
            finding = replace(
                finding, severity=Severity.NOTE, message=message, former_severity=finding.severity
            )
        findings.append(finding)
    return replace(report, findings=tuple(sorted(findings, key=lambda finding: finding.rank)))


@dataclass(frozen=True, slots=True)
class _Gist:
    subject: tuple[str, Severity]
    #: One finding can gather several faults. It is new if it has more of them, or speaks of other values.
    places: int
    figures: frozenset[str]

    @classmethod
    def of(cls, finding: Finding, wrong: Iterable[Claim]) -> "_Gist":
        said = " ".join((finding.message, *(related.message for related in finding.related)))
        subject = finding.fingerprint.partition("-")[0], finding.former_severity or finding.severity
        gathered = (claim.text for claim in wrong if claim.location in finding.places)
        return cls(subject, len(finding.related), frozenset((*re.findall(r"\d+\.\d+", said), *gathered)))

    def is_within(self, other: "_Gist") -> bool:
        return self.subject == other.subject and self.places <= other.places and self.figures <= other.figures

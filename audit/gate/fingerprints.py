"""Know a finding again by what is wrong, not by where: lines move, and tables are renumbered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256

from holdsup.audit.folder import Folder
from holdsup.audit.report import Finding, Report, Severity
from holdsup.core.records.contents import content_of


def with_fingerprints(folder: Folder, findings: Iterable[Finding]) -> Iterator[Finding]:
    """A hash of the rule, the file and the text pointed at; then a number, to tell equal ones apart."""
    seen = Counter[str]()
    for finding in sorted(findings, key=lambda finding: finding.location):
        place = finding.location
        quoted = " ".join(place.text_in(folder.line(place.file, place.line)).split())
        if not quoted and folder.has_file(folder.root / place.file):  # About a whole file: any change is new.
            content = content_of(folder.root / place.file)
            quoted = content.essence or content.sha256
        digest = sha256(ascii((finding.rule, place.file, quoted)).encode()).hexdigest()[:16]
        seen[digest] += 1
        yield replace(finding, fingerprint=f"{digest}-{seen[digest]}")


def accepting(report: Report, earlier: Report, where: str) -> Report:
    """The findings that the earlier report had stay in this one, as notes."""
    known = [_Gist.of(finding) for finding in earlier.findings]
    findings = []
    for finding in report.findings:
        gist = _Gist.of(finding)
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
    def of(cls, finding: Finding) -> "_Gist":
        said = " ".join((finding.message, *(related.message for related in finding.related)))
        subject = finding.fingerprint.partition("-")[0], finding.former_severity or finding.severity
        return cls(subject, len(finding.related), frozenset(re.findall(r"\d+\.\d+", said)))

    def is_within(self, other: "_Gist") -> bool:
        return self.subject == other.subject and self.places <= other.places and self.figures <= other.figures

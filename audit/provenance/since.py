"""`--since`: findings that an earlier revision already had do not close the gate."""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import Folder
from holdsup.audit.report import Finding, NotChecked, Report, Severity
from holdsup.core.errors import HoldsupError
from holdsup.core.records.contents import content_of
from holdsup.core.records.repository import open_repository


@contextmanager
def _package_at(root: Path, revision: str) -> Iterator[Path]:
    """A folder with the package's files as they were committed then."""
    with open_repository(root) as repository, tempfile.TemporaryDirectory(prefix="holdsup-") as earlier:
        if not repository:
            raise HoldsupError(f"--since needs a git repository with a commit, and {root} is in none")
        if not (commit := repository.resolve(revision)):
            advice = " (the clone is shallow; fetch more of it)" * repository.is_shallow
            raise HoldsupError(f"--since: no commit is named {revision}{advice}")
        for name, blob in repository.files(commit).items():
            parts = PurePosixPath(name).parts
            if not {"/", "..", ".git"}.intersection(map(str.lower, parts)) and "\\" not in name:
                with suppress(OSError):  # A missing file can only make a finding count as new.
                    Path(earlier, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(earlier, name).write_bytes(repository.read(blob) or b"")
        yield Path(earlier)


def gating_only_new(report: Report, root: Path, revision: str, audit: Callable[[Path], Report]) -> Report:
    """Audit the package as it was, too. The findings that it had then stay in the report, as notes."""
    with _package_at(root, revision) as then:
        try:
            earlier = audit(then) if all(Folder(then).has_file(then / p) for p in report.papers) else None
        except HoldsupError:
            earlier = None
        if not earlier:
            reason = f"the paper could not be audited at {revision}, so every finding counts as new"
            return replace(report, not_checked=(*report.not_checked, NotChecked("--since", reason)))
        known = [_gist(finding, earlier, then) for finding in earlier.findings]
    findings = []
    for finding in report.findings:
        gist = _gist(finding, report, root)
        if finding.severity is not Severity.NOTE and (old := next(filter(gist.is_within, known), None)):
            known.remove(old)
            message = f"{finding.message} ({finding.severity} already at {revision})"
            finding = replace(finding, severity=Severity.NOTE, message=message)
        findings.append(finding)
    findings.sort(key=lambda finding: (list(Severity).index(finding.severity), finding.location))
    return replace(report, findings=tuple(findings))


@dataclass(frozen=True, slots=True)
class _Gist:
    """What is wrong, not where: lines move, and tables are renumbered."""

    subject: tuple[str, ...]
    #: One finding can gather several faults. It is new if it has more of them, or speaks of other values.
    places: int
    figures: frozenset[str]

    def is_within(self, other: "_Gist") -> bool:
        return self.subject == other.subject and self.places <= other.places and self.figures <= other.figures


def _gist(finding: Finding, report: Report, root: Path) -> _Gist:
    place = finding.location
    line = next((s.text for s in report.source_lines if (s.file, s.line) == (place.file, place.line)), "")
    quoted = line[place.column - 1 : place.end_column - 1 if place.line == place.end_line else None]
    if not quoted and Folder(root).has_file(root / place.file):  # About a whole file: any change is new.
        content = content_of(root / place.file)
        quoted = content.essence or content.sha256
    said = " ".join((finding.message, *(related.message for related in finding.related)))
    subject = (finding.rule, finding.severity, place.file, quoted)
    return _Gist(subject, len(finding.related), frozenset(re.findall(r"\d+\.\d+", said)))

"""Number the claims, order the findings, and quote the lines that they point at."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from holdsup.audit.folder import Folder
from holdsup.audit.gate.fingerprints import with_fingerprints
from holdsup.audit.report import Claim, Finding, Location, NotChecked, Report, SourceLine

LONGEST_QUOTED_LINE = 4000
MOST_QUOTED_RELATED = 8


def assemble_report(
    folder: Folder,
    papers: tuple[str, ...],
    result_files: tuple[str, ...],
    claims: Mapping[Location, Claim],
    findings: Iterable[Finding],
    not_checked: tuple[NotChecked, ...],
) -> Report:
    numbered = {place: replace(claims[place], id=f"c{n}") for n, place in enumerate(sorted(claims), 1)}
    linked = (replace(f, claim=numbered[f.location].id) if f.location in numbered else f for f in findings)
    ordered = sorted(with_fingerprints(folder, linked), key=lambda finding: finding.rank)
    places = (place for finding in ordered for place in finding.places[: 1 + MOST_QUOTED_RELATED])
    return Report(
        papers=papers,
        result_files=result_files,
        claims=tuple(numbered.values()),
        findings=tuple(ordered),
        not_checked=not_checked,
        source_lines=tuple(
            SourceLine(file, line, folder.line(file, line)[:LONGEST_QUOTED_LINE])
            for file, line in sorted({(place.file, place.line) for place in places})
        ),
    )

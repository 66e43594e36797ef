"""Number the claims, order the findings, and quote the lines that they point at."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from holdsup.audit.folder import Folder
from holdsup.audit.gate.fingerprints import with_fingerprints
from holdsup.audit.report import Claim, Finding, Location, NotChecked, Report, SourceLine, Verdict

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
    findings = list(findings)
    claims = _contradicted_only_by_errors(claims, findings)
    numbered = {place: replace(claims[place], id=f"c{n}") for n, place in enumerate(sorted(claims), 1)}
    linked = (replace(f, claim=numbered[f.location].id) if f.location in numbered else f for f in findings)
    ordered = sorted(with_fingerprints(folder, linked, claims.values()), key=lambda finding: finding.rank)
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


def _contradicted_only_by_errors(
    claims: Mapping[Location, Claim], findings: Sequence[Finding]
) -> dict[Location, Claim]:
    """A rule that is not sure enough for an error has not contradicted the claim."""

    def is_doubtful(claim: Claim) -> bool:
        about = (finding for finding in findings if any(map(claim.location.overlaps, finding.places)))
        return claim.verdict is Verdict.CONTRADICTED and {f.stops("error") for f in about} == {False}

    return {
        place: replace(claim, verdict=Verdict.UNCHECKED, code="doubtful", reason=f"in doubt: {claim.reason}")
        if is_doubtful(claim)
        else claim
        for place, claim in claims.items()
    }


def joined(first: Report, second: Report) -> Report:
    """One report from two on different files of a package."""
    ids = {claim.id: f"c{n}" for n, claim in enumerate(second.claims, len(first.claims) + 1)}
    findings = (replace(finding, claim=finding.claim and ids[finding.claim]) for finding in second.findings)
    known = {*first.papers, *(item.subject for item in first.not_checked)}
    gaps = (item for item in second.not_checked if item.subject not in known)
    return replace(
        first,
        papers=(*first.papers, *second.papers),
        result_files=tuple(dict.fromkeys((*first.result_files, *second.result_files))),
        claims=(*first.claims, *(replace(claim, id=ids[claim.id]) for claim in second.claims)),
        findings=tuple(sorted((*first.findings, *findings), key=lambda finding: finding.rank)),
        not_checked=(*first.not_checked, *gaps),
        source_lines=(*first.source_lines, *second.source_lines),
    )

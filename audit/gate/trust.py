"""The author may have written anything in the package, so it may add to what is checked but open no gate."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from holdsup.audit.assembly import assemble_report
from holdsup.audit.declared.entries import SourcesFile
from holdsup.audit.folder import Folder
from holdsup.audit.options import Options
from holdsup.audit.report import Finding, Location, Related, Report, SetAside, Severity, Verdict

_REMEDY = "pass --trust-author, or name a configuration with --config"
#: That holdsup could place no number by itself is what sources are there to mend, and is no fault found.
_MENDED_BY_SOURCES = "nothing-checked"


def without_hints(options: Options) -> tuple[Options, dict[str, str]]:
    """The options less all that the package says on how to read its results; and what each file said."""
    config = options.config
    keys = [key for key in ("results", "names", "directions") if getattr(config, key)]
    if options.trusts_config or not keys:
        return options, {}
    bare = replace(config, results=(), names={}, directions={})
    return replace(options, config=bare), {config.file: " and ".join(keys)}


def removing_no_fault(folder: Folder, options: Options, audit: Callable[[Options], Report]) -> Report:
    """Audit with the package's hints, and again without them if it has any. What they would clear stays."""
    bare_options, hints = without_hints(options)
    report = audit(options)
    if not hints:
        return report
    bare = audit(bare_options)
    # Warnings stay too, since the caller may gate on them.
    kept = [f for f in bare.findings if f.stops("warning") and not _is_still_found(f, bare, report)]
    gaps = [gap for gap in bare.not_checked if not gap.is_remark and gap not in report.not_checked]
    gaps = gaps if options.is_strict else []
    if not kept and not gaps:
        return report
    said = " and ".join(f"the {keys} in {file}" for file, keys in hints.items())
    wrong = {place for finding in kept if finding.severity is Severity.ERROR for place in finding.places}
    claims = {claim.location: claim for claim in report.claims}
    claims |= {claim.location: claim for claim in bare.claims if claim.is_faulted and claim.location in wrong}
    replaced = {(finding.rule, finding.location) for finding in kept}
    findings = [
        *(replace(finding, message=f"{finding.message} (without {said})") for finding in kept),
        *(finding for finding in report.findings if (finding.rule, finding.location) not in replaced),
    ]
    merged = assemble_report(folder, report.papers, report.result_files, claims, findings, ())
    cleared = ", ".join(dict.fromkeys([*(f.rule for f in kept), *(gap.subject for gap in gaps)]))
    return replace(
        report,
        claims=merged.claims,
        findings=merged.findings,
        source_lines=merged.source_lines,
        not_checked=(*report.not_checked, *gaps),
        set_aside=(
            *report.set_aside,
            *(
                SetAside(file, f"its {keys}, as far as they would clear {cleared}", _REMEDY)
                for file, keys in hints.items()
            ),
        ),
    )


def removing_no_error(
    folder: Folder,
    audit: Callable[[SourcesFile | None, Options], Report],
    sources: SourcesFile | None,
    options: Options,
) -> Report:
    """Audit without the package's sources too. They may settle a doubt, but an error stays."""
    if not sources or options.trust_author:
        return audit(sources, options)
    bare, report = audit(None, replace(options, requires_sources=False)), audit(sources, options)
    errors = (f for f in bare.findings if f.stops("error") and f.rule != _MENDED_BY_SOURCES)
    kept = [finding for error in errors for finding in _cleared_part(error, bare, report)]
    if not kept:
        return report
    file, places = sources.text.name, {place for finding in kept for place in finding.places}
    remedy = "pass --trust-author, or a --review that confirms them"
    said = f" (found without {file}, which clears no error unless it is trusted or reviewed)"
    claims = {claim.location: claim for claim in report.claims}
    claims |= {
        claim.location: claim for claim in bare.claims if claim.is_faulted and claim.location in places
    }
    findings = (*(replace(finding, message=finding.message + said) for finding in kept), *report.findings)
    merged = assemble_report(folder, report.papers, report.result_files, claims, findings, ())
    cleared = ", ".join(dict.fromkeys(finding.rule for finding in kept))
    return replace(
        report,
        claims=merged.claims,
        findings=merged.findings,
        source_lines=merged.source_lines,
        set_aside=(SetAside(file, f"its sources, as far as they would clear {cleared}", remedy),),
    )


def _cleared_part(error: Finding, bare: Report, sourced: Report) -> Iterator[Finding]:
    """What of an error the sources would clear. It has no fixes, since the two readings differ."""
    faulted = [claim for claim in bare.claims if claim.is_faulted and claim.location in error.places]
    faulted = [claim for claim in faulted if claim.verdict is Verdict.CONTRADICTED] or faulted
    errors = [finding for finding in sourced.findings if finding.stops("error")]
    if not faulted:
        if not any(other.rule == error.rule and error.location in other.places for other in errors):
            yield replace(error, fixes=())
        return
    reviewed = [c.location for c in sourced.claims if (c.basis, c.verdict) == ("reviewed", Verdict.SUPPORTED)]
    still = {claim.location for claim in sourced.claims if claim.is_faulted}
    still &= {place for finding in errors for place in finding.places}
    if cleared := [claim for claim in faulted if claim.location not in (*still, *reviewed)]:
        first, *others = sorted(cleared, key=lambda claim: claim.location != error.location)
        message = error.message if first.location == error.location else first.reason
        related = tuple(Related(claim.location, claim.reason) for claim in others)
        yield Finding(error.rule, error.severity, message, first.location, related, first.evidence)


def _is_still_found(finding: Finding, bare: Report, hinted: Report) -> bool:
    """Each claim that it faults is in a finding as severe, which may be grouped or named differently."""
    faulted = {claim.location for claim in bare.claims if claim.is_faulted}.intersection(finding.places)
    rivals = [
        other
        for other in hinted.findings
        if other.severity in (Severity.ERROR, finding.severity) and (faulted or other.rule == finding.rule)
    ]
    places: set[Location] = faulted or {finding.location}
    return places <= {place for other in rivals for place in other.places}


def with_severities(report: Report, options: Options) -> Report:
    """A configuration that is not trusted can only raise them."""
    config, order = options.config, [Severity.ERROR, Severity.WARNING, Severity.NOTE, None]
    findings, refused = [], dict[str, None]()
    for finding in report.findings:
        wanted = config.severities.get(finding.rule, finding.severity)
        if order.index(wanted) > order.index(finding.severity) and not options.trusts_config:
            wanted, refused[finding.rule] = finding.severity, None
        if wanted:
            findings.append(replace(finding, severity=wanted))
    lowered = (f"{rule} = {config.severities[rule] or 'off'}" for rule in refused)
    return replace(
        report,
        findings=tuple(sorted(findings, key=lambda finding: finding.rank)),
        set_aside=(*report.set_aside, *(SetAside(config.file, entry, _REMEDY) for entry in lowered)),
    )


def untrusted_waivers(report: Report, options: Options) -> Iterator[SetAside]:
    inline = () if options.trust_author else report.waivers
    configured = () if options.trusts_config else (item.waiver for item in options.config.exemptions)
    for waivers, remedy in ((inline, "pass --trust-author"), (configured, _REMEDY)):
        for waiver in waivers:
            place = waiver.location
            yield SetAside(place.file, f"the waiver of {waiver.rule} on line {place.line}", remedy)

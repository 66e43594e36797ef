"""The sentences that several formats share."""

from collections.abc import Iterator

from holdsup.audit.report import Claim, Coverage, Evidence, Finding, Location, Report, Severity, Waiver

#: Who vouches that a claim's source is what its sentence means.
BASES = {"found": "found by holdsup", "declared": "declared by the author", "reviewed": "from a review"}


def printable(text: str) -> str:
    """Audited text must not move the cursor, change colours or reorder the line."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def place(location: Location) -> str:
    if location.page:
        return f"{location.file}, page {location.page}"
    return f"{location.file}:{location.line}:{location.column}"


def own_severity(finding: Finding) -> Severity:
    """As it was before a baseline or an earlier revision made a note of it."""
    return finding.former_severity or finding.severity


def waiver_line(waiver: Waiver) -> str:
    waived = ", ".join(f"{finding.severity} at {place(finding.location)}" for finding in waiver.findings)
    return (
        f"{waiver.rule} ({waived or 'no finding'}), by {place(waiver.location)}: "
        f"{waiver.reason or 'no reason'}"
    )


def evidence_line(item: Evidence) -> str:
    if item.value is None:
        return f"read: {item.quote or 'the image'} in {item.file} at {item.pointer}"
    return f"logged: {item.value:.8g} in {item.file} at {item.pointer}"


def evidence_left_out(owner: Claim | Finding, most: int) -> str:
    """The end of a list of evidence that the audit, or showing only `most`, has cut."""
    total = max(owner.evidence_count, len(owner.evidence))
    more = total - len(owner.evidence[:most])
    noun = "quote" if any(item.value is None for item in owner.evidence) else "logged value"
    return f"and {count(more, f'more {noun}')}" * bool(more)


def evidence_lines(owner: Claim | Finding, most: int) -> Iterator[str]:
    yield from map(evidence_line, owner.evidence[:most])
    yield from filter(None, [evidence_left_out(owner, most)])


def details(finding: Finding, most: int) -> Iterator[str]:
    """A finding's evidence and its other places, up to `most` of each."""
    yield from evidence_lines(finding, most)
    yield from (f"also {place(related.location)}: {related.message}" for related in finding.related[:most])
    if more := len(finding.related[most:]):
        yield f"and {count(more, 'more place')} (--format json lists them)"


def claim_details(claim: Claim) -> Iterator[str]:
    """Where a claim's value comes from, or what would settle it."""
    if claim.source:
        yield f"source{f' ({BASES.get(claim.basis, claim.basis)})' * bool(claim.basis)}: {claim.source}"
    if claim.reading:
        yield f"that is: {claim.reading}"
    if claim.next_step:
        yield f"next step: {claim.next_step}"
    yield from (f"candidate: {candidate.value:.8g} from {candidate.source}" for candidate in claim.candidates)


def review_line(review: Coverage) -> str:
    if not review.tasks:
        return "method and conclusions were not read; `holdsup review` has a model or an agent read them"
    unsure = sum(task.outcome == "cannot tell" for task in review.tasks)
    return (
        f"{review.reviewer or 'a reviewer'} examined {review.examined} of {count(len(review.tasks), 'task')}"
        + f", and could not tell in {unsure}" * bool(unsure)
        + f"; {count(review.awaiting, 'concern')} still to be read again" * bool(review.awaiting)
    )


def caveats(report: Report, most_gaps: int | None = None) -> Iterator[tuple[str, str]]:
    """What a reader must know before trusting a pass, each with its kind."""
    yield from (("configured", line) for line in report.configuration)
    yield from (("waived", waiver_line(waiver)) for waiver in report.waivers)
    yield from (("set aside", f"{item.file}: {item.entry}; {item.remedy}") for item in report.set_aside)
    if report.review:
        yield "review", review_line(report.review)
    gaps = report.not_checked[:most_gaps]
    yield from (("not checked", f"{item.subject}: {item.reason}") for item in gaps)
    if more := len(report.not_checked) - len(gaps):
        yield "not checked", f"{more} more (--format json lists them)"


def excerpt(source: str, location: Location, width: int) -> tuple[str, str, str]:
    """A paragraph is often one line, so give only what is before, in and after the span."""
    start = location.column - 1
    end = location.end_column - 1 if location.end_line == location.line else len(source)
    left = max(0, min(start - width // 2, len(source) - width))
    right = left + width
    after = source[min(end, right) : right] + "…" * (right < len(source))
    return "…" * (left > 0) + source[left:start], source[start : min(end, right)], after

"""Turn wrong numbers into findings: one cause gives one finding."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.claims.respelling import respelt
from holdsup.audit.report import Claim, Finding, Fix, Related, Severity, Verdict


def finding_on(rule: str, claims: Sequence[Claim]) -> Finding:
    """One finding for claims that are wrong for one cause. It is an error if any is contradicted."""
    first, *others = sorted(claims, key=lambda claim: claim.verdict is not Verdict.CONTRADICTED)
    severity = Severity.ERROR if first.verdict is Verdict.CONTRADICTED else Severity.WARNING
    related = tuple(Related(claim.location, claim.reason) for claim in others)
    return Finding(
        rule,
        severity,
        first.reason,
        first.location,
        related,
        first.evidence,
        evidence_count=first.evidence_count,
    )


def first_faults(case: Case) -> list[Checked]:
    """The wrong numbers that do not merely follow from another."""
    return [item for item in case.numbers if item.is_wrong and not item.cause]


def is_shown_wrong(item: Checked) -> bool:
    return item.verdict is Verdict.CONTRADICTED


def _place(fault: Checked) -> Hashable:
    """The wrong cells of one table usually have one cause, and so do the doubtful numbers of one passage."""
    if fault.entry:
        return fault.stated.grid
    return fault.mention.sentence.passage if fault.mention and not is_shown_wrong(fault) else fault


def grouped_findings(rule: str, case: Case, faults: Iterable[Checked]) -> Iterator[Finding]:
    groups: dict[Hashable, list[Checked]] = defaultdict(list)
    first_places: dict[float, Hashable] = {}
    for fault in faults:
        place = _place(fault)
        # A number repeated through the text is one fault.
        groups[place if fault.entry else first_places.setdefault(fault.number.value, place)].append(fault)
    for group in groups.values():
        first, *others = sorted(group, key=lambda fault: (not is_shown_wrong(fault), -_size(fault)))
        is_shown = any(map(is_shown_wrong, (*group, *_following(case, group))))
        severity = Severity.ERROR if is_shown else Severity.WARNING
        related = (
            *(Related(other.number.location, other.reason) for other in others),
            *consequences(case, group),
        )
        fixes = tuple(_fixes(case, group))
        yield Finding(
            rule,
            severity,
            first.reason,
            first.number.location,
            related,
            first.evidence,
            fixes=fixes,
            evidence_count=first.verification.evidence_count,
        )


def _size(fault: Checked) -> float:
    """How far off it is, as a share of the larger value."""
    printed, logged = fault.number.value, fault.expected or 0.0
    return abs(printed - logged) / (max(abs(printed), abs(logged)) or 1)


def consequences(case: Case, faults: Sequence[Checked]) -> Iterator[Related]:
    return (Related(item.number.location, item.reason) for item in _following(case, faults))


def _following(case: Case, faults: Sequence[Checked]) -> Iterator[Checked]:
    """The numbers that repeat these faults or are computed from them."""
    for item in case.numbers:
        cause = item.cause
        while cause and cause not in faults:
            cause = cause.cause
        if cause:
            yield item


def _fixes(case: Case, faults: Sequence[Checked]) -> Iterator[Fix]:
    """A misplaced number has none: it may be its label that is wrong."""
    certain = [fault for fault in faults if _is_certain(fault, first_faults(case))]
    declared = [item for item in (*faults, *_following(case, faults)) if item.proposal.basis == "declared"]
    for item in dict.fromkeys((*certain, *_following(case, certain), *declared)):
        place = item.number.location
        written = place.text_in(case.folder.line(place.file, place.line))
        # Which bound to state is the author's choice.
        if item.expected is None or item.number.bound in ("above", "below"):
            continue
        if replacement := respelt(written, item.expected, may_lose_its_sign=item in declared):
            yield Fix(place, replacement)


def _is_certain(fault: Checked, faults: Sequence[Checked]) -> bool:
    """Two faults in one row or sentence may be a swap, or values of a subset that the labels leave unsaid."""

    def place(item: Checked) -> object:
        return item.entry.row if item.entry else item.mention and item.mention.sentence

    is_alone = all(other is fault or place(other) is not place(fault) for other in faults)
    is_logged = not fault.verification.is_internal and fault.kind != "spread"
    return bool(fault.proposal.source) and not fault.proposal.instead and is_logged and is_alone

"""Turn wrong numbers into findings: one cause gives one finding."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from holdsup.audit.binding.outcome import Binding, Outcome
from holdsup.audit.case import Case
from holdsup.audit.claims.respelling import respelt
from holdsup.audit.report import Finding, Fix, Related, Severity


def first_faults(case: Case) -> list[Binding]:
    """The wrong numbers that do not merely follow from another."""
    return [binding for binding in case.bindings if binding.is_wrong and not binding.cause]


def is_shown_wrong(binding: Binding) -> bool:
    return binding.is_sure and not binding.is_last_digit_slip


def _place(case: Case, fault: Binding) -> Hashable:
    """The wrong cells of one table usually have one cause, and so do the doubtful numbers of one passage."""
    if fault.entry:
        return next(table for table in case.tables if fault.entry in table.grid.entries)
    return fault.mention.sentence.passage if fault.mention and not is_shown_wrong(fault) else fault


def grouped_findings(rule: str, case: Case, faults: Iterable[Binding]) -> Iterator[Finding]:
    groups: dict[Hashable, list[Binding]] = defaultdict(list)
    first_places: dict[float, Hashable] = {}
    for fault in faults:
        place = _place(case, fault)
        # A number repeated through the text is one fault.
        groups[place if fault.entry else first_places.setdefault(fault.number.value, place)].append(fault)
    for group in groups.values():
        first, *others = sorted(group, key=lambda fault: (not is_shown_wrong(fault), -_size(fault)))
        severity = Severity.ERROR if is_shown_wrong(first) else Severity.WARNING
        related = (
            *(Related(other.number.location, other.reason) for other in others),
            *consequences(case, group),
        )
        fixes = tuple(_fixes(case, group))
        yield Finding(
            rule, severity, first.reason, first.number.location, related, first.evidence, fixes=fixes
        )


def _size(fault: Binding) -> float:
    """How far off it is, as a share of the larger value."""
    printed, logged = fault.number.value, fault.expected or 0.0
    return abs(printed - logged) / (max(abs(printed), abs(logged)) or 1)


def consequences(case: Case, faults: Sequence[Binding]) -> Iterator[Related]:
    return (Related(binding.number.location, binding.reason) for binding in _following(case, faults))


def _following(case: Case, faults: Sequence[Binding]) -> Iterator[Binding]:
    """The numbers that repeat these faults or are computed from them."""
    for binding in case.bindings:
        cause = binding.cause
        while cause and cause not in faults:
            cause = cause.cause
        if cause:
            yield binding


def _fixes(case: Case, faults: Sequence[Binding]) -> Iterator[Fix]:
    """A misplaced number has none: it may be its label that is wrong."""
    certain = [fault for fault in faults if _is_certain(fault, first_faults(case))]
    for binding in (*certain, *_following(case, certain)):
        place = binding.number.location
        written = place.text_in(case.folder.line(place.file, place.line))
        if binding.expected is not None and (replacement := respelt(written, binding.expected)):
            yield Fix(place, replacement)


def _is_certain(fault: Binding, faults: Sequence[Binding]) -> bool:
    """Two faults in one row or sentence may be a swap, or values of a subset that the labels leave unsaid."""

    def place(binding: Binding) -> object:
        return binding.entry.row if binding.entry else binding.mention and binding.mention.sentence

    is_alone = all(other is fault or place(other) is not place(fault) for other in faults)
    is_logged = len(fault.facts) > (fault.kind == "derived") and fault.kind != "spread"
    return fault.is_sure and fault.outcome is Outcome.DIFFERS and is_logged and is_alone

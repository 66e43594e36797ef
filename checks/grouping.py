"""Turn wrong numbers into findings: one cause gives one finding."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Related, Severity


def first_faults(case: Case) -> list[Binding]:
    """The wrong numbers that do not merely follow from another."""
    return [binding for binding in case.bindings if binding.is_wrong and not binding.cause]


def is_shown_wrong(binding: Binding) -> bool:
    return binding.is_sure and not binding.is_last_digit_slip


def by_place(case: Case, binding: Binding) -> Hashable:
    """Sure faults go by row or by number. Doubtful ones more likely share a cause, so go by table or passage."""
    if binding.entry:
        return (
            binding.entry.row
            if is_shown_wrong(binding)
            else next(t for t in case.tables if binding.entry in t.grid.entries)
        )
    return (
        binding.number.value
        if is_shown_wrong(binding) or not binding.mention
        else binding.mention.sentence.passage
    )


def grouped_findings(
    rule: str, case: Case, faults: Iterable[Binding], cause_of: Callable[[Case, Binding], Hashable] = by_place
) -> Iterator[Finding]:
    groups: dict[Hashable, list[Binding]] = defaultdict(list)
    homes: dict[float, Hashable] = {}
    for fault in faults:
        # A number repeated through the paper is one fault.
        key = cause_of(case, fault)
        groups[key if fault.entry else homes.setdefault(fault.number.value, key)].append(fault)
    for group in groups.values():
        first, *others = sorted(group, key=lambda fault: not is_shown_wrong(fault))
        severity = Severity.ERROR if is_shown_wrong(first) else Severity.WARNING
        related = (
            *(Related(other.number.location, other.reason) for other in others),
            *consequences(case, group),
        )
        yield Finding(rule, severity, first.reason, first.number.location, related, first.evidence)


def consequences(case: Case, faults: Sequence[Binding]) -> Iterator[Related]:
    """The numbers that repeat these faults or are computed from them."""
    for binding in case.bindings:
        cause = binding.cause
        while cause and cause not in faults:
            cause = cause.cause
        if cause:
            yield Related(binding.number.location, binding.reason)

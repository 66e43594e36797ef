"""What the rules about references share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.case import Case
from holdsup.audit.folder import Folder
from holdsup.audit.options import Lookup
from holdsup.audit.references.fields import corrected_entry, corrected_field
from holdsup.audit.references.judgement import Judgement, Trouble
from holdsup.audit.references.review import Review, review_references
from holdsup.audit.report import Finding, Fix, Related, Severity


@dataclass(frozen=True, slots=True)
class _Reviewer:
    """Equal for one paper, so that the folder runs it once for all the rules."""

    paper: Path
    lookup: Lookup

    def __call__(self, folder: Folder) -> Review:
        return review_references(folder, self.paper, self.lookup)


def review_of(case: Case) -> Review:
    return case.folder.parsed(_Reviewer(case.folder.root / case.paper.file, case.options.lookup))


def fault_findings(rule: str, review: Review, trouble: Trouble) -> Iterator[Finding]:
    """One finding for each entry whose chief fault is of this kind."""
    for judgement in review.judgements:
        if not judgement.faults or judgement.faults[0].trouble is not trouble:
            continue
        entry, record = judgement.entry, judgement.record
        first, *others = judgement.faults
        related = [Related(entry.place_of(fault.part), fault.message) for fault in others]
        if record:
            related.append(
                Related(entry.location, f"as {record.source} has it: {corrected_entry(entry, record)}")
            )
        message, fixes = f"{entry.key}: {first.message}", tuple(_fixes(judgement))
        yield Finding(rule, first.severity, message, judgement.location, tuple(related), fixes=fixes)


def _fixes(judgement: Judgement) -> Iterator[Fix]:
    entry, record = judgement.entry, judgement.record
    for fault in judgement.faults:
        is_certain = fault.is_sure and fault.trouble is Trouble.MISCITED and fault.part in entry.places
        if record and entry.kind and is_certain and (value := corrected_field(record, fault.part)):
            yield Fix(entry.places[fault.part], value)


def one_finding(rule: str, severity: Severity, places: Sequence[Related]) -> Iterator[Finding]:
    if places:
        yield Finding(rule, severity, places[0].message, places[0].location, tuple(places[1:]))

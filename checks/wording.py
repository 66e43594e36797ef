"""What the rules about wording share."""

from collections.abc import Iterator, Sequence

from holdsup.audit.case import Case
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict


def unsupported(
    rule: str, places: Sequence[Text], reason: str, severity: Severity = Severity.WARNING
) -> Iterator[Claim | Finding]:
    """A claim for each place, and one finding for them all."""
    yield from (Claim("statement", str(text), text.location, Verdict.UNSUPPORTED, reason) for text in places)
    if places:
        related = tuple(Related(text.location, "it is said here too") for text in places[1:])
        yield Finding(rule, severity, f'the text says "{places[0]}"; {reason}', places[0].location, related)


def names_of_evidence(case: Case) -> str:
    """In lower case: the names of all logged values and their files, and all that the tables say."""
    cells = (cell.text.string for table in case.paper.tables for row in table.rows for cell in row.cells)
    captions = (table.grid.caption for table in case.tables)
    return " ".join((*case.index.by_name, *case.results.files, *cells, *captions)).lower()


def has_evidence(case: Case) -> bool:
    """Without logs that the paper draws on, the lack of one measure shows nothing."""
    return any(item.agrees for item in case.numbers)

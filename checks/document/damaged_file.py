"""A result file or the paper's source is damaged.

Examples: a JSON file cut short by a crash. A brace or a $ that is never closed.

The rest of the package is still audited: the other lines of a table or of JSON Lines, and the paper around
the typo. Claims that needed the damaged part may be unchecked.
Ragged rows in a table that no claim draws on are a note.

Remedy: repair the file at the place shown.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Related, Severity

NAME = "damaged-file"
MODE = "missing or damaged evidence"


def check(case: Case) -> Iterator[Finding]:
    files: dict[str, list[Related]] = defaultdict(list)
    for damage in (*case.paper.damage, *case.results.damage):
        files[damage.location.file].append(Related(damage.location, damage.message))
    # One faulty script damages every file that it writes in the same way.
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file, (first, *_) in files.items():
        alike[PurePosixPath(file).suffix, first.message].append(file)
    relied_on = {evidence.file for claim in case.claims.values() for evidence in claim.evidence}
    ragged = {file for file, (first, *_) in files.items() if "the header's" in first.message}
    # The rest of a table was read, so it can be seen that the paper draws on other files instead.
    aside = ragged - relied_on if relied_on else set()
    for file, *more in alike.values():
        first, *others = (place for name in (file, *more) for place in files[name])
        message = f"{file} is damaged: {first.message}" + f"; {len(more)} more like it" * bool(more)
        severity = Severity.NOTE if {file, *more} <= aside else Severity.WARNING
        yield Finding(NAME, severity, message, first.location, tuple(others))

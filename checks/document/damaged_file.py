"""A result file or the paper's source is damaged.

Examples: a JSON file cut short by a crash. A brace or a $ that is never closed.

The rest of the package is still audited: the other lines of a table or of JSON Lines, and the paper around
the typo. Claims that needed the damaged part may be unchecked.

Remedy: repair the file at the place shown.
"""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Related, Severity

NAME = "damaged-file"


def check(case: Case) -> Iterator[Finding]:
    files: dict[str, list[Related]] = defaultdict(list)
    for damage in (*case.paper.damage, *case.results.damage):
        files[damage.location.file].append(Related(damage.location, damage.message))
    for file, (first, *others) in files.items():
        yield Finding(
            NAME, Severity.WARNING, f"{file} is damaged: {first.message}", first.location, tuple(others)
        )

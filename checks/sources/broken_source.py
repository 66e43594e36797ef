"""An entry of holdsup.sources.toml attaches to nothing, or its source cannot be evaluated.

Example: source = 'read("old/metrics.json", "/accuracy")', after the folder was renamed.

A source is also refused if it could give any value that its author likes: one with a constant, with a
threshold that the paper does not print, with a filter on the measured field, or that reads a paper or notes.

Remedy: mend the entry; the message gives the nearest real words, file, field or level.
"""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.declared.attachment import file_of
from holdsup.audit.declared.entries import nearest
from holdsup.audit.declared.proposals import proposal_of
from holdsup.audit.report import Finding, Location, Related, Severity

NAME = "broken-source"
MODE = "missing or damaged evidence"


def check(case: Case) -> Iterator[Finding]:
    if not (declared := case.declared):
        return
    for damage in (*declared.file.malformed, *declared.loose):
        yield Finding(NAME, Severity.ERROR, damage.message, damage.location)
    for entry in declared.file.entries:
        if not case.folder.has_file(case.folder.root / file_of(entry)):
            advice = nearest(entry.file, map(case.folder.name_of, case.folder.files[:3000]))
            message = f"the package has no file {entry.file}{advice}"
            yield Finding(NAME, Severity.ERROR, message, declared.file.locate(entry, "file"))
    claims = [
        *(
            (item.claim, declared.numbers[item.stated])
            for item in case.numbers
            if item.stated in declared.numbers
        ),
        *((case.tested("comparison", text, proposal_of(own)), own) for text, own in declared.statements),
    ]
    failing: dict[Location, list[Related]] = defaultdict(list)
    for claim, declaration in claims:
        if claim.code == "bad-source":
            failing[declared.locate(declaration)].append(Related(claim.location, claim.reason))
    for place, related in failing.items():
        message = related[0].message.replace("its source", "this source", 1)
        yield Finding(NAME, Severity.ERROR, message, place, tuple(related))

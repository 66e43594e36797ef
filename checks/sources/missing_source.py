"""A package declares sources, and a reported result has none.

Example: a row is added to a table, and its entry in holdsup.sources.toml does not list it.

Every decimal, and every number with a unit, counts as a result,
unless it is a setting or credited to other work.
An entry may give skip = "reason" in place of a source. Such numbers stay unchecked, and a note lists them.
Under --require-sources the file must be there, and a skip counts only with --trust-author.

Remedy: run `holdsup pin`, and fill in the entries that it lists.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from holdsup.audit.case import Case
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.declared.entries import FILE_NAME
from holdsup.audit.report import Finding, Location, Related, Severity

NAME = "missing-source"
MODE = "missing or damaged evidence"
MOST_NAMED = 4


def check(case: Case) -> Iterator[Finding]:
    if not (declared := case.declared):
        if case.options.requires_sources:
            message = f"sources are required, and there is no {FILE_NAME}; `holdsup pin` starts one"
            yield Finding(NAME, Severity.ERROR, message, Location(case.paper.file, 1, 1, 1, 2))
        return
    together: dict[object, list[NumberClaim]] = defaultdict(list)
    for claim in (claim for claim in declared.places.results if claim not in declared.numbers):
        place = claim.entry.row if claim.entry else claim.mention and claim.mention.sentence
        together[place or claim].append(claim)
    skips = ((claim.number, own.skip) for claim, own in declared.numbers.items() if own.skip)
    skipped = [Related(number.location, f"{number}: {reason}") for number, reason in skips]
    yield from (_unsourced(items, declared.file.text.name) for items in together.values())
    if skipped:
        counts = case.options.trust_author or not case.options.requires_sources
        message = f"the author skips {len(skipped)} of the numbers, such as {skipped[0].message}"
        message += "" if counts else " (sources are required, so that takes --trust-author)"
        severity = Severity.NOTE if counts else Severity.ERROR
        yield Finding(NAME, severity, message, skipped[0].location, tuple(skipped[1:]))


def _unsourced(items: Sequence[NumberClaim], file: str) -> Finding:
    first, *others = sorted(items, key=lambda item: bool(item.owner))
    named = ", ".join(str(item.number) for item in items[:MOST_NAMED]) + ", ..." * (len(items) > MOST_NAMED)
    row = f' in the row "{first.entry.row.name}"' if first.entry else ""
    related = tuple(Related(item.number.location, f"nor for {item.number}") for item in others)
    message = f"{file} gives no source for {named}{row}; `holdsup pin` lists what to fill in"
    return Finding(NAME, Severity.ERROR, message, first.number.location, related)

"""The paper reports the best of several runs and leaves the others out.

Example: seeds 1 to 5 were run, and the table gives seed 3, the highest, without saying so.

The best of many runs is higher than the method's true level. A value is reported when it is the best of
at least three seeds, or of four unreported runs that its labels fit equally, and the same holds for
at least half of such cells in its table. A paper that says it reports the best is taken at its word.

Remedy: report the mean and spread of all runs, or say how the run was chosen.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.proposers.comparisons.duels import is_baseline, polarity
from holdsup.audit.report import Finding, Related, Severity
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import COSTS
from holdsup.audit.words import meaning_of, tokens_of

NAME = "best-of-many"
MODE = "selective reporting"
_TRIES = frozenset({"run", "trial", "attempt", "try", "exp", "experiment"})
_DISCLOSED = (
    r"best[- ](?:of|across|over|performing)|\bbest (?:\w+ ){0,2}(?:run|seed|configuration|setting|trial)"
    r"|grid search|\btuned?\b"
)


def check(case: Case) -> Iterator[Finding]:
    if case.says(_DISCLOSED):
        return
    reported = {result.key for item in case.numbers for result in item.results}
    found = []
    for table in case.tables:
        chosen: list[tuple[Checked, int]] = []
        for entry, cell in table.values.items():
            direction = polarity(cell, entry.column.labels, table.directions)
            is_a_merit = cell.is_one_result and direction and not meaning_of(cell.results[0].measure) & COSTS
            if (
                not is_a_merit
                or entry.number.text.string.startswith("+")
                or is_baseline(entry.labels)
                or _names_its_seed(case, cell.results[0], entry.labels)
            ):
                continue
            if others := _left_out(case, cell, reported):
                is_best = all(direction * (cell.results[0].value - other) > 0 for other in others)
                chosen.append((cell, len(others) * is_best))
        # Among many cells, some are the best of their runs by luck.
        best = [(cell, beaten) for cell, beaten in chosen if beaten]
        for cell, beaten in best if 2 * len(best) >= len(chosen) else ():
            if (own := cell.entry) and own.row.label_text:
                message = (
                    f'{cell.number} for "{own.row.name}" is the best of {beaten + 1} runs '
                    f"({cell.results[0]}); the others are not reported"
                )
                found.append(Related(own.row.label_text.location, message))
    if found:
        yield Finding(NAME, Severity.WARNING, found[0].message, found[0].location, tuple(found[1:]))


def _names_its_seed(case: Case, result: Result, labels: str) -> bool:
    """The paper says which seed it reports, and uses no other: so it did not pick by result."""
    number = result.place.repeat.rpartition(" ")[2]
    seeds = {
        f.place.repeat
        for table in case.tables
        for cell in table.values.values()
        for f in cell.results
        if f.place.repeat
    }
    return bool(number) and (
        number in tokens_of(labels) or (len(seeds) == 1 and case.says(rf"\bseed\W{{1,3}}{number}\b"))
    )


def _left_out(case: Case, cell: Checked, reported: set[int]) -> list[float]:
    result = cell.results[0]
    mean = case.index.repeated(result) if result.place.repeat else None
    repeats = list(mean.samples) if mean else []
    if len(repeats) >= 3 and result.value in repeats:
        repeats.remove(result.value)
        return repeats
    stem = [token for name in result.names for token in tokens_of(name) if not token[0].isdigit()]
    runs = [
        peer.value
        for *_, peer in case.index.siblings(result)
        if peer.key not in reported
        and _is_another_try(result, peer)
        and stem == [token for name in peer.names for token in tokens_of(name) if not token[0].isdigit()]
    ]
    return runs if len(runs) >= 3 else []


def _is_another_try(result: Result, peer: Result) -> bool:
    """The epochs of a run, and the levels of a sweep in one file, are not further tries."""
    differing = set(result.names) ^ set(peer.names)
    return result.file != peer.file or all(_TRIES.intersection(tokens_of(name)) for name in differing)

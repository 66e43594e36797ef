"""The paper reports the best of several runs and leaves the others out.

Example: seeds 1 to 5 were run, and the table gives seed 3, the highest, without saying so.

The best of many runs is higher than the method's true level. A value is reported when it is the best of
at least three seeds, or of four unreported runs that its labels fit equally, and the same holds for
at least half of such cells in its table. A paper that says it reports the best is taken at its word.

Remedy: report the mean and spread of all runs, or say how the run was chosen.
"""

from collections.abc import Iterator

from holdsup.audit.binding.duels import is_baseline, polarity
from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Related, Severity
from holdsup.audit.results.facts import Fact
from holdsup.audit.vocabulary import COSTS, STEPS
from holdsup.audit.words import meaning_of, tokens_of

NAME = "best-of-many"
MODE = "selective reporting"
_DISCLOSED = (
    r"best[- ](?:of|across|over|performing)|\bbest (?:\w+ ){0,2}(?:run|seed|configuration|setting|trial)"
    r"|grid search|\btuned?\b"
)


def check(case: Case) -> Iterator[Finding]:
    if case.says(_DISCLOSED):
        return
    reported = {fact.key for binding in case.bindings for fact in binding.facts}
    found = []
    for table in case.tables:
        chosen: list[tuple[Binding, int]] = []
        for entry, cell in table.values.items():
            direction = polarity(cell, entry.column.labels)
            is_a_merit = (
                cell.agrees
                and cell.kind == "number"
                and direction
                and not meaning_of(cell.facts[0].metric) & COSTS
            )
            if (
                not is_a_merit
                or is_baseline(entry.labels)
                or _names_its_seed(case, cell.facts[0], entry.labels)
            ):
                continue
            if others := _left_out(case, cell, reported):
                is_best = all(direction * (cell.facts[0].value - other) > 0 for other in others)
                chosen.append((cell, len(others) * is_best))
        # Among many cells, some are the best of their runs by luck.
        best = [(cell, beaten) for cell, beaten in chosen if beaten]
        for cell, beaten in best if 2 * len(best) >= len(chosen) else ():
            if (own := cell.entry) and own.row.label_text:
                message = (
                    f'{cell.number} for "{own.row.name}" is the best of {beaten + 1} runs '
                    f"({cell.facts[0].place}); the others are not reported"
                )
                found.append(Related(own.row.label_text.location, message))
    if found:
        yield Finding(NAME, Severity.WARNING, found[0].message, found[0].location, tuple(found[1:]))


def _names_its_seed(case: Case, fact: Fact, labels: str) -> bool:
    """The paper says which seed it reports, and uses no other: so it did not pick by result."""
    number = fact.replicate.rpartition(" ")[2]
    seeds = {
        f.replicate
        for table in case.tables
        for cell in table.values.values()
        for f in cell.facts
        if f.replicate
    }
    return bool(number) and (
        number in tokens_of(labels) or (len(seeds) == 1 and case.says(rf"\bseed\W{{1,3}}{number}\b"))
    )


def _left_out(case: Case, cell: Binding, reported: set[int]) -> list[float]:
    fact = cell.facts[0]
    repeats = list(case.catalogue.repeats_of(fact)) if fact.replicate else []
    if len(repeats) >= 3 and fact.value in repeats:
        repeats.remove(fact.value)
        return repeats
    stem = [token for name in fact.names for token in tokens_of(name) if not token[0].isdigit()]
    runs = [
        peer.value
        for peer in cell.peers
        if peer.key not in reported
        and not _is_on_one_curve(fact, peer)
        and stem == [token for name in peer.names for token in tokens_of(name) if not token[0].isdigit()]
    ]
    return runs if len(runs) >= 3 else []


def _is_on_one_curve(fact: Fact, peer: Fact) -> bool:
    """The earlier epochs or steps of a run are not further runs."""
    differing = set(fact.names) ^ set(peer.names)
    return fact.file == peer.file and all(meaning_of(name) & STEPS for name in differing)

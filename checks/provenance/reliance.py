"""Which of the paper's numbers rest on which result files."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Related, Verdict

MOST_RELATED = 10


def resting_on(case: Case) -> dict[str, list[Binding]]:
    """For each file of the package, the results in the paper that it bears out."""
    resting: dict[str, list[Binding]] = {}
    for binding in case.bindings:
        if binding.agrees and binding.kind != "setting":
            origins = (origin for fact in binding.facts for origin in fact.origins() if not origin.is_setting)
            for file in dict.fromkeys(origin.file for origin in origins):
                resting.setdefault(file, []).append(binding)
    return {file: resting[file] for file in case.results.files if file in resting}


def quoting(case: Case, file: str, pointers: Collection[str]) -> list[Binding]:
    """The results in the paper that these values of the file bear out."""
    return [
        binding
        for binding in resting_on(case).get(file, ())
        if any(o.file == file and o.pointer in pointers for fact in binding.facts for o in fact.origins())
    ]


def affected(bindings: Iterable[Binding]) -> tuple[Related, ...]:
    related = (Related(binding.number.location, f"{binding.number} rests on it") for binding in bindings)
    return tuple(dict.fromkeys(related))[:MOST_RELATED]


def overruled(bindings: Iterable[Binding], verdict: Verdict, reason: str) -> list[Claim]:
    return [replace(binding.claim, verdict=verdict, reason=reason) for binding in bindings]


def listed(files: Collection[str]) -> str:
    first, *others = files
    return f"{first} (and {len(others)} more file{'s' * (len(others) > 1)})" if others else first

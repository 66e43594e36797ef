"""Which of the paper's numbers rest on which result files."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.report import Claim, Related, Verdict

MOST_RELATED = 10


def resting_on(case: Case) -> dict[str, list[Checked]]:
    """For each file of the package, the results in the paper that it bears out."""
    resting: dict[str, list[Checked]] = {}
    for item in case.numbers:
        if item.agrees and item.kind != "setting":
            origins = (
                origin for result in item.results for origin in result.origins() if not origin.is_setting
            )
            for file in dict.fromkeys(origin.file for origin in origins):
                resting.setdefault(file, []).append(item)
    return {file: resting[file] for file in case.results.files if file in resting}


def quoting(case: Case, file: str, pointers: Collection[str]) -> list[Checked]:
    """The results in the paper that these values of the file bear out."""
    return [
        item
        for item in resting_on(case).get(file, ())
        if any(o.file == file and o.pointer in pointers for result in item.results for o in result.origins())
    ]


def affected(numbers: Iterable[Checked]) -> tuple[Related, ...]:
    related = (Related(item.number.location, f"{item.number} rests on it") for item in numbers)
    return tuple(dict.fromkeys(related))[:MOST_RELATED]


def overruled(numbers: Iterable[Checked], verdict: Verdict, reason: str) -> list[Claim]:
    return [replace(item.claim, verdict=verdict, reason=reason) for item in numbers]


def listed(files: Collection[str]) -> str:
    first, *others = files
    return f"{first} (and {len(others)} more file{'s' * (len(others) > 1)})" if others else first

"""Two runs that the text compares were scored on different data.

Example: "11.8 against 14.3 for the baseline", where one run logged `n_val: 1900` and the other `n_val: 5200`.

It reads the name and the size of the validation or test data, where both runs log them. It speaks only if
the paper says that the data were the same.

Remedy: score both on the same data, or say how they differ.
"""

from collections.abc import Iterator
from itertools import combinations

from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Related, Severity
from holdsup.audit.words import meaning_of
from holdsup.checks.code.findings import phrases
from holdsup.checks.gains.run_fields import differing, reported_runs

NAME = "different-test-data"
MODE = "invalid gains"
_SAME = (
    r"\b(?:same|identical) (?:held-out |validation |test |evaluation |dev\w* )+(?:sets?|splits?|data|files?)"
)
_SPLITS = meaning_of("validation test evaluation dev")
_DATA = meaning_of("file path set split data dataset n number size sample example")


def check(case: Case) -> Iterator[Finding]:
    promises = phrases(case, _SAME)
    runs = reported_runs(case) if promises else {}
    for first, second in combinations(runs, 2):
        is_compared = first.mention and second.mention and first.mention.sentence is second.mention.sentence
        keys = sorted(filter(_names_the_data, differing(runs[first], runs[second]))) if is_compared else []
        said = meaning_of(first.mention.sentence.text.string) if first.mention else frozenset()
        # "0.9 on CIFAR and 0.8 on SVHN" names its two data sets.
        is_disclosed = any(meaning_of(runs[first][key]) <= said for key in keys) or any(
            meaning_of(key) & {"dataset", "task"}
            for key in differing(runs[first], runs[second])
            if key not in keys
        )
        if keys and not is_disclosed:
            found = ", ".join(f"{key} is {runs[first][key]} and {runs[second][key]}" for key in keys)
            message = f'the text says "{promises[0]}", but for {first.number} and {second.number}, {found}'
            related = tuple(Related(item.number.location, item.reason) for item in (first, second))
            evidence = (*first.evidence, *second.evidence)
            yield Finding(NAME, Severity.WARNING, message, promises[0].location, related, evidence)
            return


def _names_the_data(key: str) -> bool:
    words = meaning_of(key)
    return bool(words & _SPLITS and words & _DATA) and words <= _SPLITS | _DATA

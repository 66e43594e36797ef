"""Saved splits share examples.

Example: splits.json lists the indices of "train" and "test", and 40 are in both.

Splits are read from files named for them (split, fold, indices, ids): lists under keys such as `train_idx`,
one file a part, or a table with an id and a split column. Folds, seeds and data sets are kept apart. Training
examples in the test set are an error, and an overlap with the validation set is a warning. Parts that may be
numbered separately, as positions in two different files are, are listed as not checked.

Remedy: split once, before anything else, and run again.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.provenance.ledger import start_of
from holdsup.audit.provenance.splits import Part, read_splits
from holdsup.audit.report import Finding, NotChecked, Related, Severity

NAME = "overlapping-splits"
MODE = "leakage"
_PAIRS = (
    ("training", "test", Severity.ERROR),
    ("validation", "test", Severity.WARNING),
    ("training", "validation", Severity.WARNING),
)


def check(case: Case) -> Iterator[Finding | NotChecked]:
    found = case.folder.parsed(read_splits)
    yield from found.not_checked
    for first, second, severity in _PAIRS:
        overlaps = []
        for one, other in ((s[first], s[second]) for s in found.splits if first in s and second in s):
            if one.members.isdisjoint(other.members):
                continue
            if _may_be_numbered_separately(one, other):
                yield NotChecked(other.file, f"its {second} set may be numbered apart from the {first} set")
            else:
                overlaps.append(Related(start_of(other.file), _describe(one, other)))
        if overlaps:
            yield Finding(NAME, severity, overlaps[0].message, overlaps[0].location, tuple(overlaps[1:]))


def _may_be_numbered_separately(one: Part, other: Part) -> bool:
    """Both start near zero; and one stops well short, or both just count their rows, or both are sparse.

    Sparse samples of two equally large files look just like two independent samples of one.
    """
    numbers = [sorted(m for m in part.members if isinstance(m, float)) for part in (one, other)]
    if not all(numbers) or any(part[0] > 5 * part[-1] / len(part) + 1 for part in numbers):
        return False
    ends = sorted(part[-1] for part in numbers)
    are_all_rows = all(part[-1] - part[0] + 1 == len(part) for part in numbers)
    is_one_pool = len(one.members | other.members) > (ends[1] + 1) / 2
    return ends[0] < 0.8 * ends[1] or are_all_rows or not is_one_pool


def _describe(one: Part, other: Part) -> str:
    shared = one.members & other.members
    example = min(f"{m:.0f}" if isinstance(m, float) else str(m) for m in shared)
    elsewhere = f" of {one.file}" if one.file != other.file else ""
    return (
        f"the {one.role} set{elsewhere} holds {len(shared)} of the {len(other.members)} {other.role} "
        f"examples in {other.file}, such as {example:.60}"
    )

"""Running a recorded command again gives other results (only with `--rerun`).

Example: the paper gives 0.912, as results.json does, and replaying `python train.py` writes 0.874.

A value agrees if it is within the tolerance, a share of its size (1% unless `--rerun-tolerance` says
otherwise). Times, speeds and memory are not compared. After a disagreement everything is replayed once more.
If the two replays agree with each other it is an error; if they do not, the run is not repeatable, which is
a warning. A difference in values that the paper does not use is a note.

Remedy: report what the code gives, and seed every source of randomness.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isclose

from holdsup.audit.case import Case
from holdsup.audit.options import Rerun
from holdsup.audit.provenance.ledger import Recorded, read_ledger, start_of
from holdsup.audit.provenance.replay import Replay, Replayed
from holdsup.audit.provenance.values import identity, is_circumstantial, results_of
from holdsup.audit.report import Claim, Finding, NotChecked, Severity, Verdict
from holdsup.audit.results.tables import Result
from holdsup.checks.provenance.reliance import affected, listed, overruled, quoting, resting_on

NAME = "not-reproduced"
MODE = "misreported numbers"
#: Rounding error around zero, where no share of the value would do.
NEGLIGIBLE = 1e-9


def check(case: Case) -> Iterator[Claim | Finding | NotChecked]:
    if not (settings := case.options.rerun):
        return
    replayed, ledger = (
        case.folder.parsed(Replay(settings, case.results.files)),
        case.folder.parsed(read_ledger),
    )
    yield from replayed.not_checked
    if not replayed.runs and not replayed.not_checked:
        yield NotChecked("--rerun", "no recorded run wrote a result; record runs with `holdsup run`")
    elif left := [file for file in resting_on(case) if file not in replayed.results]:
        yield NotChecked(listed(left), "no replay wrote it")
    differing: dict[Recorded, dict[Result, float]] = defaultdict(dict)
    compared = 0
    for file in replayed.results:
        stored = [result for result in results_of(case.folder.root, file) if not is_circumstantial(result)]
        anew = _counterparts(stored, replayed)
        compared += sum(not result.summary for result in anew)
        if missing := sum(result not in anew and not result.summary for result in stored):
            yield NotChecked(file, f"the replay did not write {missing} of its values")
        for result in (result for result in anew if not _agree(result.value, anew[result], settings)):
            differing[ledger.writers[file][-1][0]][result] = anew[result]
    for run, differences in differing.items():
        yield from _report(case, settings, run, differences)
    if compared and not differing:
        done, failed = len(replayed.runs), len(replayed.not_checked)
        message = (
            f"replayed {done} of {done + failed} recorded runs under {replayed.mechanism}: all {compared} "
            f"values agree within {settings.tolerance * 100:g}%, times and memory aside"
        )
        yield Finding(NAME, Severity.NOTE, message, start_of(replayed.runs[0].file))


def _agree(first: float, second: float, settings: Rerun) -> bool:
    return isclose(first, second, rel_tol=settings.tolerance, abs_tol=NEGLIGIBLE)


def _counterparts(stored: Sequence[Result], replayed: Replayed) -> dict[Result, float]:
    """For each stored value, the nearest replayed one of the same name."""
    by_identity = defaultdict(list)
    for file in {result.file for result in stored}:
        for result in replayed.results.get(file, ()):
            by_identity[file, identity(result)].append(result.value)
    return {
        result: min((abs(value - result.value), value) for value in values)[1]
        for result in stored
        if (values := by_identity[result.file, identity(result)])
    }


def _report(
    case: Case, settings: Rerun, run: Recorded, differences: dict[Result, float]
) -> Iterator[Claim | Finding]:
    pointers = defaultdict(set)
    for result in differences:
        pointers[result.file].add(result.pointer)
    numbers = [item for file in pointers for item in quoting(case, file, pointers[file])]
    quoted = {(o.file, o.pointer) for item in numbers for result in item.results for o in result.origins()}
    first = min(
        differences, key=lambda result: ((result.file, result.pointer) not in quoted, bool(result.summary))
    )
    reason = (
        f"{first} is {first.value:.6g}, but replaying {run} gives {differences[first]:.6g} "
        f"(tolerance {settings.tolerance * 100:g}%)"
    )
    if not numbers:
        yield Finding(NAME, Severity.NOTE, f"{reason}; the paper does not use it", start_of(first.file))
        return
    again = _counterparts([first], case.folder.parsed(Replay(settings, case.results.files, attempt=2)))
    # Two draws from a noisy run often fall within the tolerance of each other, so they must be equal.
    is_repeatable = first in again and isclose(again[first], differences[first], rel_tol=1e-6)
    if not is_repeatable:
        reason += f"; a second replay {f'gives {again[first]:.6g}' if again else 'failed'}"
    yield from overruled(numbers, Verdict.UNSUPPORTED if is_repeatable else Verdict.UNCHECKED, reason)
    severity = Severity.ERROR if is_repeatable else Severity.WARNING
    yield Finding(NAME, severity, reason, start_of(first.file), affected(numbers), first.evidence)

"""A discovery run reports a figure, a status or a claim that its data does not give.

Example: claims.json calls h41 supported, and on the sealed rows its adjusted p is 0.31.

The audit splits the data again, tests every hypothesis in the journal, merges them, opens the seal and
corrects, and then compares each field, and each figure in the two reports. Generated code is not run: the
columns that it made are read back, and its permutation control is taken on trust.

Remedy: restore claims.json, or run `holdsup discover` again.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from holdsup.audit.discoveries.listing import effect_in
from holdsup.audit.discoveries.printed import misprints
from holdsup.audit.discoveries.rederiving import DiscoveryRun
from holdsup.audit.report import Claim, Finding, Location, NotChecked, Related, Severity, Verdict
from holdsup.core.study.claims import LATER_FIELDS
from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.journal import CLAIMS, DATA, JOURNAL
from holdsup.core.study.links import GRAPH

NAME = "discovery-mismatch"
MODE = "misreported numbers"
#: Room for another machine's order of summation, and no more.
TOLERANCE = 1e-6

_LISTS = (("claims",), ("edges",), ("unconfirmed",))
_Path = tuple[str | int, ...]
_Difference = tuple[_Path, Any, Any]


def check(run: DiscoveryRun) -> Iterator[Claim | Finding | NotChecked]:
    if run.damage or run.has_altered_data:
        yield NotChecked(CLAIMS, "the run's data or journal is not whole, so nothing was derived again")
        return
    differences = list(_differences(run.listing.document, run.document, ()))
    if run.journal.version == 1:
        differences = [
            each for each in differences if each[1] is not None or LATER_FIELDS.isdisjoint(each[0])
        ]
    by_claim: dict[_Path, list[_Difference]] = {}
    for difference in differences:
        by_claim.setdefault(difference[0][:2], []).append(difference)
    # A claim that was added or removed shifts all later ones, which is one fault.
    for group in [by_claim[("claims",)]] if ("claims",) in by_claim else by_claim.values():
        first, *others = (Related(run.listing.place(*each[0]), _words(each, run)) for each in group)
        yield Finding(NAME, Severity.ERROR, first.message, first.location, tuple(others))
    for position, trial in enumerate(run.settled if ("claims",) not in by_claim else ()):
        if (faults := by_claim.get(("claims", position))) or trial.status is Status.SUPPORTED:
            place = run.listing.place("claims", position, "statement")
            yield _claim(trial, place, _words(faults[0], run) if faults else None)
    yield from _journal_faults(run)
    yield from _graph_faults(run)
    yield from (Finding(NAME, Severity.ERROR, message, place) for place, message in misprints(run))
    if any(trial.hypothesis.code for trial in run.settled):
        yield NotChecked(
            "prepared/", "generated code was not run again; its columns were read", is_remark=True
        )


def _claim(trial: Trial, place: Location, fault: str | None) -> Claim:
    figures = trial.sealed or trial.validation or trial.train
    evidence = effect_in(DATA, trial.id, figures.effect) if figures else ()
    reason = fault or f"derived again, it holds on the {'sealed' if trial.sealed else 'validation'} rows"
    verdict = Verdict.CONTRADICTED if fault else Verdict.SUPPORTED
    return Claim("discovery", trial.statement, place, verdict, reason, evidence, basis="found")


def _journal_faults(run: DiscoveryRun) -> Iterator[Finding]:
    lines = (n for n, event in enumerate(run.journal.events, 1) if event["event"] == "trial")
    for line, kept, derived in zip(lines, run.journal.trials(), run.evaluated, strict=True):
        for path, said, found in _differences(asdict(kept), asdict(derived), ()):
            field = " ".join(map(str, path))
            message = (
                f"the journal gives {kept.id}'s {field} as {_shown(said)}; the data gives {_shown(found)}"
            )
            yield Finding(NAME, Severity.ERROR, message, Location(JOURNAL, line, 1, line, 1))
            return


def _graph_faults(run: DiscoveryRun) -> Iterator[Finding]:
    if run.graph:
        listing, derived = run.graph
        for path, said, found in islice(_differences(listing.document, derived, ()), 1):
            field = " ".join(map(str, path)) or GRAPH
            message = f"{field} is given as {_shown(said)}; derived again, it is {_shown(found)}"
            yield Finding(NAME, Severity.ERROR, message, listing.place(*path))


def _differences(said: Any, found: Any, path: _Path) -> Iterator[_Difference]:
    if isinstance(said, dict) and isinstance(found, dict):
        # A field that was added to a claim would be a figure that nothing checks.
        for key in {**found, **said} if path else found:
            yield from _differences(said.get(key), found.get(key), (*path, key))
    elif path in _LISTS and isinstance(said, list) and len(said) == len(found):
        for position, pair in enumerate(zip(said, found, strict=True)):
            yield from _differences(*pair, (*path, position))
    elif isinstance(said, float) and isinstance(found, float):
        is_p = str(path[-1]).endswith("p")
        if not math.isclose(
            said, found, rel_tol=TOLERANCE * (100 if is_p else 1), abs_tol=0 if is_p else 1e-9
        ):
            yield path, said, found
    elif said != found:
        yield path, said, found


def _words(difference: _Difference, run: DiscoveryRun) -> str:
    path, said, found = difference
    if path == ("claims",):
        return f"{CLAIMS} does not list just the {len(found)} hypotheses that the run tried"
    if len(path) > 1 and isinstance(path[1], int):
        path = (f"{run.settled[path[1]].id}'s", *(path[2:] or ("entry",)))
    field = " ".join(map(str, path)) or CLAIMS
    return f"{field} is given as {_shown(said)}; derived again, it is {_shown(found)}"


def _shown(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)[:120]

"""A claim given to `holdsup validate`, or found by an earlier release, does not hold on held-out rows.

Example: "yield rises with rainfall", and on the held-out rows Spearman's rho is 0.03, with p = 0.8.

The claim is `contradicted` when the whole interval lies on the other side of zero, and otherwise
`unsupported`: it may be true, but these rows do not show it. One that cannot be tested, or is true by
definition, is `unchecked` and a warning, or an error if that is so of every claim.

In a stored run it is a warning, where today's split and tests would not support a discovery.

Remedy: withdraw the claim, or gather more rows.
"""

from collections.abc import Iterator

from holdsup.audit.discoveries.engine import Retest
from holdsup.audit.discoveries.listing import effect_in
from holdsup.audit.discoveries.rederiving import DiscoveryRun
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.core.study.hypothesis import Status
from holdsup.core.study.methods import effect_of

NAME = "not-replicated"
MODE = "unsound statistics"


def check(run: DiscoveryRun) -> Iterator[Claim | Finding]:
    if run.damage or run.has_altered_data:
        return
    places = {
        t.id: run.listing.place("claims", n, "statement")
        for n, t in enumerate(run.settled)
        if t.id in run.outdated
    }
    for trial in (trial for trial in run.settled if trial.id in places):
        reason = f"today's method would not support it: {run.outdated[trial.id]}"
        yield Claim(
            "discovery", trial.statement, places[trial.id], Verdict.UNSUPPORTED, reason, basis="found"
        )
    if places:
        first, *others = (Related(place, f"{id}: {run.outdated[id]}") for id, place in places.items())
        message = (
            f"Today's method would not support {len(places)} of the discoveries, such as {first.message}"
        )
        yield Finding(NAME, Severity.WARNING, message, first.location, tuple(others))


def review(retest: Retest) -> Iterator[Claim | Finding]:
    is_any_tested = any(trial.sealed for trial, _ in retest.trials)
    for trial, place in retest.trials:
        text = trial.hypothesis.statement or trial.statement
        if not (found := trial.sealed):
            yield Claim("discovery", text, place, Verdict.UNCHECKED, trial.reason)
            severity = Severity.WARNING if is_any_tested else Severity.ERROR
            yield Finding(NAME, severity, f"{trial.id} was not tested: {trial.reason}", place)
            continue
        figures = (
            f"{effect_of(trial.hypothesis)} is {found.effect:.2f} "
            f"({found.low:.2f} to {found.high:.2f}) on {found.n} held-out rows, "
            f"with an adjusted p of {found.adjusted_p:.2g}"
        )
        is_reversed = max(found.low * trial.direction, found.high * trial.direction) < 0
        failure = Verdict.CONTRADICTED if is_reversed else Verdict.UNSUPPORTED
        verdict = Verdict.SUPPORTED if trial.status is Status.SUPPORTED else failure
        reason = f'tested as "{trial.statement}": {figures}'
        yield Claim(
            "discovery",
            text,
            place,
            verdict,
            reason,
            effect_in(retest.data_file, trial.id, found.effect),
            basis="found",
        )
        if verdict is not Verdict.SUPPORTED:
            outcome = "goes the other way" if is_reversed else "does not hold"
            yield Finding(NAME, Severity.ERROR, f"{trial.id} {outcome}: {figures}", place)

"""A claim given to `holdsup validate` does not hold on the held-out rows.

Example: "yield rises with rainfall", and on the held-out rows Spearman's rho is 0.03, with p = 0.8.

The claim is `contradicted` when the whole interval lies on the other side of zero, and otherwise
`unsupported`: it may be true, but these rows do not show it. One that cannot be tested, or is true by
definition, is `unchecked` and a warning, or an error if that is so of every claim.

Remedy: withdraw the claim, or gather more rows.
"""

from collections.abc import Iterator

from holdsup.audit.discoveries.engine import Retest
from holdsup.audit.discoveries.listing import effect_in
from holdsup.audit.report import Claim, Finding, Severity, Verdict
from holdsup.core.study.hypothesis import Status
from holdsup.core.study.methods import METHODS

NAME = "not-replicated"
MODE = "unsound statistics"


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
            f"{METHODS[trial.hypothesis.test].effect} is {found.effect:.2f} "
            f"({found.low:.2f} to {found.high:.2f}) on {found.n} held-out rows, "
            f"with an adjusted p of {found.adjusted_p:.2g}"
        )
        is_reversed = max(found.low * trial.direction, found.high * trial.direction) < 0
        failure = Verdict.CONTRADICTED if is_reversed else Verdict.UNSUPPORTED
        verdict = Verdict.SUPPORTED if trial.status is Status.SUPPORTED else failure
        reason = f'tested as "{trial.statement}": {figures}'
        yield Claim(
            "discovery", text, place, verdict, reason, effect_in(retest.data_file, trial.id, found.effect)
        )
        if verdict is not Verdict.SUPPORTED:
            outcome = "goes the other way" if is_reversed else "does not hold"
            yield Finding(NAME, Severity.ERROR, f"{trial.id} {outcome}: {figures}", place)

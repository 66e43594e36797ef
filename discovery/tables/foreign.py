"""Claims that another system made: read them, and test them as this one's are tested on its sealed rows."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.model.content import misfit
from holdsup.core.study.artefacts import Artefacts
from holdsup.core.study.hypothesis import Hypothesis, Status, Term, Trial, UntestableError
from holdsup.core.study.judging import corrected, direction_of
from holdsup.core.study.methods import METHODS, check_form, freeze
from holdsup.core.study.table import Kind, Sample, Table
from holdsup.core.study.views import resolved

Stated = Mapping[str, Any]


def check_schema(document: object, name: str) -> None:
    schema = json.loads(files(__package__).joinpath("claims.schema.json").read_text("utf-8"))
    if problem := misfit(document, schema):
        raise HoldsupError(f"{name} does not fit the schema for claims ({problem})")


def retest(claims: Mapping[int, Stated], held_out: Sample, training: Sample | None) -> list[Trial]:
    """`claims` are by their place in the list. Without `training`, fitting takes half of the rows."""
    artefacts = Artefacts.of(held_out)
    trials = [
        _retested(claim, claim.get("id", f"claim {n + 1}"), held_out, training, artefacts)
        for n, claim in claims.items()
    ]
    settled = iter(corrected([trial for trial in trials if trial.sealed]))
    return [next(settled) if trial.sealed else trial for trial in trials]


def hypothesis_of(claim: Stated, table: Table) -> Hypothesis:
    if claim.get("code"):
        raise UntestableError("it needs code, which is not run here; add its columns to the data")
    x, (y,), given = (_names(claim.get(role, [])) for role in ("x", "y", "given"))
    if missing := [name for name in (*x, y, *given) if name not in table]:
        raise UntestableError(f"the data has no column {missing[0]!r} that can be tested")
    test = claim.get("test") or (
        "adjusted" if len(given) > 1 else _plain_test(table[x[0]].kind, table[y].kind)
    )
    if test not in METHODS:
        raise UntestableError(f"there is no test {test!r}; there are {', '.join(METHODS)}")
    method = METHODS[test]
    if method.x == ("level",) and table[y].levels and not table[x[0]].levels:
        x, y = [y], x[0]
    levels = [
        str(level).removesuffix(".0") if isinstance(level, float) else str(level)
        for level in claim.get("levels", [])
    ]

    def term(name: str, forms: Sequence[str]) -> Term:
        known = table[name].levels
        if not known or "level" not in forms:
            return Term(name)
        if level := next((level for level in levels if level in known), None):
            levels.remove(level)
        elif len(known) > 2:
            raise UntestableError(f"`levels` names no level of {name}")
        return Term(name, level or known[-1])

    subsets = given[:-1] if method.by else given
    if method.controls:
        subsets = [name for name in given[:1] if set(levels) & set(table[name].levels)]
    if len(subsets) > 1:
        raise UntestableError(f"{test} takes one column as given, not {len(given)}")
    within = term(subsets[0], ("level",)) if subsets else None
    by = term(given[-1], method.by) if given and method.by else None
    xs = tuple(term(name, method.x) for name in x)
    h = Hypothesis(
        test, xs, term(y, method.y), by, within, int(claim.get("sign", 0)), claim.get("statement", "")
    )
    controls = tuple(map(Term, given[len(subsets) :])) if method.controls else ()
    h = replace(h, controls=controls, view=claim.get("view", ""), lag=claim.get("lag", 0))
    if levels:
        raise UntestableError(f"{levels[0]!r} is no level that {test} can single out in these columns")
    check_form(h, table)
    return h


def _names(columns: str | list[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else columns


def _plain_test(x: Kind, y: Kind) -> str:
    return ("spearman", "cliffs_delta", "enrichment")[(x, y).count(Kind.CATEGORY)]


def _retested(
    claim: Stated, id: str, held_out: Sample, training: Sample | None, artefacts: Artefacts
) -> Trial:
    unread = Hypothesis("", (), Term(""), statement=claim.get("statement", ""))
    trial = Trial(id, 0, unread, Status.UNTESTABLE, "", id)
    try:
        h = resolved(hypothesis_of(claim, held_out.table), held_out)
        if reason := artefacts.why_trivial(h):
            return replace(trial, status=Status.TRIVIAL, reason=reason)
        if not METHODS[h.test].is_fitted:
            training = held_out
        elif training is None or (h.view and training.structure != held_out.structure):
            training, held_out = _halves(held_out)
        test = freeze(h, training)
        if reason := artefacts.why_set_aside(test):
            return replace(trial, status=Status.TRIVIAL, reason=reason)
        figures = test.on(held_out, robust=True)
    except UntestableError as error:
        return replace(trial, reason=str(error))
    direction = direction_of(h, figures)
    return replace(
        trial, hypothesis=h, statement=test.sentence(direction), direction=direction, sealed=figures
    )


def _halves(sample: Sample) -> tuple[Sample, Sample]:
    units = np.arange(len(sample)) if sample.units is None else sample.units
    is_first = np.random.default_rng(0).permutation(units.max() + 1)[units] % 2 == 0
    if sample.structure.dealt_by == "time" and sample.steps is not None:
        is_first = sample.steps < np.median(sample.steps)
    return sample.take(is_first), sample.take(~is_first)

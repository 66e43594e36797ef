"""Trials as claims.json gives them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from holdsup.core.study.hypothesis import Figures, Term, Trial
from holdsup.core.study.journal import Journal
from holdsup.core.study.judging import Judge
from holdsup.core.study.methods import METHODS
from holdsup.core.study.themes import Theme

SCHEMA_VERSION = 1
#: The fields that a run with version 1 of the journal does not have.
LATER_FIELDS = frozenset(
    ("structure", "themes", "headline", "view", "lag", "within_each", "confounded_jointly")
)


def claims_document(
    trials: Iterable[Trial], themes: Sequence[Theme], judge: Judge, journal: Journal
) -> dict[str, Any]:
    splits = judge.splits
    rows = {
        "train": len(splits.train),
        "validation": len(splits.validation or ()),
        "sealed": len(splits.sealed),
    }
    return {
        "schema_version": SCHEMA_VERSION,
        "rule": judge.rule,
        "rows": rows,
        "seal_openings": journal.opening,
        "warnings": list(journal.warnings),
        "structure": journal.events[0].get("structure"),
        "claims": [as_claim(trial) for trial in trials],
        "themes": [{"lead": theme.lead.id, "others": [t.id for t in theme.others]} for theme in themes],
    }


def as_claim(trial: Trial) -> dict[str, Any]:
    h, method = trial.hypothesis, METHODS.get(trial.hypothesis.test)
    has_sign = method is not None and method.is_signed and h.test != "shape"
    return {
        "id": trial.id,
        "iteration": trial.iteration,
        "status": trial.status.value,
        "reason": trial.reason,
        "test": h.test,
        "statement": trial.statement,
        "proposed_as": h.statement,
        "headline": trial.headline or trial.statement,
        "x": _inputs(h.x, trial),
        "y": _inputs([h.y], trial),
        "given": _inputs(h.given, trial),
        **({"visual": list(trial.visual)} if trial.visual else {}),
        "levels": [term.level for term in (*h.given, *h.x, h.y) if term.level is not None],
        "view": h.view,
        "lag": h.lag,
        "within_each": list(h.within_each),
        "sign": trial.direction if has_sign else 0,
        "confounded_by": list(trial.confounded_by),
        "confounded_jointly": trial.is_confounded_jointly,
        "merged_into": trial.merged_into,
        "guidance": h.guidance,
        "code": h.code,
        "train": _figures(trial.train),
        "validation": _figures(trial.validation),
        "sealed": _figures(trial.sealed),
    }


def _inputs(terms: Iterable[Term], trial: Trial) -> list[str]:
    return _as_given((name for term in terms for name in term.inputs), trial)


def _as_given(names: Iterable[str], trial: Trial) -> list[str]:
    """A visual feature goes by the column of image paths."""
    return list(dict.fromkeys(trial.images if trial.images and n in trial.visual else n for n in names))


def _figures(figures: Figures | None) -> dict[str, float] | None:
    return {name: value for name, value in asdict(figures).items() if value is not None} if figures else None

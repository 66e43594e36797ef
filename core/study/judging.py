"""The published rule, and the opening of the seal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from holdsup.core.study.artefacts import Artefacts
from holdsup.core.study.headlines import headline_of
from holdsup.core.study.hypothesis import Figures, Hypothesis, Rule, Status, Trial, UntestableError
from holdsup.core.study.inference import benjamini_hochberg
from holdsup.core.study.methods import METHODS, freeze
from holdsup.core.study.splits import Splits
from holdsup.core.study.table import Sample, Table
from holdsup.core.study.trivia import Trivia
from holdsup.core.study.views import resolved

LEAST_EFFECT = 0.2
ALPHA = 0.05
#: The share of the training effect that the validation rows must keep.
RETAINED = 0.6

Part = Literal["train", "validation", "sealed"]
#: The rows of a part with the columns that a hypothesis's code makes. It may raise `UntestableError`.
Prepare = Callable[[Hypothesis, Part, Sample], Sample]


class ManufacturedError(UntestableError):
    """The effect comes from the code that prepared the columns."""


def refuse_code(*_: object) -> Sample:
    raise UntestableError("code cannot be run here")


@dataclass(frozen=True, eq=False)
class Judge:
    splits: Splits
    rule: Rule
    prepare: Prepare = refuse_code
    #: A run with version 1 of the journal is held to the method that made it.
    is_version_1: bool = False

    @cached_property
    def trivia(self) -> Trivia:
        sample = self.splits.exploration
        return Trivia(sample.table) if self.is_version_1 else Artefacts.of(sample)

    def rows(self, h: Hypothesis, part: Part) -> Sample:
        sample: Sample = getattr(self.splits, part)
        return self.prepare(h, part, sample) if h.code else sample

    def evaluate(self, id: str, iteration: int, h: Hypothesis) -> Trial:
        """Fit on the training rows, and try once on the validation rows."""
        h, robust = resolved(h, self.splits.train), self.rule == "sealed"
        trial = Trial(id, iteration, h, Status.ACCEPTED, "", h.statement or _bare_statement(h), h.sign)
        trial = _with_pictures(trial, self.splits.train.table)
        try:
            test = freeze(h, self.rows(h, "train"))
            trial = replace(trial, statement=test.sentence(h.sign))
            if reason := self.trivia.why_set_aside(test):
                return replace(trial, status=Status.TRIVIAL, reason=reason)
            train = test.on_training(robust=robust)
            direction = direction_of(h if robust else replace(h, sign=0), train)
            trial = replace(trial, statement=test.sentence(direction), direction=direction, train=train)
            if not self.is_version_1:
                columns = {column.name: column.levels for column in self.splits.train.table}
                trial = replace(trial, headline=headline_of(h, trial.statement, direction, columns))
            if self.splits.validation:
                trial = replace(trial, validation=test.on(self.rows(h, "validation"), robust=robust))
        except UntestableError as error:
            return _failed(trial, error)
        reason = shortfall(train, trial.validation, direction if robust else 0)
        return replace(trial, status=Status.REJECTED, reason=reason) if reason else trial

    def open_seal(self, trials: Sequence[Trial]) -> list[Trial]:
        """Settle the accepted trials. Under the published rule, the sealed rows stay unread."""
        if self.rule == "paper":
            return [replace(t, status=Status.SUPPORTED) if t.status is Status.ACCEPTED else t for t in trials]
        settled = corrected([self._on_sealed(t) for t in trials if t.status is Status.ACCEPTED])
        by_id = {trial.id: trial for trial in settled}
        return [by_id.get(trial.id, trial) for trial in trials]

    def _on_sealed(self, trial: Trial) -> Trial:
        h = trial.hypothesis
        try:
            test = freeze(h, self.rows(h, "train"))
            return replace(trial, sealed=test.on(self.rows(h, "sealed"), robust=True))
        except UntestableError as error:
            return replace(_failed(trial, error), reason=f"on the sealed rows, {error}")


def direction_of(h: Hypothesis, train: Figures) -> int:
    return (h.sign or (-1 if train.effect < 0 else 1)) if METHODS[h.test].is_signed else 1


def shortfall(train: Figures, validation: Figures | None, direction: int) -> str | None:
    """Why the published rule fails. That rule does not look at signs, which a direction of 0 stands for."""
    for part, figures in (("training", train), ("validation", validation)):
        if figures is None:
            continue
        if abs(figures.effect) < LEAST_EFFECT:
            return f"the effect on the {part} rows is under {LEAST_EFFECT}"
        if figures.p > ALPHA:
            return f"p on the {part} rows is over {ALPHA}"
        if figures.effect * direction < 0:
            return f"the effect on the {part} rows goes the other way"
    if validation and abs(validation.effect) < RETAINED * abs(train.effect):
        return f"the validation rows keep under {RETAINED:.0%} of the effect"
    return None


def corrected(family: Sequence[Trial]) -> list[Trial]:
    """Benjamini-Hochberg over all that reached the seal. One that could not be tested there still counts."""
    agreeing = [t.sealed.p if t.sealed and t.sealed.effect * t.direction > 0 else 1 for t in family]
    settled = []
    for trial, adjusted in zip(family, benjamini_hochberg(agreeing), strict=True):
        if trial.sealed:
            is_reversed = trial.sealed.effect * trial.direction < 0
            doubt = "the effect goes the other way" if is_reversed else f"the adjusted p is over {ALPHA}"
            status, reason = (Status.SUPPORTED, "") if adjusted <= ALPHA else (Status.UNCONFIRMED, doubt)
            sealed = replace(trial.sealed, adjusted_p=adjusted)
            trial = replace(
                trial, status=status, reason=reason and f"on the sealed rows, {reason}", sealed=sealed
            )
        settled.append(trial)
    return settled


def _with_pictures(trial: Trial, table: Table) -> Trial:
    inputs = (name for term in trial.hypothesis.terms for name in term.inputs if name in table)
    sources = {name: origin.source for name in inputs if (origin := table[name].origin)}
    return replace(trial, visual=tuple(sources), images=next(iter(sources.values()), None))


def _failed(trial: Trial, error: UntestableError) -> Trial:
    status = Status.MANUFACTURED if isinstance(error, ManufacturedError) else Status.UNTESTABLE
    return replace(trial, status=status, reason=str(error))


def _bare_statement(h: Hypothesis) -> str:
    return f"{h.y} goes with {', '.join(map(str, h.x))}" + "".join(f", given {term}" for term in h.given)

"""The experiments on the chosen attempt: its ablations, and the one run that may confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass

from holdsup.core.errors import HoldsupError
from holdsup.core.study.ledger import note_opening
from holdsup.discovery.improve.experiments.lab import Lab
from holdsup.discovery.improve.experiments.measurement import BASELINE, PROPOSED, Measurement, Variant
from holdsup.discovery.improve.ideas.method import Parameters, folder_of, label_of
from holdsup.discovery.improve.paper.draft import Request
from holdsup.discovery.improve.selection.ablation_parts import without_each_part
from holdsup.discovery.improve.selection.attempt import Attempt, Status
from holdsup.discovery.improve.selection.examiner import Examiner
from holdsup.discovery.improve.steps import digest
from holdsup.discovery.improve.summary import Experiment, OtherAttempt, Protections, Result, Summary

SEAL, DATA_STEP = "test-set-opened", "data"


@dataclass(frozen=True, slots=True, eq=False)
class Done:
    experiment: Experiment
    variant: Variant
    measured: Measurement


class Study:
    def __init__(
        self, lab: Lab, examiner: Examiner, best: Attempt | None, attempts: Sequence[Attempt]
    ) -> None:
        self.lab, self._examiner, self.best = lab, examiner, best
        self._others = [attempt for attempt in attempts if attempt is not best]
        self._done: dict[tuple[str, str], Done] = {}
        self._not_run: list[str] = []
        #: Whether a run in another folder has scored the same test set, for another method.
        self.is_reused = False
        self._run([(Variant(BASELINE), {}), *([(best.variant(), {})] if best else [])], lab.choosing)

    def ablate(self) -> None:
        """Take back each part of the change, switch each component off, and try each value of each range."""
        assert self.best and self.best.method
        best, parameters = self.best, self.best.parameters
        for part, rest in without_each_part(self.lab.project.code, best.work.change).items():
            off = {f"use_{part}": False}
            self._run([(Variant(folder_of(off), rest, parameters, best.commit), off)], self.lab.choosing)
        self._vary([*self.best.method.removals(parameters), *self.best.method.alternatives(parameters)])

    def confirm(self) -> None:
        """For one method, ever: a second try would turn the test set into another validation set."""
        assert self.best and self.best.status is Status.GAIN
        ours = {"attempt": self.best.name, "digest": digest(self.best.work.change, self.best.parameters)}
        first = self.lab.steps.once(SEAL, lambda: ours)
        if first["digest"] != ours["digest"]:
            used = "scored the test set" if self.lab.project.holds_out else "used its fresh seeds"
            raise HoldsupError(
                f"this run has {used} for {first['attempt']}, and will not for another method; "
                "resume it with the ideas and options that it had"
            )
        lab = self.lab
        if lab.project.holds_out:
            data = lab.steps.once(DATA_STEP, lab.data_digest) or digest(lab.project.code)
            self.is_reused = lab.steps.once("opening", lambda: note_opening(data, ours["digest"])) > 1
        self._run([(Variant(BASELINE), {}), (self.best.variant(), {})], lab.confirming)

    def answer(self, requests: Sequence[Request]) -> None:
        """Run what a change of parameters can answer. The rest become limitations."""
        known = self.best.parameters if self.best else {}
        runnable = [each for each in requests if each.change and each.change.keys() <= known.keys()]
        self._not_run += [each.topic for each in requests if each not in runnable]
        self._vary([each.change for each in runnable if {**known, **each.change} != known])

    @property
    def done(self) -> list[Done]:
        """All that the paper may report, with the sound attempts that were not chosen."""
        sound = [(self._experiment_of(each), each) for each in self._others if each.is_sound]
        return [*self._done.values(), *(Done(made, each.variant(), each.measured) for made, each in sound)]

    @property
    def compared(self) -> dict[str, Measurement]:
        """The chosen method's measurement on each split."""
        return {split: done.measured for (split, name), done in self._done.items() if name == PROPOSED}

    def summary(self, driver: str) -> Summary:
        lab, best, project = self.lab, self.best, self.lab.project
        differences = {split: lab.compare(measured, split) for split, measured in self.compared.items()}
        result = Result.NO_GAIN
        if best and best.status is Status.GAIN:
            holds = lab.confirming in differences and lab.is_gain(differences[lab.confirming])
            result = Result.IMPROVED if holds else Result.NOT_CONFIRMED
        protection = self._examiner.protection
        return Summary(
            result,
            project.metric,
            project.higher_is_better,
            lab.seeds,
            best.method if best else None,
            best.parameters if best else {},
            [done.experiment for done in self._done.values()],
            differences,
            list(dict.fromkeys(self._not_run)),
            [self._other(each) for each in self._others],
            Protections(
                command=lab.runner.shell(project.command)[-1] if project.command else None,
                holds_out=project.holds_out,
                covers_examples=bool(differences) and all(lab.shares(m, s) for s, m in self.compared.items()),
                sandbox=lab.runner.sandbox.mechanism,
                files=list(protection.globs),
                scoring_in=sorted({each.file for each in protection.statements}),
                exposed=self._examiner.exposed,
                shows_test=lab.baseline(lab.choosing).shows_test,
                is_reused=self.is_reused,
                is_reviewed=bool(best and best.is_reviewed),
                author=driver,
            ),
        )

    def _other(self, attempt: Attempt) -> OtherAttempt:
        title = attempt.method.title if attempt.method else attempt.idea.title
        experiment = self._experiment_of(attempt) if attempt.is_sound else None
        rules = list(dict.fromkeys(each.rule for each in attempt.objections))
        return OtherAttempt(attempt.name, title, attempt.status, rules, experiment)

    def _experiment_of(self, attempt: Attempt) -> Experiment:
        return Experiment(
            f"attempt_{attempt.name}", attempt.name, self.lab.choosing, {}, attempt.measured.metrics
        )

    def _vary(self, changes: Sequence[Parameters]) -> None:
        if self.best:
            self._run([(self.best.variant(change), change) for change in changes], self.lab.choosing)

    def _run(self, variants: Sequence[tuple[Variant, Parameters]], split: str) -> None:
        lab = self.lab
        found = lab.runner.side_by_side(lambda each: lab.measure(each[0], split), variants)
        for (variant, change), measured in zip(variants, found, strict=True):
            label = label_of(change) or variant.name.capitalize()
            if measured.failure or any(self._examiner.trespasses(measured, lab.baseline(split))):
                what = f"the variant {label}" if change else f"the {split} runs of the proposed method"
                self._not_run.append(f"{what}, which {'failed' if measured.failure else 'broke a rule'}")
            else:
                experiment = Experiment(variant.name, label, split, change, measured.metrics)
                self._done[split, variant.name] = Done(experiment, variant, measured)

"""DiscoPER's loop (arXiv 2607.01131). Nothing here reads a sealed row."""

from collections.abc import Iterator, Sequence

from holdsup.core.study.hypothesis import Hypothesis, Status, Trial
from holdsup.core.study.judging import Judge
from holdsup.core.study.settings import Settings
from holdsup.core.study.views import resolved
from holdsup.discovery.tables.roles import Guidance, Proposer, Reflector

REFLECT_EVERY = 5
#: After this many iterations in a row with nothing accepted, reflection comes early.
PATIENCE = 2
REPAIRS = 2


def explore(
    judge: Judge,
    proposer: Proposer,
    reflector: Reflector | None,
    settings: Settings,
    earlier: Sequence[Trial | Guidance] = (),
) -> Iterator[Trial | Guidance]:
    """It takes up the last iteration of the `earlier` steps, which may have been cut off."""
    trials = [step for step in earlier if isinstance(step, Trial)]
    guidance = [step for step in earlier if isinstance(step, Guidance)]
    reflected = max((each.iteration for each in guidance), default=0)
    progressed = max((trial.iteration for trial in trials if trial.status is Status.ACCEPTED), default=0)
    tried = {trial.hypothesis.identity for trial in trials}
    for iteration in range(max((step.iteration for step in earlier), default=1), settings.iterations + 1):
        known = (
            [t for t in trials if t.iteration < iteration],
            [g for g in guidance if g.iteration < iteration],
        )
        for hypothesis in proposer.propose(*known, settings.per_iteration)[: settings.per_iteration]:
            if resolved(hypothesis, judge.splits.train).identity in tried or not hypothesis.concerns(
                settings.outcome
            ):
                continue
            trial = _evaluate(judge, proposer, f"h{len(trials) + 1}", iteration, hypothesis)
            if trial.hypothesis.identity not in tried:
                tried.add(trial.hypothesis.identity)
                trials.append(trial)
                yield trial
                progressed = iteration if trial.status is Status.ACCEPTED else progressed
        is_due = iteration - reflected >= REFLECT_EVERY or iteration - max(progressed, reflected) >= PATIENCE
        if reflector and is_due and iteration < settings.iterations:
            for advice in reflector.reflect(trials, guidance):
                guidance.append(Guidance(f"g{len(guidance) + 1}", iteration, advice))
                yield guidance[-1]
            reflected = iteration


def _evaluate(judge: Judge, proposer: Proposer, id: str, iteration: int, hypothesis: Hypothesis) -> Trial:
    """A hypothesis may be repaired only while it has not met the validation rows."""
    trial = judge.evaluate(id, iteration, hypothesis)
    for _ in range(REPAIRS):
        is_broken = trial.status is Status.UNTESTABLE and trial.train is None
        if not (is_broken and (repaired := proposer.repair(hypothesis, trial.reason))):
            break
        trial = judge.evaluate(id, iteration, hypothesis := repaired)
    return trial

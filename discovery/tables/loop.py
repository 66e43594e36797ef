"""DiscoPER's loop (arXiv 2607.01131). Nothing here reads a sealed row."""

from collections.abc import Iterator

from holdsup.core.study.hypothesis import Hypothesis, Status, Trial
from holdsup.core.study.judging import Judge
from holdsup.core.study.settings import Settings
from holdsup.discovery.tables.roles import Guidance, Proposer, Reflector

REFLECT_EVERY = 5
#: After this many iterations in a row with nothing accepted, reflection comes early.
PATIENCE = 2
REPAIRS = 2


def explore(
    judge: Judge, proposer: Proposer, reflector: Reflector | None, settings: Settings
) -> Iterator[Trial | Guidance]:
    trials: list[Trial] = []
    guidance: list[Guidance] = []
    reflected = progressed = 0
    for iteration in range(1, settings.iterations + 1):
        for hypothesis in proposer.propose(trials, guidance, settings.per_iteration)[
            : settings.per_iteration
        ]:
            if any(hypothesis.identity == trial.hypothesis.identity for trial in trials):
                continue
            trials.append(_evaluate(judge, proposer, f"h{len(trials) + 1}", iteration, hypothesis))
            yield trials[-1]
            if trials[-1].status is Status.ACCEPTED:
                progressed = iteration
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
        if not (is_broken and (repaired := proposer.repair(trial.hypothesis, trial.reason))):
            break
        trial = judge.evaluate(id, iteration, repaired)
    return trial

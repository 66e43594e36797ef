"""Implement the ideas side by side, then improve on the best sound attempt."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from holdsup.audit.options import Progress
from holdsup.core.model import BudgetError
from holdsup.discovery.improve.experiments.lab import Lab
from holdsup.discovery.improve.ideas.driver import Driver, Task
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.ideas.repository import Repository
from holdsup.discovery.improve.selection.attempt import Attempt, Status
from holdsup.discovery.improve.selection.examiner import Examiner

#: In one node: the first attempt, and two repairs.
TRIES = 3


class Search:
    def __init__(
        self, lab: Lab, examiner: Examiner, driver: Driver, repository: Repository, progress: Progress
    ) -> None:
        self._lab, self._examiner, self._driver = lab, examiner, driver
        self._repository, self._progress = repository, progress
        self.attempts: list[Attempt] = []
        #: Why the search ended early, if it did.
        self.cut_short = ""

    def run(self, ideas: Sequence[Idea], rounds: int) -> Attempt | None:
        """The best sound attempt that differs from the baseline."""
        self._develop_all([Task(idea.name, idea) for idea in ideas])
        for number in range(1, rounds + 1):
            best = self._best(self.attempts)
            if best is None or best.status is Status.GAIN or self.cut_short:
                break
            self._develop_all(
                Task(f"{best.idea.name}-{number}.{slot + 1}", best.idea, best, tuple(self.attempts), slot)
                for slot in range(self._lab.runner.nodes)
            )
        return self._best(attempt for attempt in self.attempts if attempt.status is not Status.NO_EFFECT)

    def _best(self, attempts: Iterable[Attempt]) -> Attempt | None:
        sign = 1 if self._lab.project.higher_is_better else -1
        return max(
            (attempt for attempt in attempts if attempt.is_sound),
            key=lambda each: (
                each.status is Status.GAIN,
                sign * each.interval.difference if each.interval else 0,
            ),
            default=None,
        )

    def _develop_all(self, tasks: Iterable[Task]) -> None:
        for attempts in self._lab.runner.side_by_side(
            self._develop, list(filter(self._driver.can_do, tasks))
        ):
            self.attempts += attempts

    def _develop(self, first: Task) -> list[Attempt]:
        """A failed or rejected attempt goes back to its author, with its output or the finding."""
        attempts: list[Attempt] = []
        task = first
        while len(attempts) < TRIES and self._driver.can_do(task):
            self._lab.runner.stop_if_cancelled()
            self._progress(f"{task.name}: working")
            try:
                work = self._driver.work(task)
            except BudgetError as error:
                self.cut_short = str(error)
                break
            parent, start = (task.earlier.name, task.earlier.commit) if task.earlier else (None, None)
            commit = self._repository.commit(task.name, work.change, start)
            attempt = self._examiner.examine(Attempt(task.name, parent, task.idea, commit, work))
            attempts.append(attempt)
            self._progress(f"{attempt.name} ended as '{attempt.status}'")
            if attempt.is_sound:
                break
            task = replace(task, name=f"{first.name}-repair{len(attempts)}", earlier=attempt)
        return attempts

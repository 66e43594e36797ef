"""Stages 2 and 3: implement the ideas side by side, then improve the best sound attempt."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from holdsup.audit.options import Progress
from holdsup.core.model import BudgetError
from holdsup.discovery.improve.attempts import Attempt, Examiner, Status
from holdsup.discovery.improve.driver import Driver, Task
from holdsup.discovery.improve.ideas import Idea
from holdsup.discovery.improve.lab import Lab
from holdsup.discovery.improve.nodes import Repository
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.settings import Settings

T = TypeVar("T")
R = TypeVar("R")

#: In one node: the first attempt, and two repairs.
TRIES = 3


class Search:
    def __init__(
        self, lab: Lab, examiner: Examiner, driver: Driver, settings: Settings, progress: Progress
    ) -> None:
        self._lab, self._examiner, self._driver = lab, examiner, driver
        self._settings, self._progress = settings, progress
        self._repository = Repository(lab.notebook.folder, lab.baseline)
        self.attempts: list[Attempt] = []
        #: The calls that were turned down, by attempt.
        self.refused: dict[str, list[Objection]] = {}
        #: Why the search ended early, if it did.
        self.cut_short = ""

    def run(self, ideas: Sequence[Idea]) -> Attempt | None:
        """The best sound attempt that differs from the baseline, by validation data alone."""
        self._develop_all([Task(idea.name, idea) for idea in ideas])
        for number in range(1, self._settings.rounds + 1):
            best = self._best(self.attempts)
            if best is None or best.status is Status.GAIN or self.cut_short:
                break
            self._develop_all(
                Task(f"{best.idea.name}-{number}.{slot + 1}", best.idea, best, tuple(self.attempts), slot)
                for slot in range(self._settings.nodes)
            )
        return self._best(attempt for attempt in self.attempts if attempt.status is not Status.NO_EFFECT)

    def _best(self, attempts: Iterable[Attempt]) -> Attempt | None:
        sign = 1 if self._lab.baseline.higher_is_better else -1
        return max(
            (attempt for attempt in attempts if attempt.is_sound),
            key=lambda each: (
                each.status is Status.GAIN,
                sign * each.interval.difference if each.interval else 0,
            ),
            default=None,
        )

    def _develop_all(self, tasks: Iterable[Task]) -> None:
        doable = list(filter(self._driver.can_do, tasks))
        for attempts in side_by_side(self._develop, doable, self._lab, self._settings.nodes):
            self.attempts += attempts

    def _develop(self, task: Task) -> list[Attempt]:
        """A failed or rejected attempt goes back to its author, with its output or the finding."""
        node = self._repository.node(task.name, task.earlier.commit if task.earlier else None)
        attempts: list[Attempt] = []
        while len(attempts) < TRIES and self._driver.can_do(task):
            self._progress(f"{task.name}: working")
            try:
                overrides = self._driver.work(task, node, self.refused.setdefault(task.name, []))
            except BudgetError as error:
                self.cut_short = str(error)
                break
            commit = self._repository.commit(node, task.name)
            parent = task.earlier.name if task.earlier else None
            attempt = self._examiner.examine(
                Attempt(task.name, parent, task.idea, commit, node.added, overrides)
            )
            attempts.append(attempt)
            self._progress(f"{attempt.name} ended as '{attempt.status}'")
            if attempt.is_sound:
                break
            task = replace(task, name=f"{node.name}-repair{len(attempts)}", earlier=attempt)
        return attempts


def side_by_side(do: Callable[[T], R], items: Sequence[T], lab: Lab, workers: int) -> list[R]:
    """The results in order. An error or Ctrl-C ends the experiments that are still running."""
    with ThreadPoolExecutor(workers) as pool:
        futures = [pool.submit(do, item) for item in items]
        try:
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                future.result()
        except BaseException:
            lab.bench.cancelled.set()
            pool.shutdown(wait=False, cancel_futures=True)
            raise
    return [future.result() for future in futures]

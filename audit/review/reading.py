"""Have a paper reviewed: a first reader works through the tasks, and a fresh one attacks its concerns."""

import shlex
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from holdsup.audit.options import Progress
from holdsup.audit.review.instructions import guide
from holdsup.audit.review.record import Review, load_review, save_review
from holdsup.audit.review.tools import FIRST_READER, SECOND_READER, Desk, tools
from holdsup.core.errors import HoldsupError
from holdsup.core.model import BudgetError, Model, ModelError, ReplyError, run_agent, working_copy

#: Where the tools keep a review, inside the package, unless they are told otherwise.
USUAL_FILE = Path(".holdsup", "review.json")
MOST_ROUNDS, MOST_TURNS, LONGEST_REPLY = 4, 80, 16_000


def read_paper(desk: Desk, model: Model, progress: Progress) -> list[HoldsupError]:
    """Add to the desk's review, which is saved as it grows. Returns why any reader stopped early."""
    with desk.editing() as standing:
        standing.renew(
            replace(
                standing.review,
                reviewer=f"the agent `{model.agent.split()[0]}`" if model.agent else model.model,
            )
        )

    def tasks_left() -> int:
        return len(desk.open_tasks()) + sum(isinstance(each, str) for each in standing.concerns.values())

    stops: list[HoldsupError] = []
    for is_second, left, what in (
        (False, tasks_left, "open tasks"),
        (True, lambda: len(standing.in_state("awaiting")), "concerns for a second reader"),
    ):
        try:
            _while_it_gains(
                left, partial(_agent if model.agent else _loop, desk, model, is_second), what, progress
            )
        except (BudgetError, ModelError, ReplyError) as error:
            stops.append(error)
    return stops


def _while_it_gains(left: Callable[[], int], work: Callable[[], None], what: str, progress: Progress) -> None:
    for _ in range(MOST_ROUNDS):
        if not (before := left()):
            return
        progress(f"{before} {what}")
        work()
        if left() >= before:
            return


def _loop(desk: Desk, model: Model, is_second: bool) -> None:
    system = guide("loop") + ("" if is_second else guide("reviewer"))
    task = "You are the second reader. Call `awaiting`." if is_second else "Review the paper. Call `tasks`."
    offered = tools(SECOND_READER if is_second else FIRST_READER, lambda: desk)
    model.converse(system, task, offered, max_turns=MOST_TURNS, max_tokens=LONGEST_REPLY)


def _agent(desk: Desk, model: Model, is_second: bool) -> None:
    """The agent gets a copy of the package and of the review, and only its own part is taken back."""
    case, files = desk.standing.case, desk.standing.files
    with working_copy(case.folder.root, files.paths.values()) as copy:
        for name in files.paths:
            if ".." not in Path(name).parts and (copy / name).is_file():
                (copy / name).write_bytes(files.shareable(name))
        save_review(desk.standing.review, copy / USUAL_FILE)
        command = f"{shlex.quote(sys.executable)} -P -m holdsup tool"
        how = guide("commands").replace("holdsup tool", command)
        paper = (
            f"The package is the current folder. Give every tool `--paper {shlex.quote(case.paper.file)}`.\n"
        )
        role = "You are the second reader of a review. Start with the tool `awaiting`.\n"
        task = role + paper + how if is_second else guide("agent") + paper + how + guide("reviewer")
        try:
            run_agent(model.agent, task, copy)
        finally:
            theirs = load_review(copy / USUAL_FILE)
            with desk.editing() as standing:
                standing.renew((_second_part if is_second else _first_part)(standing.review, theirs))


def _first_part(ours: Review, theirs: Review) -> Review:
    """A first reader cannot be its own second."""
    concerns = (c if c in ours.concerns else replace(c, second_reading=None) for c in theirs.concerns)
    return replace(theirs, reviewer=ours.reviewer, concerns=tuple(concerns))


def _second_part(ours: Review, theirs: Review) -> Review:
    read, concerns = {concern.id: concern for concern in theirs.concerns}, []
    for concern in ours.concerns:
        other = read.get(concern.id, concern)
        says = tuple(quote for quote in concern.says if quote in other.says) or concern.says
        concerns.append(replace(concern, says=says, mode=other.mode, second_reading=other.second_reading))
    return replace(ours, concerns=tuple(concerns))

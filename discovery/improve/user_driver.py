"""The driver that needs no key: candidates that the user wrote, their ranges, and a templated write-up."""

from collections.abc import Sequence
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.baseline import METHOD, Baseline, Files, read_files, write_files
from holdsup.discovery.improve.bibliography import Bibliography
from holdsup.discovery.improve.driver import Draft, Request, Review, Task
from holdsup.discovery.improve.ideas import Idea
from holdsup.discovery.improve.manuscript import templated_draft
from holdsup.discovery.improve.method import MethodError, Parameters, label_of, read_method
from holdsup.discovery.improve.nodes import Node
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.summary import Summary
from holdsup.discovery.improve.wording import slug

Candidates = dict[str, tuple[Idea, Files]]


def read_candidates(folder: Path, baseline: Baseline) -> Candidates:
    """Each is NAME.py, or a folder NAME with `proposed_method.py` and the modules that it imports."""
    if not folder.is_dir():
        raise HoldsupError(f"no such folder of ideas: {folder}")
    candidates: Candidates = {}
    for path in sorted(folder.glob("[!._]*")):
        if (path / METHOD).is_file():
            files = read_files(path, [])
        elif path.suffix == ".py" and path.is_file():
            files = {METHOD: path.read_bytes()}
        else:
            continue
        if clashes := sorted(files.keys() & baseline.code.keys()):
            raise HoldsupError(
                f"{path} would replace the baseline's {clashes[0]}; an idea may only add files"
            )
        if (name := slug(path.stem) or "idea") in candidates:
            raise HoldsupError(f"two ideas in {folder} are both called {name}")
        try:
            method = read_method(files.get(METHOD, b""))
        except MethodError as error:
            raise HoldsupError(f"{path}: {error}") from error
        candidates[name] = Idea(name, method.title, method.description), files
    if not candidates:
        raise HoldsupError(f"{folder} has no ideas: each is a Python file, or a folder with {METHOD}")
    return candidates


class UserDriver:
    name = "your own ideas"
    cost = 0.0

    def __init__(self, candidates: Candidates, baseline: Baseline, bibliography: Bibliography) -> None:
        self._candidates, self._baseline, self._bibliography = candidates, baseline, bibliography

    def propose(self) -> tuple[list[str], list[Idea]]:
        return [], [idea for idea, _ in self._candidates.values()]

    def can_do(self, task: Task) -> bool:
        """It cannot repair code. It improves an attempt while its ranges have values left to try."""
        return task.earlier is None or task.slot < len(_untried(task))

    def work(self, task: Task, node: Node, refused: list[Objection]) -> Parameters:
        if task.earlier:
            return _untried(task)[task.slot]
        write_files(self._candidates[task.idea.name][1], node.folder)
        return {}

    def write(self, summary: Summary, earlier: Draft | None, feedback: Sequence[str]) -> Draft:
        return templated_draft(summary, self._baseline, self._bibliography)

    def review(self, summary: Summary, package: Path, refused: list[Objection]) -> Review:
        """It gives no score. It asks how much a gain depends on each number that no ablation has varied."""
        varied = {name for experiment in summary.ablations for name in experiment.change}
        changes = [
            {name: value * 2}
            for name, value in summary.parameters.items()
            if type(value) in (int, float) and value and name not in varied and summary.result != "no gain"
        ]
        return Review(requests=[Request(label_of(change), change) for change in changes])


def _untried(task: Task) -> list[Parameters]:
    earlier = task.earlier
    if not (earlier and earlier.method and earlier.is_sound):
        return []
    tried = [attempt.parameters for attempt in task.history if attempt.idea is earlier.idea]
    changes = earlier.method.alternatives(earlier.parameters)
    return [{**earlier.overrides, **each} for each in changes if {**earlier.parameters, **each} not in tried]

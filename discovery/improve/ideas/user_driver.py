"""The driver that needs no model: the candidates that the user wrote, and their ranges."""

import email
import email.policy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.discovery.improve.ideas.driver import Task
from holdsup.discovery.improve.ideas.method import MethodError, Parameters, described_method, read_method
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.ideas.repository import GitError, Repository
from holdsup.discovery.improve.project.files import Files, as_text, difference, read_bytes, read_files
from holdsup.discovery.improve.project.reading import METHOD, Project
from holdsup.discovery.improve.selection.attempt import Work
from holdsup.discovery.improve.templating import slug

_PATCHES = (".patch", ".diff")
_END_OF_MESSAGE = re.compile(r"(?m)^(?:diff |---(?: |\r?$)|Index: )")


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    idea: Idea
    account: str = ""
    patch: bytes | None = None
    #: Files to add, or to put in the place of the project's.
    files: Files | None = None


def read_candidates(folder: Path) -> dict[str, Candidate]:
    """Each is NAME.patch, NAME.py, or a folder NAME with `proposed_method.py` and the modules it imports."""
    candidates: dict[str, Candidate] = {}
    for path in sorted(folder.glob("[!._]*")):
        name = slug(path.stem) or "idea"
        if path.suffix.lower() in _PATCHES and path.is_file():
            candidate = _patch(name, path)
        elif (path / METHOD).is_file():
            candidate = _method(name, read_files(path))
        elif path.suffix == ".py" and path.is_file():
            candidate = _method(name, {METHOD: read_bytes(path)})
        else:
            continue
        if candidates.setdefault(name, candidate) is not candidate:
            raise HoldsupError(f"two ideas in {folder} are both called {name}")
    if not candidates:
        raise HoldsupError(f"{folder} has no ideas: each is NAME.patch, NAME.py, or a folder with {METHOD}")
    return candidates


def _patch(name: str, path: Path) -> Candidate:
    patch = read_bytes(path).removeprefix(b"\xef\xbb\xbf")
    try:
        # PowerShell saves `git diff > FILE` as UTF-16.
        patch = read_text(path).encode() if b"\0" in patch[:100] else patch
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error
    account = _END_OF_MESSAGE.split(as_text(patch), 1)[0].strip()
    if re.match(r"From [0-9a-f]{40}", account):  # As `git format-patch` writes it.
        mail = email.message_from_string(account, policy=email.policy.default)
        account = re.sub(r"^\[.*?\] ", "", str(mail["Subject"])) + f"\n{mail.get_payload()}"
    account = account or name.replace("_", " ").capitalize()
    method = described_method(account)
    # An editor may have dropped the last line feed.
    return Candidate(
        Idea(name, method.title, method.description), account, patch + b"\n" * (patch[-1:] != b"\n")
    )


def _method(name: str, files: Files) -> Candidate:
    try:
        method = read_method(files[METHOD])
    except MethodError:  # Its attempt will fail with the reason, and the others go on.
        return Candidate(Idea(name, name.replace("_", " ").capitalize(), ""), files=files)
    return Candidate(Idea(name, method.title, method.description), files=files)


class UserDriver:
    name = "your own ideas"

    def __init__(self, candidates: Mapping[str, Candidate], project: Project, repository: Repository) -> None:
        self._candidates, self._project, self._repository = candidates, project, repository

    def propose(self) -> tuple[list[str], list[Idea]]:
        return [], [candidate.idea for candidate in self._candidates.values()]

    def can_do(self, task: Task) -> bool:
        """It cannot repair code. It improves an attempt while its ranges have values left to try."""
        return task.earlier is None or task.slot < len(_untried(task))

    def work(self, task: Task) -> Work:
        candidate, code = self._candidates[task.idea.name], self._project.code
        if task.earlier:
            return Work(task.earlier.work.change, candidate.account, _untried(task)[task.slot])
        if candidate.files and self._project.command:
            return Work(failure=f"with --run, an idea is a patch, and nothing would call {METHOD}")
        if candidate.files:
            return Work(difference(code, {**code, **candidate.files}))
        try:
            return Work(self._repository.change_in(candidate.patch or b""), candidate.account)
        except GitError as error:
            return Work(failure=str(error))


def _untried(task: Task) -> list[Parameters]:
    earlier = task.earlier
    if not (earlier and earlier.method and earlier.is_sound):
        return []
    tried = [attempt.parameters for attempt in task.history if attempt.idea is earlier.idea]
    changes = earlier.method.alternatives(earlier.parameters)
    return [
        {**earlier.work.overrides, **each} for each in changes if {**earlier.parameters, **each} not in tried
    ]

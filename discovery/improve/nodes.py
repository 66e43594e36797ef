"""Each node is a git worktree of the baseline, and each attempt a commit in it."""

import os
import shutil
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.baseline import PAPER, Baseline, Files, read_files, write_files
from holdsup.discovery.improve.wording import one_line

# The user's own configuration stays out. With a fixed date, a resumed run makes the same commits again.
_ENVIRONMENT = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "holdsup"), ("EMAIL", "holdsup@localhost"), ("DATE", "@0 +0000"))
    },
}


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    name: str
    folder: Path
    #: The baseline's files, which may be read and not changed.
    protected: Files

    @property
    def added(self) -> dict[str, bytes]:
        return {
            name: data for name, data in read_files(self.folder, []).items() if name not in self.protected
        }


class Repository:
    """Built afresh at each start, since a resumed run writes every node again from its journal."""

    def __init__(self, workings: Path, baseline: Baseline) -> None:
        self._main, self._nodes = workings / "repository", workings / "nodes"
        paper = {f"{PAPER}/{name}": text.encode() for name, text in baseline.paper.items()}
        self._files = {**baseline.code, **paper}
        self._lock = threading.Lock()
        for folder in (self._main, self._nodes):
            shutil.rmtree(folder, ignore_errors=True)
        write_files(self._files, self._main)
        self._git(self._main, "init", "--initial-branch=main")
        self._root = self._commit(self._main, "The baseline")

    def node(self, name: str, start: str | None = None) -> Node:
        folder = self._nodes / name
        self._git(self._main, "worktree", "add", "-b", f"node/{name}", str(folder), start or self._root)
        return Node(name, folder, self._files)

    def commit(self, node: Node, message: str) -> str:
        return self._commit(node.folder, message)

    def _commit(self, folder: Path, message: str) -> str:
        self._git(folder, "add", "--all", "--force")
        self._git(folder, "commit", "--allow-empty", "--message", message)
        return self._git(folder, "rev-parse", "HEAD")

    def _git(self, folder: Path, *arguments: str) -> str:
        # Nothing is inherited: under a git hook, the environment would name the user's own repository.
        environment = {"PATH": os.environ.get("PATH", os.defpath), **_ENVIRONMENT}
        if not shutil.which("git"):
            raise HoldsupError("git is not installed, and each node is a git worktree")
        with self._lock:
            done = subprocess.run(
                ["git", *arguments], cwd=folder, env=environment, capture_output=True, check=False
            )
        if done.returncode:
            raise HoldsupError(f"git {arguments[0]} failed: {one_line(os.fsdecode(done.stderr))}")
        return os.fsdecode(done.stdout).strip()

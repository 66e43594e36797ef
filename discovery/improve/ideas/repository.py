"""Each attempt is a commit on the project's code. An agent gets a worktree, and the user a patch."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.project.files import (
    Change,
    applied,
    as_text,
    difference,
    read_files,
    write_files,
)
from holdsup.discovery.improve.project.reading import HIDDEN, Project
from holdsup.discovery.improve.templating import one_line

#: As git writes a patch under `diff.noprefix`.
_WITHOUT_PREFIX = re.compile(rb"(?m)^diff --git (.+) \1\r?$")


class GitError(HoldsupError):
    """With git's own words."""


class Repository:
    """Commits have no date, so a resumed run makes the same ones again."""

    def __init__(self, folder: Path, project: Project) -> None:
        self._folder, self._project, self._lock = folder, project, threading.Lock()
        _git(folder, "init", "--bare", "--template=", "--initial-branch=main")
        self._root = self._commit("main", {}, None)
        # In a folder within a repository, `git apply` takes paths from the top, and skips any others.
        tops = (above for above in (project.folder, *project.folder.parents) if (above / ".git").exists())
        self._prefix = "".join(
            f"{part}/" for part in project.folder.relative_to(next(tops, project.folder)).parts
        )

    def commit(self, name: str, change: Change, parent: str | None = None) -> str:
        return self._commit(f"node/{name}", change, parent or self._root)

    def patch(self, change: Change) -> bytes:
        commit = self._commit("proposed", change, self._root)
        prefixes = (f"--src-prefix=a/{self._prefix}", f"--dst-prefix=b/{self._prefix}")
        return _git(self._folder, "diff", "--binary", "--no-renames", *prefixes, self._root, commit)

    def change_in(self, patch: bytes) -> Change:
        """Its paths may start from the project, or from the top of a repository that the project is in."""
        project = self._project
        with tempfile.TemporaryDirectory(prefix="holdsup-") as made:
            folder = Path(made, "project")
            write_files(project.code, folder)
            strip = 0 if _WITHOUT_PREFIX.search(patch) else 1
            listed = as_text(_git(folder, "apply", "--numstat", "-z", f"-p{strip}", given=patch))
            paths = [line.split("\t", 2)[-1] for line in listed.split("\0") if line]
            is_from_top = bool(self._prefix) and all(path.startswith(self._prefix) for path in paths)
            names = [path.removeprefix(self._prefix) if is_from_top else path for path in paths]
            # A file that no run gets as code cannot be patched. To try is reason for rejection.
            withheld = [n for n in names if n not in project.code and (project.folder / n).exists()]
            options = [
                f"-p{strip + self._prefix.count('/') * is_from_top}",
                *(f"--exclude={n}" for n in withheld),
            ]
            try:
                _git(folder, "apply", *options, given=patch)
            except GitError:  # Saving a patch can change its line ends.
                _git(folder, "apply", "--ignore-whitespace", *options, given=patch.replace(b"\r\n", b"\n"))
            data = {name: None for name in withheld if name[0] != "." or HIDDEN in name}
            return {**difference(project.code, read_files(folder)), **data}

    @contextmanager
    def worktree(self, commit: str | None) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as made:
            folder = Path(made, "worktree")
            with self._lock:
                _git(self._folder, "worktree", "add", "--detach", str(folder), commit or self._root)
            yield folder

    def _commit(self, branch: str, change: Change, parent: str | None) -> str:
        head = f"commit refs/heads/{branch}\nmark :1\ncommitter holdsup <holdsup@localhost> 0 +0000\n"
        start = f"from {parent}\n" if parent else ""
        stream = [f"{head}data {len(branch)}\n{branch}\n{start}deleteall\n".encode()]
        for name, content in applied(self._project.code, change).items():
            mode = 100755 if name in self._project.executables else 100644
            path = json.dumps(name, ensure_ascii=False)
            stream += [f"M {mode} inline {path}\ndata {len(content)}\n".encode(), content, b"\n"]
        with self._lock:
            given = b"".join(stream) + b"\nget-mark :1\n"
            return _git(self._folder, "fast-import", "--quiet", "--force", given=given).decode().strip()


@contextmanager
def open_repository(kept_in: Path, project: Project) -> Iterator[Repository]:
    """It is made afresh, and moved there at the end: a worktree's link must not lead an agent to the run."""
    with tempfile.TemporaryDirectory(prefix="holdsup-") as made:
        yield Repository(Path(made), project)
        shutil.rmtree(kept_in, ignore_errors=True)
        shutil.copytree(made, kept_in, ignore=shutil.ignore_patterns("worktrees", "hooks"))


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    # Nothing is inherited: under a git hook, the environment would name the user's own repository.
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CEILING_DIRECTORIES": str(folder.resolve().parent),
    }
    done = subprocess.run(
        ["git", *arguments], cwd=folder, env=environment, input=given, capture_output=True, check=False
    )
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed: {one_line(os.fsdecode(done.stderr))[:300]}")
    return done.stdout

"""Read a git repository that is not trusted.

A repository's configuration can name programs for git to run: filters, a file monitor, a signature checker,
a transport for missing objects. Switching them off one by one would miss the next. So git works in an empty
repository of our own that borrows only the objects, and sees the real one only to resolve names.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from holdsup.core.errors import HoldsupError

if TYPE_CHECKING:
    from git import Git

LARGEST_BLOB = 64 * 2**20
_REGULAR_FILE = "100"
_GUARDS = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
}
_SWITCHED_OFF = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", "--no-pager")


class GitError(HoldsupError):
    """The repository cannot be read."""


@dataclass(frozen=True, slots=True)
class Change:
    """The ids of a file's content. Each is None where there was no such file."""

    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True, eq=False)
class Commit:
    id: str
    changes: Mapping[str, Change]


@dataclass(frozen=True, slots=True, eq=False)
class Repository:
    """The part of a repository under one folder. Names are relative to that folder."""

    head: str
    is_shallow: bool
    _own: "Git"
    _real: "Git"

    def resolve(self, revision: str) -> str | None:
        return _resolve(self._real, revision)

    def commits(self, most: int) -> list[Commit]:
        """The latest that touch the folder, oldest first. A merged branch counts as one commit."""
        form = ("--format=%H", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--root")
        log = _ask(self._own, "log", "--first-parent", "-m", f"-{most}", *form, self.head, "--", ".")
        found: list[tuple[str, dict[str, Change]]] = []
        fields = iter(log.split("\0"))
        for field in filter(None, (field.strip() for field in fields)):
            if not field.startswith(":"):
                found.append((field, {}))
                continue
            old_mode, new_mode, old, new, _ = field[1:].split()
            found[-1][1][next(fields)] = Change(
                old if old_mode.startswith(_REGULAR_FILE) else None,
                new if new_mode.startswith(_REGULAR_FILE) else None,
            )
        return [Commit(*commit) for commit in reversed(found)]

    def ancestors(self, commit: str) -> frozenset[str]:
        return frozenset(_ask(self._own, "rev-list", commit, "--").split())

    def files(self, commit: str) -> dict[str, str]:
        """The id of each file's content."""
        rows = (row.partition("\t") for row in _ask(self._own, "ls-tree", "-rz", commit).split("\0"))
        return {name: about.split()[2] for about, _, name in rows if about.startswith(_REGULAR_FILE)}

    def read(self, blob: str) -> bytes | None:
        """None if it is too large."""
        try:
            if self._own.get_object_header(blob)[2] > LARGEST_BLOB:
                return None
            return self._own.get_object_data(blob)[3]
        except (ValueError, OSError) as error:
            raise GitError("the clone lacks the content of earlier files") from error

    def dirty(self) -> list[str]:
        """Files that differ from the last commit, or are new and not ignored."""
        options = ("-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules=all")
        changed = _ask(self._own, "diff", *options, self.head, "--", ".")
        new = _ask(self._own, "ls-files", "-z", "--others", "--exclude-standard")
        return sorted(set(filter(None, f"{changed}\0{new}".split("\0"))))


@contextmanager
def open_repository(folder: Path) -> Iterator[Repository | None]:
    """None if the folder is in no repository, or in one without a commit."""
    folder = folder.resolve()
    top = next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)
    if top is None:
        yield None
        return
    real = _git(top, {"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)})
    facts = _ask(real, "rev-parse", "--git-common-dir", "--absolute-git-dir", "--show-object-format")
    if not (head := _resolve(real, "HEAD")) or facts.count("\n") != 3:
        yield None
        return
    common, private, hashing = facts.splitlines()
    with tempfile.TemporaryDirectory(prefix="holdsup-") as empty:
        _furnish(Path(empty), head, hashing, (top / common / "shallow", Path(private, "index")))
        own = _git(
            folder,
            {
                **dict.fromkeys(("GIT_DIR", "GIT_COMMON_DIR"), empty),
                "GIT_WORK_TREE": str(top),
                "GIT_INDEX_FILE": str(Path(empty, "index")),
                "GIT_OBJECT_DIRECTORY": str(top / common / "objects"),
            },
        )
        try:
            yield Repository(head, Path(empty, "shallow").exists(), own, real)
        finally:
            own.clear_cache()


def _furnish(empty: Path, head: str, hashing: str, borrowed: tuple[Path, ...]) -> None:
    (empty / "refs").mkdir()
    (empty / "HEAD").write_text(f"{head}\n")
    extension = "[extensions]\nobjectFormat = sha256\n" if hashing == "sha256" else ""
    (empty / "config").write_text(f"[core]\nrepositoryFormatVersion = 1\nfileMode = false\n{extension}")
    try:
        for path in borrowed:
            if path.is_file():
                shutil.copy2(path, empty)
    except OSError as error:
        raise GitError(f"cannot read {error.filename}: {error.strerror}") from error


def _git(folder: Path, places: Mapping[str, str]) -> "Git":
    try:
        from git import Git
    except ImportError as error:  # GitPython looks for the program as it is imported.
        raise GitError("git is not installed") from error
    git = Git(folder)
    git.update_environment(**_GUARDS, **places)
    return git


def _resolve(real: "Git", revision: str) -> str | None:
    try:
        return _ask(real, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except GitError:
        return None


def _ask(git: "Git", *arguments: str) -> str:
    from git import CommandError

    try:
        answer = git.execute(
            [git.GIT_PYTHON_GIT_EXECUTABLE or "git", *_SWITCHED_OFF, *arguments],
            with_extended_output=False,
            as_process=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
    except CommandError as error:
        said = error.stderr.strip().removeprefix("stderr: ").strip("'").strip().rpartition("\n")[2]
        raise GitError(f"git could not read the repository ({said})") from error
    return os.fsdecode(answer)

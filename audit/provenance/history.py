"""What git remembers of a package."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import finalize

from holdsup.audit.folder import Folder
from holdsup.audit.provenance.values import results_of
from holdsup.audit.report import NotChecked, Severity
from holdsup.audit.results.tables import Result
from holdsup.core.errors import DamagedFileError
from holdsup.core.files import read_text
from holdsup.core.records.repository import Commit, GitError, Repository, open_repository

MOST_COMMITS = 2000
SUBJECT = "git history"


@dataclass(frozen=True, eq=False)
class History:
    repository: Repository | None = None
    #: Those that touch the package, oldest first.
    commits: tuple[Commit, ...] = ()
    not_checked: tuple[NotChecked, ...] = ()

    def changing(self, name: str) -> list[int]:
        """The positions of the commits that change the file."""
        return [position for position, commit in enumerate(self.commits) if name in commit.changes]

    def text(self, blob: str | None) -> str:
        with self._as_file(blob, "file") as folder, suppress(DamagedFileError):
            return read_text(folder / "file")
        return ""

    def results(self, blob: str | None, name: str) -> tuple[Result, ...]:
        with self._as_file(blob, name) as folder:
            return results_of(folder, name)

    def severity(self, commit: Commit, since: str | None) -> Severity:
        """History is circumstantial, so it only warns; and what `--since` accepts is a note."""
        accepted = self.repository.resolve(since) if self.repository and since else None
        is_old = self.repository and accepted and commit.id in self.repository.ancestors(accepted)
        return Severity.NOTE if is_old else Severity.WARNING

    @contextmanager
    def _as_file(self, blob: str | None, name: str) -> Iterator[Path]:
        """A folder that holds an earlier version, to be read just as the present one is."""
        with tempfile.TemporaryDirectory(prefix="holdsup-") as folder:
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((self.repository.read(blob) if self.repository and blob else None) or b"")
            yield Path(folder)


def read_history(folder: Folder) -> History:
    with ExitStack() as opened:
        try:
            repository = opened.enter_context(open_repository(folder.root))
            commits = tuple(repository.commits(MOST_COMMITS)) if repository else ()
        except GitError as error:
            return History(not_checked=(NotChecked(SUBJECT, str(error)),))
        if not repository or not commits:
            return History()
        # With one commit nothing is compared, and a checkout for CI would say so on every audit.
        is_cut = len(commits) == MOST_COMMITS or (repository.is_shallow and len(commits) > 1)
        cut = NotChecked(SUBJECT, f"only the last {len(commits)} commits were read")
        history = History(repository, commits, (cut,) * is_cut)
        finalize(history, opened.pop_all().close)  # Rules read earlier files on demand.
        return history


def short(commit: Commit) -> str:
    return f"commit {commit.id[:8]}"

"""`--since`: findings that an earlier revision already had do not close the gate."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from holdsup.audit.folder import Folder
from holdsup.audit.gate.fingerprints import accepting
from holdsup.audit.report import NotChecked, Report
from holdsup.core.errors import HoldsupError
from holdsup.core.records.repository import open_repository


@contextmanager
def _package_at(root: Path, revision: str) -> Iterator[Path]:
    """A folder with the package's files as they were committed then."""
    with open_repository(root) as repository, tempfile.TemporaryDirectory(prefix="holdsup-") as earlier:
        if not repository:
            raise HoldsupError(f"--since needs a git repository with a commit, and {root} is in none")
        if not (commit := repository.resolve(revision)):
            advice = " (the clone is shallow; fetch more of it)" * repository.is_shallow
            raise HoldsupError(f"--since: no commit is named {revision}{advice}")
        for name, blob in repository.files(commit).items():
            parts = PurePosixPath(name).parts
            if not {"/", "..", ".git"}.intersection(map(str.lower, parts)) and "\\" not in name:
                with suppress(OSError):  # A missing file can only make a finding count as new.
                    Path(earlier, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(earlier, name).write_bytes(repository.read(blob) or b"")
        yield Path(earlier)


def gating_only_new(
    report: Report, root: Path, revision: str, audit: Callable[[Path, tuple[Path, ...]], Report]
) -> Report:
    """Audit the package as it was, too. The findings that it had then stay in the report, as notes."""
    with _package_at(root, revision) as then:
        papers = tuple(Path(paper) for paper in report.papers if Folder(then).has_file(then / paper))
        try:
            earlier = audit(then, papers) if papers else None
        except HoldsupError:
            earlier = None
        if not earlier:
            reason = f"the paper could not be audited at {revision}, so every finding counts as new"
            return replace(report, not_checked=(*report.not_checked, NotChecked("--since", reason)))
    return accepting(report, earlier, f"at {revision}")

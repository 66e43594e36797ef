"""The baseline's references, verified once and locked before anyone writes."""

import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

from holdsup.audit.references.lock import NAME as LOCK
from holdsup.audit.report import Verdict
from holdsup.discovery.improve.baseline import Baseline, write_files
from holdsup.discovery.improve.notebook import Notebook, digest
from holdsup.discovery.improve.settings import Gate


@dataclass(frozen=True, slots=True, eq=False)
class Bibliography:
    #: The .bib files and their locks, by path within `paper/`.
    files: Mapping[str, str]
    citable: list[str]
    unverified: list[str]

    @property
    def names(self) -> list[str]:
        """As `\\bibliography` takes them."""
        return [name.removesuffix(".bib") for name in self.files if name.endswith(".bib")]

    def cite(self, keys: tuple[str, ...]) -> str:
        allowed = [key for key in keys if key in self.citable]
        return f"~\\cite{{{','.join(allowed)}}}" if allowed else ""


def locked_bibliography(baseline: Baseline, gate: Gate, notebook: Notebook) -> Bibliography:
    names = [name for name in baseline.paper if name.endswith(".bib") or PurePosixPath(name).name == LOCK]
    files = {name: baseline.paper[name] for name in names if baseline.paper[name].strip()}
    return Bibliography(
        **notebook.once(f"bibliography-{digest(files)}", lambda: asdict(_verified(files, gate)))
    )


def _verified(files: Mapping[str, str], gate: Gate) -> Bibliography:
    with tempfile.TemporaryDirectory(prefix="holdsup-") as temporary:
        folder = Path(temporary)
        write_files({name: text.encode() for name, text in files.items()}, folder)
        reports = [
            gate.verify(folder / name) for name in files if name.endswith(".bib") and "@" in files[name]
        ]
        locks = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob(LOCK)}
    claims = [claim for report in reports for claim in report.claims if claim.kind == "reference"]
    faulted = {
        finding.claim for report in reports for finding in report.findings if finding.severity != "note"
    }
    unverified = [c.text for c in claims if c.verdict is not Verdict.SUPPORTED or c.id in faulted]
    return Bibliography({**files, **locks}, [c.text for c in claims if c.text not in unverified], unverified)

"""The references that the paper may cite, verified once and locked before anyone writes."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

from holdsup.audit.references.lock import NAME as LOCK
from holdsup.audit.references.model import Work
from holdsup.audit.report import Verdict
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.project.documents import Documents
from holdsup.discovery.improve.project.files import write_files
from holdsup.discovery.improve.settings import Gate
from holdsup.discovery.improve.steps import Steps, digest
from holdsup.discovery.improve.templating import escaped, slug

#: The works that came with the ideas, apart from the project's own bibliography and its lock.
FOUND = "related/found.bib"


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

    @property
    def own(self) -> list[str]:
        """The verified keys of the project's own bibliography."""
        return [key for key in self.citable if f"{{{key}," not in self.files.get(FOUND, "")]

    def cite(self, keys: Sequence[str]) -> str:
        allowed = [key for key in dict.fromkeys(keys) if key in self.citable]
        return f"~\\cite{{{','.join(allowed)}}}" if allowed else ""


def key_of(work: Work) -> str:
    return slug(f"{work.title[:40]} {work.year}")


def locked_bibliography(
    documents: Documents, ideas: Sequence[Idea], gate: Gate, steps: Steps
) -> Bibliography:
    def verified(files: Mapping[str, str]) -> Bibliography:
        return Bibliography(
            **steps.once(f"bibliography-{digest(files)}", lambda: asdict(_verified(files, gate)))
        )

    names = [name for name in documents.paper if name.endswith(".bib") or PurePosixPath(name).name == LOCK]
    own = verified({name: documents.paper[name] for name in names if documents.paper[name].strip()})
    known = _letters("".join(own.files.values()))
    works = [work for idea in ideas for work in idea.references if work.authors and work.year]
    entries = {key_of(work): _entry(work) for work in works if _letters(work.title) not in known}
    first = verified({FOUND: "\n".join(entries.values())} if entries else {})
    # Those that could not be verified are dropped from the file, since a model may have made them up.
    found = verified({FOUND: "\n".join(map(entries.__getitem__, first.citable))} if first.citable else {})
    return Bibliography(
        {**own.files, **found.files}, own.citable + found.citable, own.unverified + first.unverified
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _entry(work: Work) -> str:
    kind, place = ("inproceedings", "booktitle") if work.venue else ("misc", "")
    fields = {
        "title": work.title,
        "author": " and ".join(work.authors),
        place: work.venue,
        "year": str(work.year),
    }
    lines = "".join(f"  {name} = {{{escaped(text)}}},\n" for name, text in fields.items() if text)
    return f"@{kind}{{{key_of(work)},\n{lines}}}\n"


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

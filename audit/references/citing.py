"""Check one file's references without auditing a package."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from holdsup.audit.assembly import assemble_report
from holdsup.audit.folder import Folder
from holdsup.audit.marked_paper import reference_blocks
from holdsup.audit.options import Lookup
from holdsup.audit.references.review import Inspection, review_references
from holdsup.audit.report import Claim, Finding, NotChecked, Report, Verdict
from holdsup.core.errors import HoldsupError


def run_cite(
    path: Path,
    inspections: Sequence[Inspection],
    lookup: Lookup,
    *,
    write_lock: bool,
    with_text: bool = False,
) -> Report:
    if path.is_dir():
        raise HoldsupError(f"{path} is a folder; name the paper or the .bib file in it")
    if not path.is_file():
        raise HoldsupError(f"no such file: {path}")
    # A paper in a subfolder of where we are may keep its bibliography further up.
    folder = Folder(path.parent, [Path.cwd()] if path.resolve().is_relative_to(Path.cwd()) else [])
    review = review_references(folder, path, lookup)
    bibliography = review.bibliography
    if not bibliography.entries:
        if bibliography.missing:
            raise HoldsupError(f"{bibliography.missing[0].subject}: {bibliography.missing[0].reason}")
        if not (bibliography.undefined and bibliography.uncited):
            advice = "; it cites none of its entries, so name the .bib" if bibliography.uncited else ""
            raise HoldsupError(f"no references were found in {path}{advice}")
    is_settled = any(
        (j.lock and lookup.trusts_lock) or any(fault.is_sure for fault in j.faults) for j in review.judgements
    )
    if review.outages and not (review.was_answered or is_settled):
        causes = "; ".join(f"{outage.subject}: {outage.reason}" for outage in review.outages)
        raise HoldsupError(f"no reference could be looked up, so try again or give --index ({causes})")
    if write_lock:
        verified = sum(judgement.verdict is Verdict.SUPPORTED for judgement in review.judgements)
        for written in review.locks.write(review.judgements, bibliography.uncited):
            lookup.progress(f"wrote {written} ({verified} of {len(review.judgements)} references verified)")
    items = [item for inspect in inspections for item in inspect(review)]
    report = assemble_report(
        folder,
        papers=(review.file,),
        result_files=(),
        claims={item.location: item for item in items if isinstance(item, Claim)},
        findings=[item for item in items if isinstance(item, Finding)],
        not_checked=tuple(item for item in items if isinstance(item, NotChecked)),
    )
    listed = reference_blocks(bibliography.entries, report) if with_text else []
    return replace(report, blocks=tuple(listed))

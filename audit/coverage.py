"""Which kinds of evidence an audit had, so that no finding is not mistaken for no fault."""

from collections.abc import Collection, Sequence

from holdsup.audit.code.reading import read_code
from holdsup.audit.folder import Folder
from holdsup.audit.provenance.history import read_history
from holdsup.audit.provenance.ledger import read_ledger
from holdsup.audit.report import RESULT_KINDS, Claim, Verdict


def examined(folder: Folder, claims: Sequence[Claim]) -> tuple[str, ...]:
    """Results and references count when at least half of the paper's could be checked."""
    had = {
        "results": share_checked(claims, RESULT_KINDS) >= 0.5,
        "code": bool(folder.parsed(read_code).modules),
        "citations": any(claim.kind == "reference" for claim in claims),
        "references": share_checked(claims, ("reference",)) >= 0.5,
        "history": bool(folder.parsed(read_ledger).runs) or len(folder.parsed(read_history).commits) > 1,
    }
    return tuple(kind for kind, was_there in had.items() if was_there)


def share_checked(claims: Sequence[Claim], kinds: Collection[str]) -> float:
    checked = [claim.verdict is not Verdict.UNCHECKED for claim in claims if claim.kind in kinds]
    return sum(checked) / len(checked) if checked else 0.0

"""Check the claims of a research paper against what was really run.

The names below are the public interface. Everything in the subpackages may change.
"""

from typing import TYPE_CHECKING

from holdsup.audit.options import Judge
from holdsup.audit.report import (
    Block,
    Claim,
    Evidence,
    Finding,
    Fix,
    Location,
    NotChecked,
    Piece,
    Related,
    Report,
    Severity,
    SourceLine,
    Verdict,
    Waiver,
)
from holdsup.core.errors import HoldsupError

if TYPE_CHECKING:
    from holdsup.api import audit_package, check_citations, load_report
    from holdsup.discovering import discover
    from holdsup.improving import improve_baseline
    from holdsup.validating import Holdout, validate_claims

__all__ = [
    "Block",
    "Claim",
    "Evidence",
    "Finding",
    "Fix",
    "Holdout",
    "HoldsupError",
    "Judge",
    "Location",
    "NotChecked",
    "Piece",
    "Related",
    "Report",
    "Severity",
    "SourceLine",
    "Verdict",
    "Waiver",
    "audit_package",
    "check_citations",
    "discover",
    "improve_baseline",
    "load_report",
    "validate_claims",
]


def __getattr__(name: str) -> object:
    """Import the audit on first use, so that `holdsup --help` does not wait for numpy."""
    if name in ("audit_package", "check_citations", "load_report"):
        from holdsup import api

        return getattr(api, name)
    if name == "improve_baseline":
        from holdsup.improving import improve_baseline

        return improve_baseline
    if name == "discover":
        from holdsup.discovering import discover

        return discover
    if name in ("Holdout", "validate_claims"):
        from holdsup import validating

        return getattr(validating, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

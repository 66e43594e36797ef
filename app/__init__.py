"""Check the claims of a research paper against what was really run.

The names below are the public interface. Everything in the subpackages may change.
"""

from typing import TYPE_CHECKING

from holdsup.audit.report import (
    Claim,
    Evidence,
    Finding,
    Location,
    NotChecked,
    Related,
    Report,
    Severity,
    SourceLine,
    Verdict,
)
from holdsup.core.errors import HoldsupError

if TYPE_CHECKING:
    from holdsup.api import audit_package, check_citations

__all__ = [
    "Claim",
    "Evidence",
    "Finding",
    "HoldsupError",
    "Location",
    "NotChecked",
    "Related",
    "Report",
    "Severity",
    "SourceLine",
    "Verdict",
    "audit_package",
    "check_citations",
]


def __getattr__(name: str) -> object:
    """Import the audit on first use, so that `holdsup --help` does not wait for numpy."""
    if name in ("audit_package", "check_citations"):
        from holdsup import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Check the claims of a research paper against what was really run.

The names below are the public interface. Everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from holdsup.api import audit_package, check_citations, load_report
    from holdsup.audit.options import Judge
    from holdsup.audit.report import (
        Block,
        Candidate,
        Claim,
        Evidence,
        Finding,
        Fix,
        Location,
        NotChecked,
        Piece,
        Related,
        Report,
        SetAside,
        Severity,
        Skipped,
        SourceLine,
        Verdict,
        Waiver,
    )
    from holdsup.core.errors import HoldsupError
    from holdsup.discovering import discover
    from holdsup.improving import improve_baseline
    from holdsup.sourcing import list_results, pin_sources, query_source
    from holdsup.validating import Holdout, validate_claims

__all__ = [
    "Block",
    "Candidate",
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
    "SetAside",
    "Severity",
    "Skipped",
    "SourceLine",
    "Verdict",
    "Waiver",
    "audit_package",
    "check_citations",
    "discover",
    "improve_baseline",
    "list_results",
    "load_report",
    "pin_sources",
    "query_source",
    "validate_claims",
]


#: Where those names are, lightest first.
_HOMES = (
    "core.errors",
    "audit.report",
    "audit.options",
    "api",
    "sourcing",
    "discovering",
    "validating",
    "improving",
)


def __getattr__(name: str) -> object:
    """Import each name on first use, so that `holdsup --help` waits for none of them."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

"""The review's way to the verifier."""

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Evidence
from holdsup.core.model import ToolError


def verified(case: Case, claim: Claim, source: str) -> Claim:
    raise ToolError("sources cannot be given yet")


def redone(case: Case, source: str) -> tuple[str, tuple[Evidence, ...]]:
    raise ToolError("sources cannot be given yet")


def sources_in(quotes):
    return ()

"""Rules about the audit itself."""

from holdsup.audit.gate.verdict import GateRule
from holdsup.checks.gate import incomplete_audit, stale_waiver, too_little_checked

RULES: tuple[GateRule, ...] = (stale_waiver, too_little_checked, incomplete_audit)

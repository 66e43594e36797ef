"""Rules that read the code that ran."""

from holdsup.audit.engine import Rule
from holdsup.checks.code import unmeasured_result, unread_code

RULES: tuple[Rule, ...] = (unmeasured_result, unread_code)

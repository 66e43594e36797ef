"""Rules that read the code that ran."""

from holdsup.audit.engine import Rule

RULES: tuple[Rule, ...] = ()

"""Rules from what happened: run records, saved predictions, replays and git history."""

from holdsup.audit.engine import Rule

RULES: tuple[Rule, ...] = ()

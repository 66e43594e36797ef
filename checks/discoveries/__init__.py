"""Rules about claims on a table: those of a `holdsup discover` run, and those given to `holdsup validate`."""

from holdsup.audit.discoveries.engine import RetestRule, RunRule
from holdsup.checks.discoveries import discovery_mismatch, not_replicated, run_altered, seal_reopened

RUN_RULES: tuple[RunRule, ...] = (run_altered, discovery_mismatch, seal_reopened)
RETEST_RULES: tuple[RetestRule, ...] = (not_replicated, seal_reopened)

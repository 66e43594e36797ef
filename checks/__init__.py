"""The rules: one a file, each with its manual page as its docstring. A module with a `NAME` is a rule."""

import pkgutil
from importlib import import_module
from typing import Any

from holdsup.audit.discoveries.engine import RetestRule, RunRule
from holdsup.audit.engine import Rule
from holdsup.audit.gate.verdict import GateRule
from holdsup.audit.references.review import Inspection

#: Where two rules judge one claim, the later one's verdict stands. Other folders follow these.
_FIRST = ("numbers", "gains", "experiments", "statistics", "settings", "code", "provenance", "citations")


def _group(rule: Any) -> str:
    return str(rule.__name__.split(".")[2])


def _turn(rule: Any) -> tuple[bool, int, str]:
    """A rule that reads what the others have decided sets `RUNS_LAST`."""
    rank = _FIRST.index(_group(rule)) if _group(rule) in _FIRST else len(_FIRST)
    return getattr(rule, "RUNS_LAST", False), rank, rule.__name__


_MODULES = (import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}."))
_ALL: list[Any] = sorted((module for module in _MODULES if hasattr(module, "NAME")), key=_turn)
_ON_TABLES = [rule for rule in _ALL if _group(rule) == "discoveries"]

#: Each rule's module by its name.
MANUAL: dict[str, Any] = {rule.NAME: rule for rule in _ALL}
RULES: tuple[Rule, ...] = tuple(rule for rule in _ALL if hasattr(rule, "check") and rule not in _ON_TABLES)
GATE_RULES: tuple[GateRule, ...] = tuple(rule for rule in _ALL if _group(rule) == "gate")
#: What `holdsup cite` runs.
INSPECTIONS: tuple[Inspection, ...] = tuple(rule.inspect for rule in _ALL if hasattr(rule, "inspect"))
RUN_RULES: tuple[RunRule, ...] = tuple(rule for rule in _ON_TABLES if hasattr(rule, "check"))
RETEST_RULES: tuple[RetestRule, ...] = tuple(rule for rule in _ON_TABLES if hasattr(rule, "review"))

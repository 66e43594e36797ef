"""Rules about the works that a paper cites. Each also runs alone, under `holdsup cite`."""

from holdsup.audit.engine import Rule
from holdsup.audit.references.review import Inspection
from holdsup.checks.citations import (
    changed_reference,
    duplicate_key,
    impossible_reference,
    invented_reference,
    miscited_reference,
    retracted_reference,
    shared_identifier,
    undefined_citation,
    unverified_reference,
)

_MODULES = (
    invented_reference,
    miscited_reference,
    impossible_reference,
    retracted_reference,
    shared_identifier,
    undefined_citation,
    duplicate_key,
    changed_reference,
    unverified_reference,
)
RULES: tuple[Rule, ...] = _MODULES
INSPECTIONS: tuple[Inspection, ...] = tuple(module.inspect for module in _MODULES)

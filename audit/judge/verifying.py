"""Check what the model proposed: each quote against its file, and the arithmetic."""

import math
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.judge.artefacts import IMAGES, Artefacts
from holdsup.audit.report import Location, Related
from holdsup.audit.results.facts import Fact
from holdsup.audit.vocabulary import CONTAINERS, DECORATION
from holdsup.audit.words import meaning_of
from holdsup.core.model import ToolError

SHORTEST_QUOTE = 8
SCALES = (1, 100, 0.01, 1000, 0.001, 60, 3600)
OPERATIONS: dict[str, tuple[int | None, Callable[[Sequence[float]], float]]] = {
    "value": (1, lambda values: values[0]),
    "difference": (2, lambda values: values[0] - values[1]),
    "relative_change": (2, lambda values: (values[0] - values[1]) / values[1]),
    "ratio": (2, lambda values: values[0] / values[1]),
    "mean": (None, statistics.fmean),
    "sum": (None, math.fsum),
}
_NUMBER = re.compile(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?")


class UnverifiedError(Exception):
    """Why a proposal is dropped, in words that can follow a count."""


@dataclass(frozen=True, slots=True)
class Recomputed:
    binding: Binding
    facts: tuple[Fact, ...]
    value: float
    agrees: bool
    #: The claim's own words name every value, so it does not rest on the model's choice.
    is_confirmed: bool


@dataclass(frozen=True, slots=True)
class Concern:
    text: str
    location: Location
    explanation: str
    evidence: tuple[Related, ...]


class Verifier:
    def __init__(self, case: Case, artefacts: Artefacts) -> None:
        self._case, self._artefacts = case, artefacts

    def recomputed(self, proposal: Mapping[str, Any], asked: Mapping[str, Binding]) -> Recomputed:
        if not (binding := asked.get(proposal["claim"])):
            raise UnverifiedError("about a claim that was not asked")
        facts = tuple(map(self._fact, proposal["values"]))
        arity, operation = OPERATIONS[proposal["operation"]]
        scale = proposal["scale"]
        is_a_unit = any(math.isclose(scale, s) or math.isclose(scale * s, 1, rel_tol=1e-3) for s in SCALES)
        try:
            value = (
                operation([fact.value for fact in facts]) * scale
                if len(facts) == (arity or len(facts))
                else None
            )
        except (ZeroDivisionError, statistics.StatisticsError):
            value = None
        is_redone = value is not None and math.isclose(value, proposal["result"], rel_tol=5e-3, abs_tol=1e-9)
        if value is None or not (facts and is_a_unit and is_redone):
            raise UnverifiedError("with wrong arithmetic")
        said = meaning_of(context_of(binding))
        names = [meaning_of(" ".join(fact.names)) - CONTAINERS - DECORATION for fact in facts]
        if any(words.isdisjoint(said) for words in names):
            raise UnverifiedError("with a value that the claim's words do not touch")
        agrees = binding.number.admits(value) or (arity == 2 and binding.number.admits(-value))
        is_confirmed = arity == 1 and scale in (1, 100) and _is_named(facts[0], said)
        return Recomputed(binding, facts, value, agrees, is_confirmed)

    def concern(self, proposal: Mapping[str, Any]) -> Concern:
        said = proposal["paper"]
        if said["file"] not in [source.name for source in self._case.paper.sources]:
            raise UnverifiedError("with a quote that is not the paper's")
        if not proposal["evidence"]:
            raise UnverifiedError("without evidence")
        evidence = tuple(
            Related(self._place(item), item["quote"] or "this figure") for item in proposal["evidence"]
        )
        return Concern(said["quote"], self._place(said), proposal["explanation"], evidence)

    def _fact(self, cited: Mapping[str, Any]) -> Fact:
        """The value must stand in its quote, and be one that the audit itself read from that file."""
        self._place(cited, shortest=1)
        value = cited["value"]
        is_quoted = any(float(number) == value for number in _NUMBER.findall(cited["quote"]))
        logged = [
            f for f in self._case.results.facts if (f.file, f.value) == (cited["file"], value) and not f.parts
        ]
        if not is_quoted or not logged:
            raise UnverifiedError("with a value that is not in a result file")
        return max(
            logged, key=lambda fact: len(meaning_of(" ".join(fact.names)) & meaning_of(cited["quote"]))
        )

    def _place(self, cited: Mapping[str, Any], shortest: int = SHORTEST_QUOTE) -> Location:
        name, quote = cited["file"], cited["quote"]
        if name in self._artefacts.files and PurePosixPath(name).suffix.lower() in IMAGES and not quote:
            return Location(name, 1, 1, 1, 1)
        try:
            source = self._artefacts.source(name)
        except ToolError:
            raise UnverifiedError("naming a file that is not in the package") from None
        found = re.search(r"\s+".join(map(re.escape, quote.split())), source.text)
        if not found or len(found[0]) < shortest:
            raise UnverifiedError("with a quote that is not in its file")
        return source.locate(*found.span())


def context_of(binding: Binding) -> str:
    """The words that say what a number is."""
    if binding.entry:
        return f'in a table, in the row "{binding.entry.row.name}" under "{binding.entry.column.name}"'
    return str(binding.mention.sentence.text) if binding.mention else ""


def _is_named(fact: Fact, said: frozenset[str]) -> bool:
    """By its run and its measure at least. The name of its file need not be said."""
    names = [name for name in fact.names if name != PurePosixPath(fact.file).stem]
    return len(names) > 1 and meaning_of(" ".join(names)) - CONTAINERS - DECORATION <= said

"""Derive a run's claims again, from its data and its hypotheses alone. No generated code is run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from holdsup.audit.discoveries.listing import Listing
from holdsup.audit.folder import Folder
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.study.claims import claims_document
from holdsup.core.study.confounds import name_confounders
from holdsup.core.study.hypothesis import Status, Trial
from holdsup.core.study.journal import CLAIMS, DATA, JOURNAL, Journal
from holdsup.core.study.judging import Judge, refuse_code
from holdsup.core.study.links import GRAPH, Link, confirm, graph_document, links_in
from holdsup.core.study.merging import merge
from holdsup.core.study.prepared import PreparedStore
from holdsup.core.study.recorded import recorded_settings, recorded_structure, recorded_table
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.storage import digest_of
from holdsup.core.study.structure.finding import find_structure
from holdsup.core.study.table import Table
from holdsup.core.study.themes import themes_of


@dataclass(frozen=True, eq=False)
class DiscoveryRun:
    """Ask for `damage` first: the other properties raise where there is some."""

    folder: Folder

    @cached_property
    def damage(self) -> str | None:
        """Why the run cannot be read or derived again."""
        try:
            if not self.journal.of("finished"):
                return "the run did not finish"
            _ = self.listing.document
            if not self.has_altered_data:
                _ = self.document, self.outdated
                _ = self.graph and self.graph[0].document
        except HoldsupError as error:
            return str(error)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            return f"{JOURNAL} is not as a run writes it ({error!r})"
        return None

    @property
    def has_altered_data(self) -> bool:
        return any(name.endswith(".csv") for name in self.altered)

    @cached_property
    def journal(self) -> Journal:
        self._path(JOURNAL)
        return Journal.read(self.folder.root)

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.folder.read(self._path(CLAIMS)))

    @cached_property
    def altered(self) -> list[str]:
        """The files that are not as the run wrote them. claims.json is compared by its content instead."""
        return [
            name
            for name, digest in self._digests()
            if name != CLAIMS
            and not (self.folder.has_file(path := self.folder.root / name) and digest_of(path) == digest)
        ]

    @cached_property
    def settings(self) -> Settings:
        return recorded_settings(self.journal)

    @cached_property
    def table(self) -> Table:
        self._path(DATA)
        return recorded_table(self.journal)

    @cached_property
    def judge(self) -> Judge:
        """On the split that the run recorded."""
        rule, structure = self.settings.rule, recorded_structure(self.journal, self.table)
        splits = split(self.table, structure, rule=rule, seed=self.settings.seed)
        return Judge(splits, rule, PreparedStore(self.journal).recall, is_version_1=self.journal.version == 1)

    @cached_property
    def evaluated(self) -> list[Trial]:
        return [self.judge.evaluate(t.id, t.iteration, t.hypothesis) for t in self.journal.trials()]

    @cached_property
    def frozen(self) -> list[Trial]:
        return name_confounders(merge(self.evaluated, self.judge), self.judge)

    @cached_property
    def settled(self) -> list[Trial]:
        return self.judge.open_seal(self.frozen)

    @cached_property
    def document(self) -> dict[str, Any]:
        """claims.json as the data gives it."""
        themes = themes_of(self.settled, self.judge.splits.exploration, self.settings.outcome)
        return claims_document(self.settled, themes, self.judge, self.journal)

    @cached_property
    def outdated(self) -> dict[str, str]:
        """Why today's method would not support a discovery, by its id."""
        found = [trial for trial in self.settled if trial.status is Status.SUPPORTED]
        if not found or self.judge.rule == "paper":
            return {}
        structure = find_structure(self.table, self.settings.declared)
        if structure == self.judge.splits.structure and not self.judge.is_version_1:
            return {}
        try:
            splits = split(self.table, structure)
        except HoldsupError as error:
            return {trial.id: str(error) for trial in found}
        # What code made is kept only for the run's own parts.
        is_same_split = (splits.is_training == self.judge.splits.is_training).all()
        today = Judge(splits, "sealed", self.judge.prepare if is_same_split else refuse_code)
        again = [today.evaluate(t.id, t.iteration, replace(t.hypothesis, sign=t.direction)) for t in found]
        return {t.id: t.reason for t in today.open_seal(again) if t.status is not Status.SUPPORTED}

    @cached_property
    def links(self) -> list[Link]:
        return confirm(links_in(self.journal), self.judge.splits) if self.journal.of("graph") else []

    def text_of(self, name: str) -> str:
        return self.folder.read(self._path(name)).text

    @cached_property
    def graph(self) -> tuple[Listing, dict[str, Any]] | None:
        """graph.json as it is, and as the sealed rows give it for the links that were frozen."""
        if not self.journal.of("graph"):
            return None
        derived = graph_document(self.links)
        return Listing(self.folder.read(self._path(GRAPH))), derived

    def _digests(self) -> Iterator[tuple[str, str]]:
        yield DATA, self.journal.events[0]["data"]["sha256"]
        yield from (
            (each["file"], each["sha256"]) for each in self.journal.of("prepared") if "sha256" in each
        )
        for event in self.journal.of("finished"):
            yield from event["files"].items()

    def _path(self, name: str) -> Path:
        if not self.folder.has_file(path := self.folder.root / name):
            raise DamagedFileError(f"{name} is missing")
        return path

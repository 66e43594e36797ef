"""Derive a run's claims again, from its data and its hypotheses alone. No generated code is run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from holdsup.audit.discoveries.listing import Listing
from holdsup.audit.folder import Folder
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.study.claims import claims_document
from holdsup.core.study.confounds import name_confounders
from holdsup.core.study.hypothesis import Trial
from holdsup.core.study.journal import CLAIMS, DATA, FORMAT, JOURNAL, Journal
from holdsup.core.study.judging import Judge
from holdsup.core.study.links import GRAPH, confirm, graph_document, links_in
from holdsup.core.study.merging import merge
from holdsup.core.study.pictures import with_origins
from holdsup.core.study.prepared import PreparedStore
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.storage import digest_of, restore_table


def is_discovery_run(path: Path) -> bool:
    """Either file will do, so that removing the other does not turn the run into a paper."""
    for name, mark in ((JOURNAL, FORMAT), (CLAIMS, "seal_openings")):
        if (path / name).is_file():
            with (path / name).open("rb") as file:
                if json.dumps(mark).encode() in file.read(400):
                    return True
    return False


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
                claims_document(self.settled, self.judge, self.journal)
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
    def judge(self) -> Judge:
        start = self.journal.events[0]
        settings, table = (
            Settings(**start["settings"]),
            with_origins(restore_table(self._path(DATA), start["data"]["kinds"]), start["data"]),
        )
        splits = split(
            table, group=settings.group, time=settings.time, rule=settings.rule, seed=settings.seed
        )
        return Judge(splits, settings.rule, PreparedStore(self.journal).recall)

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
    def graph(self) -> tuple[Listing, dict[str, Any]] | None:
        """graph.json as it is, and as the sealed rows give it for the links that were frozen."""
        if not self.journal.of("graph"):
            return None
        derived = graph_document(confirm(links_in(self.journal), self.judge.splits))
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

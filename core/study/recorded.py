"""What a journal says that its run went by, whichever release wrote it."""

from holdsup.core.stored import rebuild
from holdsup.core.study.journal import DATA, Journal
from holdsup.core.study.pictures import with_origins
from holdsup.core.study.settings import Settings
from holdsup.core.study.storage import restore_table
from holdsup.core.study.structure import Structure
from holdsup.core.study.structure.version_1 import structure_of_version_1
from holdsup.core.study.table import Table


def recorded_settings(journal: Journal) -> Settings:
    return rebuild(Settings, journal.events[0]["settings"])


def recorded_table(journal: Journal) -> Table:
    data = journal.events[0]["data"]
    return with_origins(restore_table(journal.path.with_name(DATA), data["kinds"]), data)


def recorded_structure(journal: Journal, table: Table) -> Structure:
    if journal.version > 1:
        return rebuild(Structure, journal.events[0]["structure"])
    settings = recorded_settings(journal)
    return structure_of_version_1(table, settings.group, settings.time)

"""The paper's sources file. Every result is a macro, and every macro knows where its value came from."""

import re
import tempfile
from contextlib import nullcontext
from pathlib import Path

from holdsup.audit.claims.inventory import take_inventory
from holdsup.audit.declared.drafting import Drafter
from holdsup.audit.declared.entries import VERSION
from holdsup.audit.declared.pinning import drafted_entries
from holdsup.audit.declared.places import Places
from holdsup.audit.folder import Folder
from holdsup.audit.paper.search import read_paper
from holdsup.discovery.improve.paper.macros import Macros
from holdsup.discovery.improve.project.files import Files, as_text, write_files

_MACRO = re.compile(r"\\([A-Za-z]+)")


def sources_of(files: Files, main: str, macros: Macros) -> bytes:
    with tempfile.TemporaryDirectory(prefix="holdsup-") as made:
        write_files(files, folder := Path(made).resolve())
        inventory = take_inventory(read_paper(Folder(folder), folder / main), lambda _: nullcontext())
    drafter, lines = Drafter(Places(inventory)), as_text(files[main]).split("\n")
    known = {macro.name: macro.source.replace("$", "$$") for macro in macros if macro.source}
    sources = {}
    for claim in filter(drafter.can_place, inventory.numbers):
        at = claim.number.location
        used = _MACRO.match(lines[at.line - 1], at.column - 1) if at.file == main else None
        if used and used[1] in known:
            sources[claim] = known[used[1]]
    entries = (entry for _, entry in drafted_entries(sources, {}, drafter))
    return "\n".join([f"version = {VERSION}\n", *entries]).encode()

"""How a report is to be shown. Each format has `render(report, view)`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import normpath

from holdsup.audit.report import FailOn


@dataclass(frozen=True, slots=True)
class View:
    fail_on: FailOn = "error"
    #: The audited folder, from where the command ran. Code hosts want paths from the repository's root.
    folder: Path = Path()
    #: Each rule's manual page.
    pages: Mapping[str, str] = field(default_factory=dict)
    colour: bool = False
    every_claim: bool = False

    def path_to(self, file: str) -> str:
        return normpath((self.folder / file).as_posix())


PLAIN = View()

"""Whether a figure that a paper includes is in the package."""

from pathlib import PurePosixPath

from holdsup.audit.folder import Folder
from holdsup.audit.paper.document import Figure
from holdsup.audit.report import Location

_IMAGE_SUFFIXES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg")


def find_figure(folder: Folder, paper: str, path: str, location: Location) -> Figure:
    """Papers are often moved away from their figures, so a file of the same name anywhere counts."""
    name = PurePosixPath(path.replace("\\", "/")).name.lower()
    beside_paper = (folder.root / paper).parent
    exists = any(
        name + suffix in folder.parsed(_file_names) or folder.has_file(beside_paper / (path + suffix))
        for suffix in _IMAGE_SUFFIXES
    )
    return Figure(path, location, exists)


def _file_names(folder: Folder) -> frozenset[str]:
    return frozenset(
        path.name.lower() for top in (folder.root, *folder.elsewhere) for path in folder.walk(top)
    )

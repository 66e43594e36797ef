"""Count how often each table's sealed rows have been opened on this machine."""

from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.storage import state_folder

HEADING = "holdsup seal ledger, version 1"


def note_opening(fingerprint: str, run: str) -> int:
    """Which opening this run's is, from 1. A run that is resumed or replayed keeps its number."""
    path = state_folder() / "seals" / f"{fingerprint}.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if run not in _runs(path):
            with path.open("a", encoding="utf-8") as ledger:  # One short append, so that runs may overlap.
                ledger.write(f"{HEADING}\n" * (not ledger.tell()) + f"{run}\n")
        return _runs(path).index(run) + 1
    except OSError as error:
        raise HoldsupError(
            f"cannot keep the seal's ledger in {path.parent} ({error.strerror}); set XDG_STATE_HOME"
        ) from error


def _runs(path: Path) -> list[str]:
    lines = path.read_text("utf-8", "replace").splitlines() if path.exists() else []
    if lines and lines[0] != HEADING:
        raise HoldsupError(f"{path} is not a ledger that this release can read")
    return [line for line in lines if line != HEADING]

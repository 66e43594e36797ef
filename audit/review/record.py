"""The review file. Nothing in it is believed until it has been verified against the package again."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text, without_fence, write_text
from holdsup.core.stored import rebuild

VERSION = 1

Outcome = Literal["holds", "concern", "no claim", "cannot tell"]
#: The failure modes that reading can show, as the risk report names them.
Mode = Literal[
    "misreported numbers",
    "fabricated results",
    "fabricated ablations",
    "experiments never run",
    "invalid gains",
    "leakage",
    "method differs from code",
    "selective reporting",
    "unsound statistics",
    "irrelevant citations",
    "over-interpretation",
]


@dataclass(frozen=True, slots=True)
class Quote:
    """Words of a file, or with no `text` a whole image. The line tells repeats apart, or is a PDF's page."""

    file: str
    line: int = 1
    text: str = ""
    #: In the paper, the words on each side, so that a quote never moves to another sentence.
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class NumberSource:
    """Where a number of the paper comes from. It stays attached when any number of its passage changes."""

    paper: str
    #: The passage's `Task.shape`, and which of its numbers is meant.
    passage: str
    position: int
    source: str


@dataclass(frozen=True, slots=True)
class Confirmation:
    says: Quote
    evidence: tuple[Quote, ...] = ()
    source: str = ""


@dataclass(frozen=True, slots=True)
class Answer:
    paper: str
    task: str
    outcome: Outcome
    note: str = ""
    confirms: tuple[Confirmation, ...] = ()
    #: The digest of each file that the answer rests on.
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Absence:
    """None of these words is in any file that the glob matches, the paper aside."""

    words: tuple[str, ...]
    glob: str = "*"


@dataclass(frozen=True, slots=True)
class SecondReading:
    stands: bool
    bears_on_result: bool
    note: str
    evidence: tuple[Quote, ...] = ()


@dataclass(frozen=True, slots=True)
class Concern:
    id: str
    paper: str
    mode: Mode
    explanation: str
    #: Every place where the paper says it, the main one first.
    says: tuple[Quote, ...]
    bears_on_result: bool
    evidence: tuple[Quote, ...] = ()
    source: str = ""
    absent: Absence | None = None
    second_reading: SecondReading | None = None


@dataclass(frozen=True, slots=True)
class Review:
    reviewer: str = "a coding agent"
    answers: tuple[Answer, ...] = ()
    sources: tuple[NumberSource, ...] = ()
    concerns: tuple[Concern, ...] = ()


def load_review(path: Path) -> Review:
    try:
        document = json.loads(without_fence(read_text(path)))
        if (version := rebuild(int, document["review_version"])) != VERSION:
            raise DamagedFileError(f"its format is version {version}, which a later release of holdsup reads")
        return rebuild(Review, document)
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read the review {path}: {error}") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise HoldsupError(f"{path} is not a review as `holdsup review` writes it ({error})") from error


def save_review(review: Review, path: Path) -> None:
    import msgspec

    document = {"review_version": VERSION, **_without_blanks(msgspec.to_builtins(review))}
    write_text(path, json.dumps(document, indent=1, ensure_ascii=False) + "\n")


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_blanks(item) for name, item in value.items() if item not in ("", (), None)}
    return list(map(_without_blanks, value)) if isinstance(value, tuple) else value

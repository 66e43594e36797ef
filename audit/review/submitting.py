"""Take what a reviewer hands in. Each entry is verified at once: kept, or sent back to be mended."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

from msgspec import Struct

from holdsup.audit.report import Location, Verdict
from holdsup.audit.review.files import ALL_CODE
from holdsup.audit.review.quotes import evidence_quote, locate, paper_quote, spelt
from holdsup.audit.review.record import (
    Absence,
    Answer,
    Concern,
    Confirmation,
    Mode,
    NumberSource,
    Outcome,
    Quote,
    SecondReading,
)
from holdsup.audit.review.standing import STATES, Raised, Standing
from holdsup.audit.review.tasks import Task
from holdsup.core.model import ToolError

T = TypeVar("T")
U = TypeVar("U")
LONGEST_NOTE = 700
_NOT_A_NUMBER = "holdsup reads no number there; use `confirms` or a concern for it"


class _Entry(Struct, forbid_unknown_fields=True, frozen=True):
    pass


class GivenSource(_Entry, frozen=True):
    number: str
    source: str
    disagrees: bool = False


class GivenConcern(_Entry, frozen=True):
    mode: Mode
    explanation: str
    says: list[str]
    bears_on_result: bool
    evidence: tuple[str, ...] = ()
    source: str = ""
    absent: Absence | None = None
    replaces: str = ""


class GivenConfirmation(_Entry, frozen=True):
    says: str
    evidence: tuple[str, ...] = ()
    source: str = ""


class GivenAnswer(_Entry, frozen=True):
    task: str
    outcome: Outcome
    note: str = ""
    files: tuple[str, ...] = ()
    confirms: tuple[GivenConfirmation, ...] = ()


class GivenReading(_Entry, frozen=True):
    concern: str
    stands: bool
    bears_on_result: bool
    note: str
    evidence: tuple[str, ...] = ()
    sound_places: tuple[str, ...] = ()
    mode: Mode | None = None


class Intake:
    """Adds entries to the review of a `Standing`."""

    def __init__(self, standing: Standing) -> None:
        self._standing, self._files, self._paper = standing, standing.files, standing.case.paper.file
        self.accepted = 0
        self.rejected: list[tuple[str, str]] = []
        self.remarks: list[str] = []

    def take(self, entries: Sequence[T], add: Callable[[T], None], name: Callable[[T], str]) -> None:
        for entry in entries:
            try:
                add(entry)
                self.accepted += 1
            except ToolError as error:
                self.rejected.append((name(entry), str(error)))

    def withdraw(self, name: str) -> None:
        review = self._standing.review
        if name not in self._standing.concerns:
            raise ToolError("there is no such concern")
        self._standing.renew(replace(review, concerns=tuple(c for c in review.concerns if c.id != name)))

    def source(self, given: GivenSource) -> None:
        place = self._number(given.number)
        result = self._standing.sourced(place, given.source)
        if result.verdict is Verdict.CONTRADICTED and (own := self._standing.own_support(place)):
            raise ToolError(f"{result.reason}, but {own}. If that is not what is meant, raise a concern")
        if result.verdict is Verdict.CONTRADICTED and not given.disagrees:
            raise ToolError(f'{result.reason}. Mend the source, or add "disagrees": true')
        if self._standing.is_disputed(result):
            self.remarks.append(
                f"{given.number} stays contradicted; the report will show your source beside it"
            )
        elif result.verdict is Verdict.SUPPORTED and given.disagrees:
            self.remarks.append(f"{given.number} agrees with its source after all")
        self._keep(place, given.source)

    def _number(self, given: str) -> Location:
        standing = self._standing
        if listed := [place for place in standing.numbers if f"{given}:".startswith(f"{spelt(place)}:")]:
            return listed[0]
        span = locate(self._files, paper_quote(self._files, given))
        if len(inside := standing.numbers_in(span) if span else []) > 1:
            raise ToolError(f"that holds several numbers; name one of {', '.join(map(spelt, inside))}")
        if not inside:
            raise ToolError(_NOT_A_NUMBER)
        return inside[0]

    def _keep(self, number: Location, source: str) -> None:
        review = self._standing.review
        tasks = (task for task in self._standing.tasks.values() if task.location.overlaps(number))
        for task in sorted(tasks, key=lambda task: task.kind == "metric"):
            for position, place in enumerate(task.numbers):
                if place.overlaps(number):
                    new = NumberSource(self._paper, task.shape, position, source)
                    others = (old for old in review.sources if replace(old, source=source) != new)
                    self._standing.renew(replace(review, sources=(*others, new)))
                    return
        raise ToolError(_NOT_A_NUMBER)

    def concern(self, given: GivenConcern) -> None:
        standing, review = self._standing, self._standing.review
        if given.replaces and given.replaces not in standing.concerns:
            raise ToolError(f"there is no concern {given.replaces} to replace")
        if not given.says or not given.explanation.strip():
            raise ToolError("a concern needs an `explanation`, and in `says` the words of the paper")
        taken = (int(each.id[1:]) for each in review.concerns if each.id[1:].isdecimal())
        concern = Concern(
            given.replaces or f"k{max(taken, default=0) + 1}",
            self._paper,
            given.mode,
            _short(given.explanation),
            _all(given.says, lambda quote: paper_quote(self._files, quote)),
            given.bears_on_result,
            self._evidence(given.evidence),
            given.source,
            given.absent,
        )
        raised = standing.raised(concern)
        for other in standing.in_state(*STATES):
            is_alike = other.concern.mode == concern.mode and other.concern.id != concern.id
            if is_alike and next(iter(other.places)).overlaps(next(iter(raised.places))):
                raise ToolError(
                    f"{other.concern.id} ({other.state}) already says this there. One cause is one concern: "
                    f'send it whole with "replaces": "{other.concern.id}", or lead with another place'
                )
        self._store(concern)
        self.remarks.append(f"{concern.id} is {raised.state}: {'; '.join((given.says[0], *raised.checks))}")

    def _store(self, concern: Concern) -> None:
        review = self._standing.review
        concerns = {each.id: each for each in (*review.concerns, concern)}
        self._standing.renew(replace(review, concerns=tuple(concerns.values())))

    def answer(self, given: GivenAnswer) -> None:
        standing = self._standing
        if not (task := standing.tasks.get(given.task)):
            raise ToolError("there is no such task; `tasks` lists them")
        confirms = _all(given.confirms, lambda each: self._confirmation(task, each))
        for claim in standing.claims_in(task.location) if given.outcome == "holds" else ():
            if (claim.basis, claim.verdict) == ("declared", Verdict.SUPPORTED) and task.kind != "metric":
                with suppress(ToolError):
                    self._keep(claim.location, claim.source)
        names = [*given.files, *(quote.file for each in confirms for quote in each.evidence)]
        for name in given.files:
            if not self._files.is_image(name):
                self._files.source(name)
        for raised in standing.in_state("stands", "awaiting", "refuted"):
            if any(map(task.location.contains, raised.places)):
                names += [quote.file for quote in raised.concern.evidence]
        if names or given.outcome != "holds":
            names += images_of(standing, task) + [ALL_CODE] * (task.kind == "metric")
        digests = {name: self._files.digest(name) for name in names if name not in self._files.paper}
        answer = Answer(self._paper, task.id, given.outcome, _short(given.note), confirms, digests)
        standing.check(task, answer, standing.confirms(task, answer))
        kept = (
            old
            for old in standing.review.answers
            if old.paper != self._paper or (old.task != task.id and old.task in standing.tasks)
        )
        standing.renew(replace(standing.review, answers=(*kept, answer)))

    def _confirmation(self, task: Task, given: GivenConfirmation) -> Confirmation:
        says = paper_quote(self._files, given.says, within=task.location)
        confirmation = Confirmation(says, self._evidence(given.evidence), given.source)
        self._standing.confirmed(confirmation)
        return confirmation

    def second_reading(self, given: GivenReading) -> None:
        raised = self._standing.concerns.get(given.concern)
        if not isinstance(raised, Raised) or raised.state != "awaiting":
            raise ToolError("no such concern awaits a second reader; `awaiting` lists those that do")
        if not given.stands and not given.evidence:
            raise ToolError("to refute a concern, quote the `evidence` against it")
        if unknown := set(given.sound_places) - set(map(spelt, raised.places)):
            raise ToolError(
                f"{min(unknown)} is not one of its places: {', '.join(map(spelt, raised.places))}"
            )
        says = tuple(
            quote for place, quote in raised.places.items() if spelt(place) not in given.sound_places
        )
        if given.stands and not says:
            raise ToolError("a concern that stands needs a place; refute it instead")
        reading = SecondReading(
            given.stands, given.bears_on_result, _short(given.note), self._evidence(given.evidence)
        )
        says, mode = says or raised.concern.says, given.mode or raised.concern.mode
        self._store(replace(raised.concern, says=says, mode=mode, second_reading=reading))

    def _evidence(self, quotes: Sequence[str]) -> tuple[Quote, ...]:
        return _all(quotes, lambda quote: evidence_quote(self._files, quote))


def images_of(standing: Standing, task: Task) -> list[str]:
    """Papers are often moved away from their figures, so a file of the same name anywhere counts."""
    files, found = standing.files, []
    for path in map(PurePosixPath, task.images):
        named = [
            n
            for n in files.paths
            if files.is_image(n) and path.name in (PurePosixPath(n).name, PurePosixPath(n).stem)
        ]
        beside = str(PurePosixPath(standing.case.paper.file).parent / path)
        found += [name for name in named if name.startswith(beside)][:1] or named[:1]
    return found


def pages_of(standing: Standing, task: Task) -> list[str]:
    """Where a compiled paper shows a figure that has no file."""
    if task.kind != "figure" or not task.texts:
        return []
    return [f"{name}, page {page}" for name, page in standing.files.pages_with(task.texts[0].string)]


def _all(entries: Sequence[T], read: Callable[[T], U]) -> tuple[U, ...]:
    """Every fault is named at once, so that one more try is enough."""
    taken, faults = [], []
    for entry in entries:
        try:
            taken.append(read(entry))
        except ToolError as error:
            faults.append(str(error))
    if faults:
        raise ToolError(" | ".join(faults))
    return tuple(taken)


def _short(note: str) -> str:
    if len(note) > LONGEST_NOTE:
        raise ToolError(f"a note or an explanation may have {LONGEST_NOTE} characters, not {len(note)}")
    return " ".join(note.split())

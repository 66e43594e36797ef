"""The reviewer's tools. The command line, the MCP server and the built-in loop all offer these."""

import inspect
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
from filelock import FileLock

from holdsup.audit.case import Case
from holdsup.audit.code.reading import read_code
from holdsup.audit.report import Claim, Location, Report, Severity, Verdict
from holdsup.audit.review import lookups
from holdsup.audit.review.files import without_secrets
from holdsup.audit.review.instructions import guide
from holdsup.audit.review.quotes import spelt
from holdsup.audit.review.record import Review, load_review, save_review
from holdsup.audit.review.sources import OPEN
from holdsup.audit.review.standing import STATES, Raised, Standing
from holdsup.audit.review.submitting import (
    GivenAnswer,
    GivenConcern,
    GivenReading,
    GivenSource,
    Intake,
    images_of,
    pages_of,
)
from holdsup.audit.review.tasks import QUESTIONS, Task
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.listing import list_citable
from holdsup.audit.sources.querying import answer
from holdsup.core.errors import HoldsupError
from holdsup.core.model import Image, Tool, ToolError
from holdsup.core.model.content import Json, Prompt
from holdsup.core.storage import cache_folder

#: Agents cut off a command's output at about 30,000 characters.
PAGE = 22_000
MOST_HITS_IN_A_FILE = 12
READING = (
    "claims",
    "results",
    "query",
    "runs",
    "compare",
    "search",
    "restatements",
    "code",
    "files",
    "read",
    "view",
)
FIRST_READER = ("tasks", *READING, "submit")
SECOND_READER = ("awaiting", *READING, "second_reading")
ALL = ("guide", *FIRST_READER, "awaiting", "second_reading")


class Desk:
    """One paper under review. Each public method is a tool, and its docstring is what a model reads."""

    def __init__(self, case: Case, report: Report, file: Path) -> None:
        self.file, self._case, self._report = file, case, report
        self.standing = Standing(case, Review())
        self._files = self.standing.files
        self.refresh()

    def refresh(self) -> None:
        if self.file.exists() and (review := load_review(self.file)) != self.standing.review:
            self.standing.renew(review)

    @contextmanager
    def editing(self) -> Iterator[Standing]:
        """Several readers may work on one file at once."""
        name = sha256(bytes(self.file.resolve())).hexdigest()[:24]
        with FileLock(cache_folder() / "review" / f"{name}.lock"):
            self.refresh()
            yield self.standing
            save_review(self.standing.review, self.file)

    def open_tasks(self) -> dict[Task, str]:
        return {task: why for task, why, _ in self.standing.progress() if isinstance(why, str)}

    def left(self) -> Json:
        lapsed = {name: why for name, why in self.standing.concerns.items() if isinstance(why, str)}
        return {
            "open_tasks": len(self.open_tasks()),
            "all_tasks": len(self.standing.tasks),
            "concerns_awaiting_a_second_reader": len(self.standing.in_state("awaiting")),
            **({"lapsed_concerns_to_replace_or_withdraw": lapsed} if lapsed else {}),
        }

    def guide(self) -> Json:
        """How to review with these tools. Read it first."""
        return {"guide": guide().splitlines()}

    def tasks(self, start: int = 0) -> Json:
        """The open tasks, each with its numbers that need a source and what the rules found in it."""
        raised = self.standing.in_state(*STATES)
        return {
            "paper": list(self._files.paper),
            **self.left(),
            "questions": QUESTIONS,
            "concerns": [f"{r.concern.id} ({r.state}): {r.concern.explanation[:120]}" for r in raised],
            **_page("tasks", (self._task(task, why) for task, why in self.open_tasks().items()), start),
        }

    def _task(self, task: Task, why: str) -> Json:
        at = task.location
        claims = self.standing.claims_in(at) if task.kind != "metric" else []
        alarms = (
            f for f in self._report.findings if f.severity is not Severity.NOTE and task.kind != "metric"
        )
        listed = {
            "task": task.id,
            "lines": f"{at.file}:{at.line}-{at.end_line}",
            "begins": without_secrets(task.words)[:50],
            "reopened": why,
            "images": images_of(self.standing, task) or pages_of(self.standing, task),
            "supported": sum(claim.verdict is Verdict.SUPPORTED for claim in claims),
            "open": [_named(c) for c in claims if c.verdict in OPEN and c.location in self.standing.numbers],
            "declared": {_named(c): c.source for c in claims if c.basis == "declared"},
            "found": [
                f"{spelt(place)}: {f.rule}: {f.message[:160]}"
                for f in alarms
                for place in [*filter(at.contains, f.places)][:1]
            ],
        }
        return {name: value for name, value in listed.items() if value}

    def claims(self, line: int = 0, last_line: int = 0, verdict: str = "", start: int = 0) -> Json:
        """The audit's claims, with verdicts and sources: all, or those of some lines or one verdict."""
        chosen = (c for c in self._claims_on(line, last_line) if verdict in ("", c.verdict))
        listed = (
            {
                "number": _named(claim),
                "verdict": claim.verdict,
                **({"source": claim.source} if claim.source else {}),
                **(
                    {"reason": claim.reason}
                    if claim.verdict is not Verdict.SUPPORTED or not claim.source
                    else {}
                ),
                **({"candidates": [c.source for c in claim.candidates[:2]]} if claim.candidates else {}),
            }
            for claim in chosen
        )
        return _page("claims", listed, start)

    def _claims_on(self, line: int, last_line: int) -> list[Claim]:
        claims = self.standing.claims.values()
        return [claim for claim in claims if not line or line <= claim.location.line <= (last_line or line)]

    def results(self, words: tuple[str, ...] = ()) -> Json:
        """The files, fields and filters that a source can read: all, or those named with these words."""
        return {"results": without_secrets(str(list_citable(self._files.selector, words))).splitlines()}

    def query(self, sources: list[str]) -> Json:
        """The value of each source, with the rows that it used and left out."""

        def shown(source: str) -> list[str]:
            try:
                return [source, *without_secrets(str(answer(self._files.selector, source))).splitlines()]
            except SourceError as error:
                return [source, f"fails: {without_secrets(str(error))}"]

        return _page("answers", map(shown, sources), 0)

    def runs(self, line: int, last_line: int = 0) -> Json:
        """The result files behind the table rows on these lines, and their runs' scripts and settings."""
        behind: dict[Location, set[str]] = defaultdict(set)
        for claim in self._claims_on(line, last_line):
            start = Location(claim.location.file, claim.location.line, 1, claim.location.line, 1)
            behind[start].update(item.file for item in claim.evidence)
        folders = sorted({str(PurePosixPath(name).parent) for names in behind.values() for name in names})
        rows = (
            {
                "row": f"{at.file}:{at.line}: {self._files.lines(at.file)[at.line - 1][:60]}",
                "results": sorted(names)[:12],
            }
            for at, names in behind.items()
        )
        scripts = {run: lookups.files_of_run(self._files, run)[:12] for run in folders[:40]}
        return {"scripts_and_settings": scripts, **_page("rows", rows, 0)}

    def compare(self, first: str, second: str, start: int = 0) -> Json:
        """How two runs' scripts and settings differ, given their folders; or how two files do."""
        return _page("diff", lookups.differences(self._files, first.rstrip("/"), second.rstrip("/")), start)

    def search(self, words: list[str], glob: str = "*", start: int = 0) -> Json:
        """The lines outside the paper that hold any of these words, in any case.

        An empty result can be cited as a concern's `absent`.
        """
        if not (words := [word for word in words if word.strip()]):
            raise ToolError("give at least one word")
        names = self._files.searchable(glob)
        hits = []
        for name in names:
            found = list(islice(self._files.hits(words, [name]), MOST_HITS_IN_A_FILE + 1))
            lines = self._files.lines(name) if found else []
            hits += [
                f"{name}:{n}: {lines[n - 1][max(0, at - 80) : at + 160].strip()}"
                for _, n, at in found[:MOST_HITS_IN_A_FILE]
            ]
            hits += [f"{name} has more"] * (len(found) > MOST_HITS_IN_A_FILE)
        citable: Json = {"absent": {"words": words, "glob": glob}} if names and not hits else {}
        unread = self._files.matching(glob, self._files.kept_back)[:MOST_HITS_IN_A_FILE]
        citable |= {"kept_back_as_secrets": unread} if unread else {}
        return {"files_searched": len(names), **citable, **_page("hits", hits, start)}

    def restatements(self, words: str) -> Json:
        """The paper's sentences that may say the same, likeliest first. Give key words or a number."""
        found = lookups.restatements(words, self._case.sentences)
        return _page(
            "sentences", (f"{spelt(s.text.location)}: {without_secrets(str(s.text))}" for s in found), 0
        )

    def code(self, name: str = "") -> Json:
        """What the code analysis knows of a name: its values, its callers, whether it reaches a loss.

        With no name, an overview.
        """
        code = self._case.folder.parsed(read_code)
        known = lookups.about_name(code, name) if name else lookups.code_overview(code)
        return {
            key: list(map(without_secrets, value)) if isinstance(value, list) else value
            for key, value in known.items()
        }

    def files(self, glob: str = "*", start: int = 0) -> Json:
        """The package's files."""
        return _page("files", self._files.matching(glob), start)

    def read(self, file: str, line: int = 1) -> Json:
        """A text file from a line on, or the text of a paper that is a PDF."""
        lines = islice(enumerate(self._files.lines(file), 1), max(0, line - 1), None)
        page = _page("lines", (f"{number}: {text[:8000]}" for number, text in lines), 0)
        return {
            "lines": page["lines"],
            **({"next_line": max(line, 1) + page["next_start"]} if "next_start" in page else {}),
        }

    def view(self, file: str, page: int = 1) -> Image:
        """An image, or a page of a PDF."""
        return self._files.image(file, page)

    def submit(
        self,
        sources: tuple[GivenSource, ...] = (),
        concerns: tuple[GivenConcern, ...] = (),
        answers: tuple[GivenAnswer, ...] = (),
        withdraw: tuple[str, ...] = (),
    ) -> Json:
        """Hand in sources, concerns and answers to tasks.

        Each is verified now. Mend and resend only those that are rejected.
        """
        with self.editing() as standing:
            intake = Intake(standing)
            intake.take(withdraw, intake.withdraw, str)
            intake.take(sources, intake.source, lambda given: given.number)
            intake.take(concerns, intake.concern, lambda given: f"the concern: {given.explanation[:50]}")
            intake.take(answers, intake.answer, lambda given: given.task)
        return self._receipt(intake)

    def awaiting(self, start: int = 0) -> Json:
        """For a second reader who has not seen the first review: the concerns to try to refute, and how."""
        concerns = map(self._shown, self.standing.in_state("awaiting"))
        return {"how": guide("second_reader").splitlines(), **_page("concerns", concerns, start)}

    def _shown(self, raised: Raised) -> Json:
        return {
            "concern": raised.concern.id,
            "mode": raised.concern.mode,
            "explanation": raised.concern.explanation,
            "places": {
                spelt(place): self._in_context(place, quote.text) for place, quote in raised.places.items()
            },
            "evidence": [f"{e.location.file}:{e.location.line}: {e.message}" for e in raised.evidence],
            "redone": raised.checks,
        }

    def _in_context(self, place: Location, words: str) -> str:
        lines = self._files.lines(place.file)
        before, after = (
            lines[place.line - 1][: place.column - 1],
            lines[place.end_line - 1][place.end_column - 1 :],
        )
        return f"{before[-120:]}[[{words}]]{after[:120]}"

    def second_reading(self, readings: tuple[GivenReading, ...]) -> Json:
        """For the second reader only: say of each concern whether it stands."""
        with self.editing() as standing:
            intake = Intake(standing)
            intake.take(readings, intake.second_reading, lambda given: given.concern)
        return self._receipt(intake)

    def _receipt(self, intake: Intake) -> Json:
        reasons = ({"entry": entry, "why": without_secrets(why)} for entry, why in intake.rejected)
        rejected = _page("rejected", reasons, 0)["rejected"]
        counts = {"accepted": intake.accepted, "rejected_count": len(intake.rejected)}
        return {**counts, "rejected": rejected, "remarks": intake.remarks, **self.left()}


def tools(names: Iterable[str], desk: Callable[[], Desk]) -> list[Tool]:
    """`desk` is asked at each call, so the tools can be listed before any package is read."""
    return [_tool(name, desk) for name in names]


def schema_of(name: str) -> Json:
    definitions = msgspec.json.schema(_arguments(name))["$defs"]
    schema: Json = definitions.pop("Arguments")
    return schema | ({"$defs": definitions} if definitions else {})


def _arguments(name: str) -> type[msgspec.Struct]:
    _, *parameters = inspect.signature(getattr(Desk, name)).parameters.values()
    fields: list[Any] = [
        (p.name, p.annotation, *[p.default] * (p.default is not p.empty)) for p in parameters
    ]
    return msgspec.defstruct("Arguments", fields, forbid_unknown_fields=True)


def _tool(name: str, desk: Callable[[], Desk]) -> Tool:
    method, arguments = getattr(Desk, name), _arguments(name)

    def run(**given: object) -> Prompt:
        try:
            reply = method(desk(), **msgspec.structs.asdict(msgspec.convert(given, arguments)))
        except (HoldsupError, msgspec.ValidationError) as error:
            raise ToolError(str(error)) from error
        return [reply] if isinstance(reply, Image) else _as_json(reply)

    return Tool(name, " ".join(method.__doc__.split()), schema_of(name), run)


def _as_json(reply: Json) -> str:
    """An item a line: short enough for a model, and easy to search."""

    def dumped(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(json.dumps(item, ensure_ascii=False) for item in value) + "\n]"
        return json.dumps(value, ensure_ascii=False)

    return "{" + ",\n".join(f'"{name}": {dumped(value)}' for name, value in reply.items()) + "}"


def _page(name: str, items: Iterable[object], start: int) -> Json:
    shown, size = list[object](), 0
    for item in islice(items, max(0, start), None):
        size += len(json.dumps(item, ensure_ascii=False))
        if shown and size > PAGE:
            return {name: shown, "next_start": max(0, start) + len(shown)}
        shown.append(item)
    return {name: shown}


def _named(claim: Claim) -> str:
    return f"{spelt(claim.location)}: {claim.text[:60]}"

"""What of a review stands against the package as it is now. The tools and the audit both ask here."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from holdsup.audit.case import Case
from holdsup.audit.report import RESULT_KINDS, Claim, Evidence, Location, Related, Verdict
from holdsup.audit.review.files import Files
from holdsup.audit.review.quotes import locate, spelt
from holdsup.audit.review.record import Absence, Answer, Concern, Confirmation, Quote, Review
from holdsup.audit.review.sources import against, attached, may_approve, redone
from holdsup.audit.review.tasks import Task, work_list
from holdsup.core.model import ToolError

STATES = ("proved", "stands", "awaiting", "refuted")
_LITERAL = re.compile(r"(?<![\w.])-?\d+(?:_\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?")


@dataclass(frozen=True, slots=True)
class Raised:
    """A concern whose quotes were found and whose checks were redone."""

    concern: Concern
    places: dict[Location, Quote]
    evidence: tuple[Related, ...]
    #: What was redone, in words, and the logged values that it used.
    checks: tuple[str, ...]
    values: tuple[Evidence, ...]
    #: One of `STATES`.
    state: str


class Standing:
    def __init__(self, case: Case, review: Review) -> None:
        self.case, self.review, self.files = case, review, Files(case)
        self.tasks = {task.id: task for task in work_list(case.paper, case.sentences)}
        self.may_approve = may_approve(case.paper)
        self.found = {place: claim for place, claim in case.claims.items() if place.file in self.files.paper}
        self.numbers = {each.number.location: each for each in case.checked.inventory.numbers}

    def renew(self, review: Review) -> None:
        for part, derived in (("sources", "given"), ("sources", "claims"), ("concerns", "concerns")):
            if getattr(review, part) is not getattr(self.review, part):
                vars(self).pop(derived, None)
        self.review = review

    @cached_property
    def given(self) -> dict[Location, Claim]:
        """Each number that the review has a working source for, by that source."""
        claims = {}
        for place, source in attached(self.review, self.case.paper, self.tasks.values(), self.numbers):
            with suppress(ToolError):
                claims[place] = self.sourced(place, source)
        return claims

    @cached_property
    def claims(self) -> dict[Location, Claim]:
        """The audit's own, with the review's sources applied."""
        return self.found | {
            place: claim for place, claim in self.given.items() if not self.is_disputed(claim)
        }

    def is_disputed(self, claim: Claim) -> bool:
        """A reviewer's source agrees where the audit's own does not. That clears nothing."""
        before = self.found.get(claim.location)
        return bool(before and (before.verdict, claim.verdict) == (Verdict.CONTRADICTED, Verdict.SUPPORTED))

    def own_support(self, place: Location) -> str:
        """Why the audit supports a number, if it does. To prefer another source then rests on reading."""
        own = self.found.get(place)
        return own.reason if own and (own.verdict, own.basis) == (Verdict.SUPPORTED, "found") else ""

    def numbers_in(self, span: Location) -> list[Location]:
        """Those that the audit skipped too."""
        return [place for place in self.numbers if span.overlaps(place)]

    def sourced(self, place: Location, source: str) -> Claim:
        result = against(self.files.selector, self.numbers[place], source)
        if result.verdict is Verdict.SUPPORTED and not self.may_approve:
            raise ToolError("the paper addresses its reviewer, so a review can support nothing in it")
        return result

    def claims_in(self, place: Location) -> list[Claim]:
        return [claim for claim in self.claims.values() if place.overlaps(claim.location)]

    @cached_property
    def concerns(self) -> dict[str, Raised | str]:
        """By its id, each concern as it stands, or why it has lapsed."""
        concerns: dict[str, Raised | str] = {}
        for concern in (each for each in self.review.concerns if each.paper == self.case.paper.file):
            try:
                concerns[concern.id] = self.raised(concern)
            except ToolError as error:
                concerns[concern.id] = str(error)
        return concerns

    def in_state(self, *states: str) -> list[Raised]:
        return [each for each in self.concerns.values() if isinstance(each, Raised) and each.state in states]

    def raised(self, concern: Concern) -> Raised:
        """Raises `ToolError` if any of its evidence is not as it says."""
        quotes = (quote for quote in concern.says if quote.file in self.files.paper and quote.text)
        places = {place: quote for quote in quotes if (place := locate(self.files, quote))}
        if not places:
            raise ToolError("the paper no longer says it")
        if not (concern.evidence or concern.source or concern.absent):
            raise ToolError("a concern needs `evidence`, a `source` or an `absent`")
        evidence = tuple(
            Related(
                self._place(quote), quote.text or (f"page {quote.line}" if quote.line > 1 else "this image")
            )
            for quote in concern.evidence
        )
        checks = [self._absence(concern.absent)] if concern.absent else []
        state, values = self._second_opinion(concern), tuple[Evidence, ...]()
        if concern.source:
            proofs = []
            with suppress(ToolError, KeyError):
                proofs = [
                    against(self.files.selector, self.numbers[place], concern.source) for place in places
                ]
            reading, values = redone(self.files.selector, concern.source, must_be_a_test=False)
            checks.append(reading)
            is_shown = proofs and all(proof.verdict is Verdict.CONTRADICTED for proof in proofs)
            if is_shown and not any(map(self.own_support, places)):
                state = "proved"
        return Raised(concern, places, evidence, tuple(checks), values, state)

    def _second_opinion(self, concern: Concern) -> str:
        second = concern.second_reading
        if not second or not all(locate(self.files, quote) for quote in second.evidence):
            return "awaiting"
        return (
            "stands" if second.stands else "refuted" if second.evidence and self.may_approve else "awaiting"
        )

    def _place(self, quote: Quote) -> Location:
        if not (place := locate(self.files, quote)):
            raise ToolError(f'{quote.file} no longer has "{quote.text}"')
        return place

    def _absence(self, absence: Absence) -> str:
        names, words = self.files.searchable(absence.glob), [word for word in absence.words if word.strip()]
        if not (names and words):
            raise ToolError(f"an absence needs words, and files that match {absence.glob}, the paper aside")
        if hit := next(self.files.hits(words, names), None):
            raise ToolError(f"it is not absent: see {hit[0]}:{hit[1]}")
        listed = ", ".join(f'"{word}"' for word in words)
        unread = len(self.files.matching(absence.glob, self.files.kept_back))
        counts = f"{len(names)} searched" + f", {unread} kept back as secrets" * bool(unread)
        return f"no file that matches {absence.glob} ({counts}) has {listed}"

    def confirmed(self, confirmation: Confirmation) -> list[Claim]:
        """The statement, and the audit's open claims in it that it settles. Raises `ToolError`."""
        says, place = confirmation.says, self._place(confirmation.says)
        evidence = tuple(
            Evidence(quote.file, f"/{self._place(quote).line}", None, quote.text)
            for quote in confirmation.evidence
        )
        reason = "a reviewer read it against " + ", ".join(dict.fromkeys(item.file for item in evidence))
        if confirmation.source:
            reason, values = redone(self.files.selector, confirmation.source, must_be_a_test=True)
            evidence = (*values, *evidence)
        if all(item.file in self.files.paper for item in evidence):
            raise ToolError(f'"{says.text}" needs evidence from outside the paper, or a source')
        statement = Claim(
            "statement",
            says.text,
            place,
            Verdict.SUPPORTED,
            reason,
            evidence,
            source=confirmation.source,
            basis="reviewed",
        )
        inside = (claim for claim in self.claims_in(place) if claim.verdict is not Verdict.SUPPORTED)
        settled = [
            replace(statement, kind=c.kind, text=c.text, location=c.location)
            for c in inside
            if self._settles(statement, c)
        ]
        return settled if place in self.claims else [statement, *settled]

    def _settles(self, statement: Claim, claim: Claim) -> bool:
        """Reading overrules no fault. It settles a result only by a line that has its value."""
        number = self.numbers.get(claim.location)
        quotes = " ".join(item.quote for item in statement.evidence if not self.files.is_prose(item.file))
        is_quoted = bool(number and any(number.number.admits(float(n)) for n in _LITERAL.findall(quotes)))
        if claim.is_faulted or (claim.kind in RESULT_KINDS and not is_quoted):
            raise ToolError(
                f'"{statement.text}" holds {claim.text} ({spelt(claim.location)}), which is {claim.verdict}; '
                "give that a source, quote a log or script that has it, or confirm the words without it"
            )
        is_worded = not any(map(str.isdigit, claim.text))
        return is_quoted or (is_worded and bool(statement.source or claim.kind != "comparison"))

    def confirms(self, task: Task, answer: Answer) -> list[Claim]:
        """The statements that an answer confirms. Raises `ToolError` if its grounds are gone."""
        if changed := [name for name, digest in answer.files.items() if self.files.digest(name) != digest]:
            raise ToolError(f"{changed[0]} has changed since it was reviewed")
        confirms = [claim for each in answer.confirms for claim in self.confirmed(each)]
        if any(not task.location.overlaps(claim.location) for claim in confirms):
            raise ToolError("it confirms words outside its task")
        return confirms

    def check(self, task: Task, answer: Answer, confirms: Sequence[Claim]) -> None:
        """Raises `ToolError` if the answer does not close its task."""
        claims = self.claims_in(task.location)
        places = (place for each in self.in_state(*STATES) for place in each.places)
        has_a_fault = any(map(task.location.contains, places)) or any(claim.is_faulted for claim in claims)
        if answer.outcome == "concern" and not (has_a_fault or answer.note.strip()):
            raise ToolError("no concern has a place in it; add the place, or give a `note`")
        results = [claim for claim in claims if claim.kind in RESULT_KINDS and task.kind != "metric"]
        unsettled = {c.location for c in results if c.verdict is Verdict.UNCHECKED} - {
            c.location for c in confirms
        }
        # A concern accounts for the numbers at its places.
        is_unsettled = bool(unsettled) and answer.outcome != "concern"
        needs_a_quote = task.kind in ("method", "table", "metric")
        # A cited work is seldom in the package, so a note says what it was judged by.
        is_noted = task.kind == "citation" and answer.note.strip()
        has_grounds = answer.files or is_noted or any(claim.verdict is Verdict.SUPPORTED for claim in claims)
        if answer.outcome == "holds" and not (answer.confirms or (has_grounds and not needs_a_quote)):
            raise ToolError(
                "to hold, it needs `confirms`" + " or the `files` that you read" * (not needs_a_quote)
            )
        if not answer.note.strip() and (is_unsettled or answer.outcome == "cannot tell"):
            raise ToolError("give a `note`" + ", or a source for each of its open numbers" * is_unsettled)
        is_declared = any(
            (claim.basis, claim.verdict) == ("declared", Verdict.SUPPORTED) for claim in results
        )
        if is_declared and answer.outcome == "holds" and self.may_approve:
            raise ToolError("a source that the package declares in it has not been reviewed")
        for concern in self.review.concerns:
            if isinstance(why := self.concerns.get(concern.id), str):
                said = filter(None, (locate(self.files, quote) for quote in concern.says))
                if any(map(task.location.contains, said)):
                    raise ToolError(f"the concern {concern.id} in it has lapsed: {why}")

    def progress(self) -> Iterator[tuple[Task, Answer | str, list[Claim]]]:
        """Each task with its answer and what that confirms, or with why it is open."""
        answers = {
            answer.task: answer for answer in self.review.answers if answer.paper == self.case.paper.file
        }
        live = [place for each in self.in_state("proved", "stands", "awaiting") for place in each.places]
        for task in self.tasks.values():
            if not (answer := answers.get(task.id)):
                yield task, "", []
                continue
            confirms: list[Claim] = []
            outcome: Answer | str = answer
            try:
                confirms = self.confirms(task, answer)
                self.check(task, answer, confirms)
                if task.kind != "metric" and any(map(task.location.contains, live)):
                    outcome = replace(answer, outcome="concern")
            except ToolError as error:
                outcome = str(error)
            undoubted = [c for c in confirms if not any(c.location.overlaps(place) for place in live)]
            yield task, outcome, undoubted * self.may_approve

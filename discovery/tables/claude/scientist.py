"""Claude as proposer and reflector. What it returns is data, which the loop tests like any other."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from importlib.resources import files
from typing import Any

from holdsup.core.model import Claude, Image, ModelError, ReplyError
from holdsup.core.study.hypothesis import Hypothesis, Term, Trial
from holdsup.core.study.methods import METHODS
from holdsup.core.study.settings import Settings
from holdsup.core.study.table import Table
from holdsup.discovery.tables.claude.summary import describe, history
from holdsup.discovery.tables.roles import Advice, Guidance
from holdsup.discovery.tables.templating import render

#: After this many useless replies in a row, asking again only costs money.
MOST_FAILURES = 6
CURRENT_GUIDANCE = 20


class ClaudeScientist:
    def __init__(
        self,
        claude: Claude,
        training: Table,
        settings: Settings,
        warn: Callable[[str], None],
        samples: Sequence[Image] = (),
    ) -> None:
        self._claude, self._warn, self._samples = claude, warn, samples
        self._failures = 0
        table = describe(training, settings.sample_rows, settings.seed)
        self._system = render("system.txt", table=table, methods=METHODS.values(), settings=settings)

    def propose(
        self, trials: Sequence[Trial], guidance: Sequence[Guidance], count: int
    ) -> Sequence[Hypothesis]:
        prompt = render(
            "propose.txt",
            trials=history(trials),
            guidance=_current(guidance),
            count=count,
            samples=len(self._samples),
        )
        known = {each.id for each in guidance}
        proposed = map(_hypothesis, self._ask([*self._samples, prompt], "hypotheses"))
        return [h if h.guidance in known else replace(h, guidance=None) for h in proposed]

    def repair(self, hypothesis: Hypothesis, error: str) -> Hypothesis | None:
        answers = self._ask(render("repair.txt", hypothesis=asdict(hypothesis), error=error), "hypotheses")
        return replace(_hypothesis(answers[0]), guidance=hypothesis.guidance) if answers else None

    def reflect(self, trials: Sequence[Trial], guidance: Sequence[Guidance]) -> Sequence[Advice]:
        prompt = render("reflect.txt", trials=history(trials), guidance=_current(guidance))
        return [
            Advice(each["kind"], each["text"], tuple(each["columns"]), tuple(each["trials"]))
            for each in self._ask(prompt, "guidance")[:CURRENT_GUIDANCE]
        ]

    def _ask(self, prompt: str | Sequence[str | Image], wanted: str) -> list[Mapping[str, Any]]:
        schema = json.loads(files(__package__).joinpath(f"{wanted}.json").read_text("utf-8"))
        try:
            answer = self._claude.ask(self._system, prompt, schema)
        except ReplyError as error:
            self._failures += 1
            if self._failures >= MOST_FAILURES:
                raise UselessRepliesError(
                    f"{MOST_FAILURES} replies in a row were of no use: {error}"
                ) from error
            self._warn(f"A reply was of no use: {error}.")
            return []
        self._failures = 0
        return list(answer[wanted])


class UselessRepliesError(ModelError):
    """The replies are in the journal, so resuming would meet them again. The search ends instead."""


def _current(guidance: Sequence[Guidance]) -> list[dict[str, object]]:
    return [{"id": each.id, **asdict(each.advice)} for each in guidance[-CURRENT_GUIDANCE:]]


def _hypothesis(said: Mapping[str, Any]) -> Hypothesis:
    def term(fields: Mapping[str, Any]) -> Term:
        return Term(fields["column"], fields.get("level"), tuple(fields.get("sources", ())) if code else ())

    code = said.get("code", "").strip()
    by, within = (term(said[role]) if said.get(role) else None for role in ("by", "within"))
    x, y = tuple(map(term, said["x"])), term(said["y"])
    return Hypothesis(
        said["test"], x, y, by, within, said["sign"], said["statement"], code, said.get("guidance")
    )

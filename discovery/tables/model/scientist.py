"""A model or an agent as proposer and reflector. What it returns is data, tested like any other."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from importlib.resources import files
from typing import Any

from holdsup.core.model import Image, Model, ModelError, ReplyError
from holdsup.core.study.hypothesis import Hypothesis, Term, Trial, View
from holdsup.core.study.methods import METHODS
from holdsup.core.study.settings import Settings
from holdsup.core.study.table import Sample
from holdsup.discovery.tables.model.summary import describe, history
from holdsup.discovery.tables.roles import Advice, Guidance
from holdsup.discovery.tables.templating import render

#: After this many useless replies in a row, asking again only costs money.
MOST_FAILURES = 6
#: The same of replies that propose nothing. Reflection has had its turn by then.
MOST_PASSES = 3
CURRENT_GUIDANCE = 20


class ModelScientist:
    def __init__(
        self,
        model: Model,
        training: Sample,
        settings: Settings,
        treatment: Sequence[str],
        warn: Callable[[str], None],
        samples: Sequence[Image] = (),
    ) -> None:
        self._model, self._warn, self._samples = model, warn, samples
        self._failures = self._passes = 0
        table = describe(training, settings.sample_rows, settings.seed)
        told = {"table": table, "treatment": treatment, "structure": training.structure, "settings": settings}
        self._system = render("system.txt", methods=METHODS.values(), **told)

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
        proposed = list(map(_hypothesis, self._ask([*self._samples, prompt], "hypotheses")))
        self._passes = 0 if proposed or self._failures else self._passes + 1
        return [h if h.guidance in known else replace(h, guidance=None) for h in proposed]

    def repair(self, hypothesis: Hypothesis, error: str) -> Hypothesis | None:
        answers = self._ask(render("repair.txt", hypothesis=_as_said(hypothesis), error=error), "hypotheses")
        return replace(_hypothesis(answers[0]), guidance=hypothesis.guidance) if answers else None

    def reflect(self, trials: Sequence[Trial], guidance: Sequence[Guidance]) -> Sequence[Advice]:
        prompt = render("reflect.txt", trials=history(trials), guidance=_current(guidance))
        return [
            Advice(each["kind"], each["text"], tuple(each["columns"]), tuple(each["trials"]))
            for each in self._ask(prompt, "guidance")[:CURRENT_GUIDANCE]
        ]

    def _ask(self, prompt: str | Sequence[str | Image], wanted: str) -> list[Mapping[str, Any]]:
        if self._passes >= MOST_PASSES:
            return []
        schema = json.loads(files(__package__).joinpath(f"{wanted}.json").read_text("utf-8"))
        try:
            answer = self._model.ask(self._system, prompt, schema)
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
    """Asking on would only cost money, so the search ends with what it has."""


def _current(guidance: Sequence[Guidance]) -> list[dict[str, object]]:
    return [{"id": each.id, **asdict(each.advice)} for each in guidance[-CURRENT_GUIDANCE:]]


def _as_said(h: Hypothesis) -> dict[str, object]:
    said = asdict(h) | {"controls": [term.column for term in h.controls], "view": h.view or "usual"}
    return {name: value for name, value in said.items() if name != "within_each"}


def _hypothesis(said: Mapping[str, Any]) -> Hypothesis:
    def term(fields: Mapping[str, Any]) -> Term:
        return Term(
            fields["column"], fields.get("level") or None, tuple(fields.get("sources", ())) if code else ()
        )

    code = said["code"].strip()
    by, within = (term(said[role]) if said[role] else None for role in ("by", "within"))
    test, x, y = said["test"].strip().lower(), tuple(map(term, said["x"])), term(said["y"])
    h = Hypothesis(test, x, y, by, within, said["sign"], said["statement"], code, said["guidance"])
    view: View = "" if said["view"] == "usual" else said["view"]
    return replace(h, controls=tuple(map(Term, said["controls"])), view=view, lag=said["lag"])

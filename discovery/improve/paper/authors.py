"""Who writes the prose and referees it: the template, or a model."""

import json
from collections.abc import Sequence
from typing import Any

from holdsup.core.model import Model
from holdsup.discovery.improve.ideas.method import is_value, label_of
from holdsup.discovery.improve.paper.draft import SECTIONS, Draft, Request, Review
from holdsup.discovery.improve.paper.evidence import PATCH
from holdsup.discovery.improve.paper.macros import Macros
from holdsup.discovery.improve.paper.manuscript import MAIN, Manuscript
from holdsup.discovery.improve.project.files import Files, as_text
from holdsup.discovery.improve.reply_schemas import TEXT, list_of, record
from holdsup.discovery.improve.summary import Result
from holdsup.discovery.improve.templating import fill, one_line

MOST_REQUESTS, LONGEST_REPLY = 4, 16_000
_VALUE = {"anyOf": [{"type": "boolean"}, {"type": "number"}, TEXT]}
_DRAFT = record(**dict.fromkeys(SECTIONS, TEXT))
_REVIEW = record(
    score={"type": "number", "minimum": 1, "maximum": 10},
    comments=list_of(TEXT),
    requests=list_of(record(topic=TEXT, parameters=list_of(record(name=TEXT, value=_VALUE)))),
)


class TemplateAuthor:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript

    def write(self, earlier: Draft | None, feedback: Sequence[str]) -> Draft:
        return self._manuscript.template()

    def review(self, package: Files) -> Review:
        """It gives no score. It asks how much a gain depends on each number that no ablation has varied."""
        summary = self._manuscript.summary
        varied = {name for experiment in summary.ablations for name in experiment.change}
        changes = [
            {name: value * 2}
            for name, value in summary.parameters.items()
            if type(value) in (int, float)
            and value
            and name not in varied
            and summary.result != Result.NO_GAIN
        ]
        return Review(requests=[Request(label_of(change), change) for change in changes])


class ModelAuthor:
    def __init__(self, manuscript: Manuscript, model: Model, system: str) -> None:
        self._manuscript, self._model, self._system = manuscript, model, system

    def write(self, earlier: Draft | None, feedback: Sequence[str]) -> Draft:
        manuscript, summary = self._manuscript, self._manuscript.summary
        plain = manuscript.package(manuscript.template())
        prompt = fill(
            "write.md",
            summary=summary,
            paper=as_text(plain[MAIN]),
            patch=as_text(plain.get(PATCH)),
            macros=Macros(summary),
            bibliography=manuscript.bibliography,
            earlier=json.dumps(earlier, indent=1) if earlier else "",
            feedback=feedback,
        )
        return dict(self._model.ask(self._system, prompt, _DRAFT, max_tokens=LONGEST_REPLY))

    def review(self, package: Files) -> Review:
        summary = self._manuscript.summary
        shown = {"paper": as_text(package[MAIN]), "patch": as_text(package.get(PATCH))}
        prompt = fill("review.md", **shown, summary=summary, macros=Macros(summary), most=MOST_REQUESTS)
        reply = self._model.ask(self._system, prompt, _REVIEW)
        return Review(
            reply["score"], reply["comments"], list(map(_request, reply["requests"][:MOST_REQUESTS]))
        )


def _request(asked: dict[str, Any]) -> Request:
    change = {each["name"]: each["value"] for each in asked["parameters"] if is_value(each["value"])}
    return Request(one_line(asked["topic"])[:200], change)

"""The driver in which Claude has the ideas, writes the code and the paper, and reviews."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from holdsup.core.model import Claude, ReplyError
from holdsup.discovery.improve.baseline import Baseline
from holdsup.discovery.improve.bibliography import Bibliography
from holdsup.discovery.improve.driver import SECTIONS, Draft, Request, Review, Task
from holdsup.discovery.improve.ideas import Idea
from holdsup.discovery.improve.macros import Macros
from holdsup.discovery.improve.method import Parameters, is_value
from holdsup.discovery.improve.nodes import Node
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.summary import Summary
from holdsup.discovery.improve.tools import Workspace
from holdsup.discovery.improve.wording import fill, one_line, slug

IDEAS = 10
MOST_TURNS = 30
MOST_REQUESTS = 4
LONGEST_REPLY = 16_000


def _record(**fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _list(item: object, **bounds: int) -> dict[str, object]:
    return {"type": "array", "items": item, **bounds}


_TEXT = {"type": "string"}
_VALUE = {"anyOf": [{"type": "boolean"}, {"type": "number"}, _TEXT]}
_PROPOSAL = _record(
    limitations=_list(_TEXT), ideas=_list(_record(title=_TEXT, description=_TEXT), minItems=1)
)
_DRAFT = _record(**dict.fromkeys(SECTIONS, _TEXT))
_REVIEW = _record(
    score={"type": "number", "minimum": 1, "maximum": 10},
    comments=_list(_TEXT),
    requests=_list(_record(topic=_TEXT, parameters=_list(_record(name=_TEXT, value=_VALUE)))),
)


class ClaudeDriver:
    def __init__(
        self, claude: Claude, baseline: Baseline, bibliography: Bibliography, on_call: Callable[[], None]
    ) -> None:
        self._claude, self._baseline, self._bibliography, self._on_call = (
            claude,
            baseline,
            bibliography,
            on_call,
        )
        self.name = claude.model
        # One system prompt for every role, so that the paper and the code are cached once.
        self._system = fill("system.md", baseline=baseline)

    @property
    def cost(self) -> float:
        return self._claude.cost

    def propose(self) -> tuple[list[str], list[Idea]]:
        reply = self._ask(fill("ideas.md", count=IDEAS), _PROPOSAL)
        ideas = {
            name: Idea(name, one_line(each["title"]), one_line(each["description"]))
            for each in reply["ideas"][: 2 * IDEAS]
            if (name := slug(each["title"]))
        }
        return reply["limitations"], list(ideas.values())

    def can_do(self, task: Task) -> bool:
        return True

    def work(self, task: Task, node: Node, refused: list[Objection]) -> Parameters:
        workspace = Workspace(node.folder, refused, self._on_call)
        prompt = fill("implement.md", task=task, baseline=self._baseline, turns=MOST_TURNS)
        tools = [*workspace.reading(), workspace.writing(node)]
        # However the conversation ends, what it has written is judged by running it.
        with suppress(ReplyError):
            self._claude.converse(self._system, prompt, tools, max_turns=MOST_TURNS, max_tokens=LONGEST_REPLY)
        return {}

    def write(self, summary: Summary, earlier: Draft | None, feedback: Sequence[str]) -> Draft:
        prompt = fill(
            "write.md",
            summary=summary,
            results=json.dumps(summary.to_json()),
            macros=Macros(summary),
            bibliography=self._bibliography,
            earlier=json.dumps(earlier, indent=1) if earlier else "",
            feedback=feedback,
        )
        return dict(self._ask(prompt, _DRAFT))

    def review(self, summary: Summary, package: Path, refused: list[Objection]) -> Review:
        tools = Workspace(package, refused, self._on_call).reading()
        paper = (package / "paper/paper.tex").read_text("utf-8")
        prompt = fill("review.md", paper=paper, summary=summary, macros=Macros(summary), most=MOST_REQUESTS)
        reply = self._claude.converse(self._system, prompt, tools, max_turns=MOST_TURNS, schema=_REVIEW).data
        if reply is None:
            raise ReplyError(f"the reviewer gave no review in {MOST_TURNS} turns")
        return Review(
            reply["score"], reply["comments"], list(map(_request, reply["requests"][:MOST_REQUESTS]))
        )

    def _ask(self, prompt: str, schema: dict[str, object]) -> Any:
        """A useless reply is asked for once more. The journal keeps both, so a resumed run goes on too."""
        with suppress(ReplyError):
            return self._claude.ask(self._system, prompt, schema, max_tokens=LONGEST_REPLY)
        return self._claude.ask(self._system, prompt, schema, max_tokens=LONGEST_REPLY)


def _request(asked: dict[str, Any]) -> Request:
    change = {each["name"]: each["value"] for each in asked["parameters"] if is_value(each["value"])}
    return Request(one_line(asked["topic"])[:200], change)

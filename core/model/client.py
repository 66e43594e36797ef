"""Ask once for data, or converse with tools. Every request takes the same path: journal, ceiling, service."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from holdsup.core.model.content import Json, Prompt, Schema, Tool, ToolError, blocks, misfit
from holdsup.core.model.errors import ModelError, ReplyError
from holdsup.core.model.journal import Journal, without_pixels
from holdsup.core.model.prices import DEFAULT_MODEL, Budget, dollars
from holdsup.core.model.service import Service

_CACHED = {"type": "ephemeral"}
_FINISHED = ("end_turn", "stop_sequence", "tool_use", "pause_turn")
_UNFINISHED = {
    "max_tokens": "Claude's reply was cut short at the token limit",
    "refusal": "Claude declined to answer",
    "model_context_window_exceeded": "the conversation outgrew Claude's context window",
    "schema_enforcement_failed": "Claude could not fit its reply to the schema",
}
# Both are on the high side, since they bound a cost before it is known.
_TOKENS_PER_CHARACTER = 0.5
_TOKENS_PER_IMAGE = 5000


@dataclass(frozen=True)
class Conversation:
    """How a loop over tools ended. `finished` is false when the turns ran out first."""

    text: str
    turns: int
    finished: bool
    data: Any = None


class Claude:
    """One run's access to the model. Threads may share it.

    A request that the `journal` holds is answered from there, so a resumed run pays nothing twice as long as
    its prompts are the same. With `replay`, nothing else is answered, and no key or socket is used.
    `max_cost` is in US dollars, and counts what the journal already holds. The key is read from
    `ANTHROPIC_API_KEY`; `base_url` defaults to `ANTHROPIC_BASE_URL`, then to Anthropic's.
    """

    def __init__(
        self,
        journal: Path,
        *,
        max_cost: float,
        model: str = DEFAULT_MODEL,
        base_url: str | None = None,
        replay: bool = False,
    ) -> None:
        self.model = model
        self._journal = Journal(journal)
        self._budget = Budget(max_cost, self._journal.dollars)
        self._service = None if replay else Service(base_url)

    @property
    def cost(self) -> float:
        """US dollars at list prices, over the whole journal."""
        return self._budget.spent

    def ask(self, system: str, prompt: Prompt, schema: Schema, *, max_tokens: int = 8000) -> Any:
        """Data that fits the JSON schema. `system` is cached, so put there what many requests share."""
        request = self._request(system, schema, max_tokens)
        reply = self._reply({**request, "messages": [{"role": "user", "content": blocks(prompt)}]})
        return _data(_text(reply), schema)

    def converse(
        self,
        system: str,
        prompt: Prompt,
        tools: Sequence[Tool],
        *,
        max_turns: int,
        schema: Schema | None = None,
        max_tokens: int = 8000,
    ) -> Conversation:
        """Let the model call tools until it stops. A replay calls them again, and needs the same answers.

        With a `schema`, the closing message is checked against it and returned as `data`.
        """
        offered = [{"name": t.name, "description": t.description, "input_schema": t.schema} for t in tools]
        request = {**self._request(system, schema, max_tokens), "tools": offered, "cache_control": _CACHED}
        messages: list[Json] = [{"role": "user", "content": blocks(prompt)}]
        for turn in range(1, max_turns + 1):
            reply = self._reply({**request, "messages": messages})
            messages.append({"role": "assistant", "content": reply["content"]})
            if calls := [block for block in reply["content"] if block["type"] == "tool_use"]:
                messages.append({"role": "user", "content": [_answer(call, tools) for call in calls]})
            elif reply["stop_reason"] != "pause_turn":
                text = _text(reply)
                return Conversation(text, turn, True, _data(text, schema) if schema else None)
        return Conversation("", max_turns, False)

    def _request(self, system: str, schema: Schema | None, max_tokens: int) -> Json:
        cached = [{**block, "cache_control": _CACHED} for block in blocks(system)]
        request: Json = {"model": self.model, "max_tokens": max_tokens, "system": cached}
        if schema:
            request["output_config"] = {"format": {"type": "json_schema", "schema": dict(schema)}}
        return request

    def _reply(self, request: Json) -> Json:
        reply = self._journal.recall(request) or self._buy(request)
        if (reason := reply["stop_reason"]) not in _FINISHED:
            raise ReplyError(_UNFINISHED.get(reason, f"Claude stopped for an unknown reason ({reason})"))
        return reply

    def _buy(self, request: Json) -> Json:
        with self._budget.holding(dollars(self.model, _most_usage(request))):
            if self._service is None:
                raise ModelError(
                    f"{self._journal.path} holds no reply to this request, so it cannot be replayed"
                )
            reply = self._service.send(request)
            cost = dollars(self.model, reply["usage"])
            self._budget.pay(cost)
            self._journal.add(request, reply, cost)
        return reply


def _most_usage(request: Json) -> Json:
    text = json.dumps(without_pixels(request))
    tokens = len(text) * _TOKENS_PER_CHARACTER + text.count('{"sha256": ') * _TOKENS_PER_IMAGE
    return {"cache_creation_input_tokens": tokens, "output_tokens": request["max_tokens"]}


def _text(reply: Json) -> str:
    return "".join(block["text"] for block in reply["content"] if block["type"] == "text")


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _data(text: str, schema: Schema) -> Any:
    try:
        data = json.loads(text, parse_constant=_not_json)
    except ValueError as error:
        raise ReplyError(f"Claude's reply is not JSON ({error})") from error
    if problem := misfit(data, schema):
        raise ReplyError(f"Claude's reply does not fit the schema ({problem})")
    return data


def _answer(call: Json, tools: Sequence[Tool]) -> Json:
    result = {"type": "tool_result", "tool_use_id": call["id"]}
    try:
        tool = next((tool for tool in tools if tool.name == call["name"]), None)
        if tool is None:
            raise ToolError(f"there is no tool named {call['name']}")
        if problem := misfit(call["input"], {"additionalProperties": False, **tool.schema}):
            raise ToolError(f"the arguments do not fit the schema ({problem})")
        return {**result, "content": blocks(tool.run(**call["input"]))}
    except ToolError as error:
        return {**result, "content": blocks(str(error)), "is_error": True}

"""Ask once for data, or converse with tools. Every request takes the same path: journal, ceiling, service."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.model.agent import AgentService
from holdsup.core.model.chat_api import ChatApi
from holdsup.core.model.content import (
    Json,
    Prompt,
    Schema,
    Tool,
    ToolError,
    blocks,
    mend_case,
    misfit,
    text_of,
)
from holdsup.core.model.errors import ModelError, ReplyError
from holdsup.core.model.journal import Journal, without_pixels
from holdsup.core.model.messages_api import MessagesApi
from holdsup.core.model.prices import DEFAULT_MODEL, FREE, Budget, price_of
from holdsup.core.model.service import Service

EFFORTS = ("low", "medium", "high", "xhigh", "max")
#: Thinking counts toward a reply's limit, so it gets room beyond what the caller wants for the answer.
THINKING_TOKENS = 16_000
_CACHED = {"type": "ephemeral"}
_FINISHED = ("end_turn", "stop_sequence", "tool_use", "pause_turn")
_UNFINISHED = {
    "max_tokens": "the model's reply was cut short at the token limit",
    "refusal": "the model declined to answer",
    "model_context_window_exceeded": "the conversation outgrew the model's context window",
    "schema_enforcement_failed": "the model could not fit its reply to the schema",
}
_NOT_WORTH_A_SECOND_TRY = ("refusal", "model_context_window_exceeded")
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


class Model:
    """One run's access to a model. Threads may share it.

    `model` is one of Anthropic's ids, or `bedrock/ID`, `vertex/ID` or `openai/ID`; each is set up by its
    SDK's own environment variables. An `agent` is a shell command that answers `ask` in the model's place.

    A request that the `journal` holds a usable reply to is answered from there, so a resumed run pays nothing
    twice. With `replay` nothing else is answered. `offline` is the same, except that an agent or a model on
    loopback may be asked. `max_cost` is in US dollars, and counts what the journal already holds.
    """

    def __init__(
        self,
        journal: Path,
        *,
        max_cost: float,
        model: str | None = None,
        agent: str | None = None,
        effort: str | None = None,
        offline: bool = False,
        replay: bool = False,
    ) -> None:
        if effort not in (None, *EFFORTS):
            raise HoldsupError(f"the effort is one of {', '.join(EFFORTS)}, not {effort}")
        self.model = "agent" if agent else model or DEFAULT_MODEL
        self.agent, self._effort = agent or "", effort
        self._service = AgentService(agent) if agent else _service_for(self.model)
        #: Whether anything but the journal can answer.
        self.is_live = not replay and (self._service.is_local or not offline)
        is_self_hosted = isinstance(self._service, ChatApi) and self._service.is_local
        self._price = FREE if agent else price_of(self.model, is_self_hosted=is_self_hosted)
        self._journal = Journal(journal)
        self._budget = Budget(max_cost, self._journal.dollars)

    @property
    def cost(self) -> float:
        """US dollars at list prices, over the whole journal. What an agent spends is not seen."""
        return self._budget.spent

    def ask(self, system: str, prompt: Prompt, schema: Schema, *, max_tokens: int = 8000) -> Any:
        """Data that fits the JSON schema. `system` is cached, so put there what many requests share."""
        request = self._request(system, schema, max_tokens)
        return self._reply({**request, "messages": [{"role": "user", "content": blocks(prompt)}]})[1]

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
            reply, data = self._reply({**request, "messages": messages})
            messages.append({"role": "assistant", "content": reply["content"]})
            if calls := _calls(reply):
                messages.append({"role": "user", "content": [_answer(call, tools) for call in calls]})
            elif reply["stop_reason"] != "pause_turn":
                return Conversation(text_of(reply["content"]), turn, True, data)
        return Conversation("", max_turns, False)

    def _request(self, system: str, schema: Schema | None, max_tokens: int) -> Json:
        cached = [{**block, "cache_control": _CACHED} for block in blocks(system)]
        request: Json = {"model": self.model, "max_tokens": max_tokens, "system": cached}
        if schema:
            request["output_config"] = {"format": {"type": "json_schema", "schema": dict(schema)}}
        return request

    def _reply(self, request: Json) -> tuple[Json, Any]:
        """A usable reply and its data. A useless one stays in the journal only for what it cost."""
        failure = None
        while reply := self._journal.recall(request):
            try:
                return reply, _data(reply, request)
            except ReplyError as error:
                failure = error
        if failure and not self.is_live:
            raise failure
        room = request["max_tokens"] + THINKING_TOKENS
        reply = self._buy(request, room)
        try:
            return reply, _data(reply, request)
        except ReplyError:
            if reply["stop_reason"] in _NOT_WORTH_A_SECOND_TRY:
                raise
        reply = self._buy(request, 2 * room)
        return reply, _data(reply, request)

    def _buy(self, request: Json, room: int) -> Json:
        text = json.dumps(without_pixels(request))
        read = len(text) * _TOKENS_PER_CHARACTER + text.count('{"sha256": ') * _TOKENS_PER_IMAGE
        least, most = (
            self._price.of({"cache_creation_input_tokens": read, "output_tokens": tokens})
            for tokens in (request["max_tokens"], room)
        )
        with self._budget.holding(least, most) as held:
            if not self.is_live:
                raise ModelError(
                    f"{self._journal.path} holds no reply to this request, so it cannot be replayed"
                )
            # Near the ceiling, it is the room for thinking that gives way.
            lacking = math.ceil((most - held) / self._price.written * 1e6) if held < most else 0
            sent = {**request, "max_tokens": max(request["max_tokens"], room - lacking)}
            if self._effort:
                sent["output_config"] = {**request.get("output_config", {}), "effort": self._effort}
            reply = self._service.send(sent)
            cost = self._price.of(reply["usage"])
            self._budget.pay(cost)
            self._journal.add(request, reply, cost)
        return reply


def _service_for(model: str) -> Service:
    provider, _, name = model.partition("/")
    if provider == "openai":
        return ChatApi(name)
    return MessagesApi(provider, name) if provider in ("bedrock", "vertex") else MessagesApi("", model)


def _calls(reply: Json) -> list[Json]:
    return [block for block in reply["content"] if block["type"] == "tool_use"]


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _data(reply: Json, request: Json) -> Any:
    """What a closing reply says, if a schema was given. Raises `ReplyError` for any reply of no use."""
    if (reason := reply["stop_reason"]) not in _FINISHED:
        raise ReplyError(_UNFINISHED.get(reason, f"the model stopped for an unknown reason ({reason})"))
    goes_on = "tools" in request and (_calls(reply) or reason == "pause_turn")
    if goes_on or "output_config" not in request:
        return None
    text, schema = text_of(reply["content"]), request["output_config"]["format"]["schema"]
    # An agent, or a server that enforces no schema, may wrap its answer in a code fence.
    fenced = re.findall(r"^```(?:json)?\s*\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    try:
        data = json.loads(fenced[-1] if fenced else text, parse_constant=_not_json)
    except ValueError as error:
        raise ReplyError(f"the model's reply is not JSON ({error})") from error
    mend_case(data, schema)
    if problem := misfit(data, schema):
        raise ReplyError(f"the model's reply does not fit the schema ({problem})")
    return data


def _answer(call: Json, tools: Sequence[Tool]) -> Json:
    result = {"type": "tool_result", "tool_use_id": call["id"]}
    try:
        tool = next((tool for tool in tools if tool.name == call["name"]), None)
        if tool is None:
            raise ToolError(f"there is no tool named {call['name']}")
        return {**result, "content": blocks(tool.call(call["input"]))}
    except (ToolError, DamagedFileError) as error:
        return {**result, "content": blocks(str(error)), "is_error": True}

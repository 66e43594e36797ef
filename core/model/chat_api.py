"""Any endpoint that speaks OpenAI's Chat Completions, such as vLLM, Ollama or llama.cpp."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from holdsup.core.model.content import Json, text_of
from holdsup.core.model.errors import ModelError
from holdsup.core.model.service import TIMEOUT_SECONDS, is_loopback, refusal, transport, variable

_STOP_REASONS = {"length": "max_tokens", "content_filter": "refusal"}


class ChatApi:
    def __init__(self, model: str) -> None:
        self._model, self._url = model, variable("OPENAI_BASE_URL")
        self.is_local = is_loopback(self._url)

    @cached_property
    def _client(self) -> Any:
        if not (key := variable("OPENAI_API_KEY")) and not self._url:
            raise ModelError(f"asking {self._model} needs OPENAI_API_KEY, or an endpoint in OPENAI_BASE_URL")
        try:
            from openai import OpenAI
        except ImportError:
            raise ModelError("an OpenAI-compatible model needs holdsup[agents] installed") from None
        # The SDK insists on a key, which a local server does not.
        return OpenAI(api_key=key or "none", timeout=TIMEOUT_SECONDS, http_client=transport(self._url))

    def send(self, request: Json) -> Json:
        client = self._client
        import openai

        host = client.base_url.host
        try:
            answer = client.chat.completions.with_raw_response.create(model=self._model, **_as_chat(request))
        except openai.APIStatusError as error:
            raise refusal(host, error.status_code, error.message) from None
        except openai.APIConnectionError:
            raise ModelError(f"cannot reach {self._model} at {host}") from None
        try:
            return _as_message(answer.http_response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(f"the answer from {host} is not a message in JSON") from None


def _as_chat(request: Json) -> Json:
    output, system = request.get("output_config", {}), text_of(request["system"])
    chat: Json = {"max_completion_tokens": request["max_tokens"]}
    if "effort" in output:
        chat["reasoning_effort"] = output["effort"]
    if tools := request.get("tools"):
        functions = (
            {"name": t["name"], "description": t["description"], "parameters": t["input_schema"]}
            for t in tools
        )
        chat["tools"] = [{"type": "function", "function": function} for function in functions]
    if "format" in output:
        # Local servers enforce a schema without showing it to the model, and then allow no call of a tool.
        schema = output["format"]["schema"]
        system += f"\n\nYour final message is JSON alone, and fits this schema:\n{json.dumps(schema)}"
        if not tools:
            chat["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema},
            }
    turns = (turn for message in request["messages"] for turn in _turns(message))
    return {**chat, "messages": [{"role": "system", "content": system}, *turns]}


def _turns(message: Json) -> Iterator[Json]:
    blocks = message["content"]
    if message["role"] == "assistant":
        calls = [
            {
                "id": b["id"],
                "type": "function",
                "function": {"name": b["name"], "arguments": json.dumps(b["input"])},
            }
            for b in blocks
            if b["type"] == "tool_use"
        ]
        yield {"role": "assistant", "content": text_of(blocks), **({"tool_calls": calls} if calls else {})}
        return
    shown = [block for block in blocks if block["type"] != "tool_result"]
    for result in (block for block in blocks if block["type"] == "tool_result"):
        text = text_of(result["content"]) or "The image follows."
        yield {"role": "tool", "tool_call_id": result["tool_use_id"], "content": text}
        # Only a user's message can hold an image.
        shown += [block for block in result["content"] if block["type"] == "image"]
    if shown:
        yield {"role": "user", "content": list(map(_part, shown))}


def _part(block: Json) -> Json:
    if block["type"] == "text":
        return {"type": "text", "text": block["text"]}
    source = block["source"]
    return {"type": "image_url", "image_url": {"url": f"data:{source['media_type']};base64,{source['data']}"}}


def _as_message(completion: Json) -> Json:
    choice, usage = completion["choices"][0], completion["usage"]
    said = choice["message"]
    calls = [
        {"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": _arguments(call)}
        for call in said.get("tool_calls") or ()
    ]
    reason = "content_filter" if said.get("refusal") else choice["finish_reason"]
    return {
        "model": completion.get("model"),
        "content": [{"type": "text", "text": str(said.get("content") or "")}, *calls],
        "stop_reason": _STOP_REASONS.get(reason, "tool_use" if calls else "end_turn"),
        "usage": {"input_tokens": usage["prompt_tokens"], "output_tokens": usage["completion_tokens"]},
    }


def _arguments(call: Json) -> object:
    """Broken JSON is passed on as text, so that the tool turns it down and the model can try again."""
    try:
        return json.loads(call["function"]["arguments"] or "{}")
    except ValueError:
        return call["function"]["arguments"]

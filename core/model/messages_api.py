"""Claude, direct or on Bedrock or Vertex. Anthropic's SDK retries twice and honours `retry-after`."""

from functools import cached_property
from importlib.util import find_spec
from typing import Any

from holdsup.core.model.content import Json
from holdsup.core.model.errors import ModelError
from holdsup.core.model.service import TIMEOUT_SECONDS, is_loopback, refusal, transport, variable


class MessagesApi:
    def __init__(self, cloud: str, model: str) -> None:
        self._cloud, self._model = cloud, model
        # A cloud's client may go elsewhere for credentials, wherever its requests go.
        self.is_local = not cloud and is_loopback(variable("ANTHROPIC_BASE_URL"))

    @cached_property
    def _client(self) -> Any:
        key, token = variable("ANTHROPIC_API_KEY"), variable("ANTHROPIC_AUTH_TOKEN")
        if not (self._cloud or key or token):
            raise ModelError("asking Claude needs a key in ANTHROPIC_API_KEY, or ANTHROPIC_AUTH_TOKEN")
        import anthropic

        if not self._cloud:
            route = transport(variable("ANTHROPIC_BASE_URL"))
            return anthropic.Anthropic(api_key=key, auth_token=token, http_client=route)
        try:
            if self._cloud == "bedrock":
                return anthropic.AnthropicBedrock()
            return anthropic.AnthropicVertex(access_token=variable("CLOUDSDK_AUTH_ACCESS_TOKEN"))
        except (ValueError, anthropic.AnthropicError) as error:
            raise ModelError(f"{self._cloud} is not set up: {error}") from None

    def send(self, request: Json) -> Json:
        client = self._client
        import anthropic

        host, output = client.base_url.host, dict(request.get("output_config", {}))
        if "format" in output:
            schema = anthropic.transform_schema(output["format"]["schema"])
            output["format"] = {"type": "json_schema", "schema": schema}
        request = {**request, "model": self._model, **({"output_config": output} if output else {})}
        if self._cloud and (mark := request.pop("cache_control", None)):
            # Not every cloud moves the end of the cached prefix by itself.
            *earlier, last = request["messages"]
            content = [*last["content"][:-1], {**last["content"][-1], "cache_control": mark}]
            request["messages"] = [*earlier, {**last, "content": content}]
        try:
            answer = client.messages.with_raw_response.create(**request, timeout=TIMEOUT_SECONDS)
        except anthropic.APIStatusError as error:
            raise refusal(host, error.status_code, error.message) from None
        except anthropic.APIConnectionError:
            raise ModelError(f"cannot reach Claude at {host}") from None
        except Exception as error:
            # Each cloud's library has errors of its own for credentials that are missing or stale.
            if not self._cloud:
                raise
            extra = f"; install holdsup[{self._cloud}]" * (not find_spec(_LIBRARIES[self._cloud]))
            raise ModelError(f"cannot sign in to {self._cloud}: {error}{extra}") from None
        try:
            reply = answer.http_response.json()
        except ValueError:
            reply = {}
        if not _is_message(reply):
            raise ModelError(f"the answer from {host} is not a message in JSON")
        return {name: reply.get(name) for name in ("model", "content", "stop_reason", "usage")}


_LIBRARIES = {"bedrock": "botocore", "vertex": "google"}


def _is_message(reply: object) -> bool:
    return (
        isinstance(reply, dict)
        and isinstance(reply.get("usage"), dict)
        and isinstance(reply.get("content"), list)
        and all(isinstance(block, dict) and "type" in block for block in reply["content"])
    )

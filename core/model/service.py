"""The Messages API, through Anthropic's SDK, which retries twice and honours `retry-after`."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from holdsup.core.model.content import Json
from holdsup.core.model.errors import ModelError

if TYPE_CHECKING:
    from anthropic import Anthropic

KEY_VARIABLE = "ANTHROPIC_API_KEY"
_TIMEOUT_SECONDS = 900.0
_STATUSES = {
    401: f"the key in {KEY_VARIABLE} was not accepted",
    429: "the rate limit is reached; try again later",
    529: "the service is overloaded; try again later",
}


class Service:
    def __init__(self, base_url: str | None) -> None:
        self._base_url = base_url

    @cached_property
    def _client(self) -> "Anthropic":
        if not (key := os.environ.get(KEY_VARIABLE, "").strip()):
            raise ModelError(f"asking Claude needs a key in {KEY_VARIABLE}")
        from anthropic import Anthropic

        return Anthropic(api_key=key, base_url=self._base_url, timeout=_TIMEOUT_SECONDS)

    def send(self, request: Json) -> Json:
        client = self._client
        import anthropic

        if "output_config" in request:
            schema = anthropic.transform_schema(request["output_config"]["format"]["schema"])
            request = {**request, "output_config": {"format": {"type": "json_schema", "schema": schema}}}
        try:
            reply = client.messages.with_raw_response.create(**request).http_response.json()
        except anthropic.APIStatusError as error:
            # A gateway may quote the request's headers back.
            said = " ".join(error.message.replace(str(client.api_key), "[key]").split())[:300]
            cause = _STATUSES.get(error.status_code, said)
            raise ModelError(f"Claude answered {error.status_code}: {cause}") from None
        except anthropic.APIConnectionError:
            raise ModelError(f"cannot reach Claude at {client.base_url.host}") from None
        except ValueError:
            reply = {}
        if not _is_message(reply):
            raise ModelError(f"the answer from {client.base_url.host} is not a message in JSON")
        return {name: reply.get(name) for name in ("model", "content", "stop_reason", "usage")}


def _is_message(reply: object) -> bool:
    return (
        isinstance(reply, dict)
        and isinstance(reply.get("usage"), dict)
        and isinstance(reply.get("content"), list)
        and all(isinstance(block, dict) and "type" in block for block in reply["content"])
    )

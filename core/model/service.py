"""What every way of reaching a model has in common."""

import ipaddress
import os
from typing import Any, Protocol
from urllib.parse import urlsplit

from holdsup.core.model.content import Json
from holdsup.core.model.errors import ModelError

TIMEOUT_SECONDS = 1800.0
_CREDENTIALS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_SESSION_TOKEN",
    "CLOUDSDK_AUTH_ACCESS_TOKEN",
    "OPENAI_API_KEY",
)
_STATUSES = {
    401: "the key or token was not accepted",
    429: "the rate limit is reached; try again later",
    529: "the service is overloaded; try again later",
}


class Service(Protocol):
    """Requests and replies have the shape of Anthropic's Messages API, whoever answers."""

    #: Whether it may be asked when holdsup is to open no socket to another machine.
    is_local: bool

    def send(self, request: Json) -> Json: ...


def variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def is_loopback(url: str | None) -> bool:
    try:
        host = urlsplit(url or "").hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def transport(url: str | None) -> Any:
    """A proxy in the environment must not carry a request for this machine off it."""
    import httpx2

    return httpx2.Client(trust_env=False) if is_loopback(url) else None


def refusal(host: str, status: int, said: str) -> ModelError:
    # A gateway may quote the request's headers back.
    for secret in filter(None, map(variable, _CREDENTIALS)):
        said = said.replace(secret, "[key]")
    return ModelError(f"{host} answered {status}: {_STATUSES.get(status, ' '.join(said.split())[:300])}")

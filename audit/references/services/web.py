"""One HTTP request, with every way that it can fail turned into `UnavailableError`."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from ssl import SSLContext
from xml.etree.ElementTree import ParseError

import httpx

from holdsup.audit.references.services.service import RefusedError, UnavailableError, timeout

#: A search may be slow; an address that cannot be reached should not cost as much.
SECONDS_TO_CONNECT = 5


@contextmanager
def clean_answer() -> Iterator[None]:
    """Around a request and the reading of its reply."""
    try:
        yield
    except httpx.TimeoutException as error:
        raise UnavailableError("it did not answer in time", may_pass=True) from error
    except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError) as error:
        raise UnavailableError("it broke the connection", may_pass=True) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnavailableError("it could not be reached") from error
    except (ValueError, LookupError, TypeError, AttributeError, ParseError) as error:
        raise UnavailableError("its reply was not data; it may be a bot check or a proxy's page") from error


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


def request(
    url: str,
    parameters: Mapping[str, str | int] | None = None,
    *,
    headers: Mapping[str, str] | None = None,
    body: object = None,
    expected: Collection[int] = (),
    follow: bool = True,
) -> httpx.Response:
    """A GET, or a POST of `body`. Any status but 200 is a failure, unless it is `expected`."""
    seconds = timeout()
    reply = httpx.request(
        "GET" if body is None else "POST",
        url,
        params={name: value for name, value in (parameters or {}).items() if value != ""} or None,
        json=body,
        headers={"User-Agent": "holdsup (reference checker)", **(headers or {})},
        timeout=httpx.Timeout(seconds, connect=min(seconds, SECONDS_TO_CONNECT)),
        follow_redirects=follow,
        verify=_certificates(),
    )
    status = reply.status_code
    if status == 200 or status in expected:
        return reply
    if status in (400, 414):
        raise RefusedError(f"it answered {status}")
    wait = reply.headers.get("retry-after", "")
    raise UnavailableError(
        f"it answered {status} {httpx.codes.get_reason_phrase(status)}",
        may_pass=status == 429 or status >= 500,
        wait=float(wait) if wait.isdecimal() else 0,
    )

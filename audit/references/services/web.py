"""One HTTP request, with every way that it can fail turned into `UnavailableError`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from ssl import SSLContext
from xml.etree.ElementTree import ParseError

import httpx

from holdsup.audit.references.services.service import RefusedError, UnavailableError, timeout


@contextmanager
def clean_answer() -> Iterator[None]:
    """Around a request and the reading of its reply."""
    try:
        yield
    except httpx.TimeoutException as error:
        raise UnavailableError("it did not answer in time") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnavailableError("it could not be reached") from error
    except (ValueError, LookupError, TypeError, AttributeError, ParseError) as error:
        raise UnavailableError("its reply was not data; it may be a bot check or a proxy's page") from error


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


def get(url: str, parameters: Mapping[str, str | int]) -> httpx.Response:
    """Only lists are asked for, and an empty one has status 200. So 404 is a failure here too."""
    reply = httpx.get(
        url,
        params={name: value for name, value in parameters.items() if value != ""},
        headers={"User-Agent": "holdsup (reference checker)"},
        timeout=timeout(),
        follow_redirects=True,
        verify=_certificates(),
    )
    status = reply.status_code
    if status in (400, 414):
        raise RefusedError(f"it answered {status}")
    if status != 200:
        wait = reply.headers.get("retry-after", "")
        raise UnavailableError(
            f"it answered {status} {httpx.codes.get_reason_phrase(status)}",
            may_pass=status == 429 or status >= 500,
            wait=float(wait) if wait.isdecimal() else 0,
        )
    return reply

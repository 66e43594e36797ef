"""What every online source offers, and how one is configured."""

import os
from collections.abc import Mapping, Sequence
from typing import Protocol

from holdsup.audit.references.model import Work
from holdsup.core.errors import HoldsupError

DEFAULT_TIMEOUT = 30.0


class UnavailableError(Exception):
    """The service gave no usable answer. The message holds no address and no key."""

    def __init__(self, reason: str, *, may_pass: bool = False, wait: float = 0) -> None:
        super().__init__(reason)
        self.may_pass = may_pass
        #: The seconds that the service asked us to wait.
        self.wait = wait


class RefusedError(UnavailableError):
    """The service works, but rejects this one question."""


class Service(Protocol):
    """Each method makes its request once, and raises `UnavailableError` unless the answer is a clean one."""

    name: str
    address: str
    #: The seconds between two requests.
    interval: float
    batch_size: int

    def accepts(self, identifier: str) -> bool: ...

    def by_identifiers(self, identifiers: Sequence[str]) -> Mapping[str, list[Work]]:
        """An empty list for an identifier that it does not hold; nothing for one that it cannot speak for."""


class Catalogue(Service, Protocol):
    """A service that can be searched too."""

    #: It lists papers of every field and kind of venue.
    is_broad: bool

    def by_title(self, title: str) -> list[Work]:
        """The nearest titles, which need not be near."""


def timeout() -> float:
    setting = os.environ.get("HOLDSUP_SERVICE_TIMEOUT") or str(DEFAULT_TIMEOUT)
    if not setting.replace(".", "", 1).isdecimal() or not float(setting):
        raise HoldsupError(f"HOLDSUP_SERVICE_TIMEOUT must be a number of seconds above 0, not {setting}")
    return float(setting)


def address_from(variable: str, default: str) -> str:
    """The service's address, or "off"."""
    address = (os.environ.get(variable) or default).rstrip("/")
    if address != "off" and not address.startswith(("http://", "https://")):
        raise HoldsupError(f"{variable} must be an http or https address, or off")
    return address


def key_header(variable: str, header: str, scheme: str = "") -> dict[str, str]:
    """A key travels in a header, because addresses are logged."""
    key = os.environ.get(variable, "").strip()
    return {header: scheme + key} if key else {}


def filed_by_identifier(identifiers: Sequence[str], works: Sequence[Work]) -> dict[str, list[Work]]:
    return {
        identifier: [work for work in works if identifier in work.identifiers] for identifier in identifiers
    }

"""Rebuild dataclasses from the JSON that `dataclasses.asdict` made of them."""

from typing import TypeVar

T = TypeVar("T")


def rebuild(kind: type[T], stored: object) -> T:
    """Unknown fields are a later release's, and are left out. A `ValueError` names the field at fault."""
    import msgspec

    return msgspec.convert(stored, kind)

"""Rebuild dataclasses from the JSON that `dataclasses.asdict` made of them."""

from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
_types_of = cache(get_type_hints)


def rebuild(kind: type[T], stored: object) -> T:
    """Unknown fields are a later release's, and are left out. Raises `TypeError` or `ValueError`."""
    return cast(T, _value(kind, stored))


def _value(kind: Any, stored: object) -> object:
    if isinstance(kind, UnionType):
        return None if stored is None and NoneType in get_args(kind) else _value(get_args(kind)[0], stored)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(stored)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(stored, dict):
        names = (field.name for field in fields(kind) if field.name in stored)
        return kind(**{name: _value(_types_of(kind)[name], stored[name]) for name in names})
    if get_origin(kind) is tuple and isinstance(stored, list):
        return tuple(_value(get_args(kind)[0], item) for item in stored)
    if type(stored) is kind or (kind is float and type(stored) is int):
        return stored
    raise TypeError(f"{kind} was expected, not {type(stored).__name__}")

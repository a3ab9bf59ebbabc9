"""Sends requests of the JSON interface, and turns their events into typed objects."""

import dataclasses
import functools
import json
import numbers
import os
import types
import typing
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from . import _native

Answer = TypeVar("Answer")
Fields = Mapping[str, Any]
Path = str | os.PathLike[str]


def _number(value: object) -> int | float:
    """NumPy has numbers of its own."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"a request cannot hold a {type(value).__name__}")
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def encode(fields: Fields) -> str:
    """A field that is None is left out."""
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return json.dumps(given, allow_nan=False, default=_number)
    except ValueError as error:
        raise _native.PentadError(str(error)) from None


def ask(
    service: _native.Service | None, fields: Fields, progress: Callable[[dict[str, Any]], object] | None = None
) -> dict[str, Any]:
    """Gives the final event. A request that needs no engine needs no service either."""
    answer: dict[str, Any] = {}

    def hear(line: str) -> None:
        event = json.loads(line)
        if event.pop("final"):
            answer.update(event)
        elif progress:
            progress(event)

    (service or _native.Service(1, None, None, None)).answer(encode({"progress": progress is not None, **fields}), hear)
    if "error" in answer or not answer:
        raise _native.PentadError(answer.get("error", "Pentad failed on this request"))
    if "warning" in answer:
        warnings.warn(answer["warning"], stacklevel=3)
    del answer["id"]
    return answer


@functools.cache
def _fields(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _decode(kind: object, value: object) -> object:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if origin in (typing.Union, types.UnionType):
        return _decode(parts[0], value)
    if isinstance(value, list):
        return [_decode(parts[0], each) for each in value]
    if isinstance(value, dict) and isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _decode(part, value.get(name)) for name, part in _fields(kind).items()})
    return value


def decode(kind: type[Answer], event: Fields) -> Answer:
    return typing.cast(Answer, _decode(kind, event))

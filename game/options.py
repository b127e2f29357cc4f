"""Settings one by one, as a user gives them: a flag, a config key or a control in the window."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct, structs

from ai.settings import Group, Settings, Voting
from game.refusal import Refusal, unknown

_MAX_RECORD_BYTES = 2_000_000
_STAMP = ("format", "version")


@dataclass(frozen=True)
class Option:
    name: str
    description: str
    default: Any
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    whole: bool = False
    counts: range | None = None  # how many numbers, for a list
    record: type[Struct] | None = None  # for one that is given as a JSON file

    @property
    def accepts(self) -> str:
        if self.record:
            return "a JSON file, or none"
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        number = "whole number" if self.whole else "number"
        limits = f"from {self.low:,} to {self.high:,}"
        if self.counts:
            most = "up to " if len(self.counts) > 1 else ""
            return f"{most}{self.counts[-1]} {number}s {limits}"
        return f"a {number} {limits}"

    def read(self, given: object, folder: Path = Path()) -> Any:
        """The value that was meant. A file that it names is looked for from `folder`."""
        if given is None and self.default is None:
            return None
        if self.record:
            return _read_record(self.name, self.record, given, folder)
        text = str(given).strip().lower()
        word = {"true": "on", "false": "off"}.get(text, text)
        if word in self.choices:
            return word
        with contextlib.suppress(ArithmeticError):
            parts = re.findall(r"[^\s,;()\[\]]+", text)
            if self.counts and len(parts) in self.counts:
                return tuple(map(self._number, parts))
            if not self.choices and not self.counts:
                return self._number(text)
        raise Refusal(f"{self.name} must be {self.accepts}, not {str(given)[:40]!r}")

    def _number(self, text: str) -> float:
        number = Decimal(text.replace("\N{MINUS SIGN}", "-"))
        if number.is_nan() or not self.low <= float(number) <= self.high:
            raise ArithmeticError
        if self.whole and number != int(number):
            raise ArithmeticError
        return int(number) if self.whole else float(number)


def _read_record(name: str, kind: type[Struct], given: object, folder: Path) -> Struct | None:
    """From a file's name, or from its fields."""
    if isinstance(given, kind):
        return given
    if isinstance(given, str) and given.strip().lower() == "none":
        return None
    source = f"the {name}"
    try:
        if isinstance(given, str | os.PathLike):
            source = f"the {name} {given}"
            with (folder / Path(given).expanduser()).open("rb") as file:
                data = file.read(_MAX_RECORD_BYTES + 1)
            if len(data) > _MAX_RECORD_BYTES:
                raise ValueError(f"it is over the limit of {_MAX_RECORD_BYTES // 10**6} MB")
            given = json.loads(data)
        if isinstance(given, Mapping):
            given = {key: value for key, value in given.items() if key not in _STAMP}
        return msgspec.convert(given, kind, strict=False)
    except OSError as error:
        raise Refusal(f"cannot read {source}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{source} cannot be used: {error}") from error


def as_typed(value: object) -> str:
    if isinstance(value, tuple | list):
        return ",".join(f"{number:g}" for number in value)
    return "" if value is None else str(value)


@functools.cache
def options_of(*groups: type[Settings]) -> dict[str, Option]:
    return {field.name: _option(field) for group in groups for field in structs.fields(group)}


def _option(field: structs.FieldInfo) -> Option:
    declared = get_args(field.type)[0] if field.default is None else field.type
    if get_origin(declared) is not Annotated:
        raise TypeError(f"declare {field.name} as Annotated[float, Meta(ge, le, description)]")
    kind, meta = get_args(declared)
    named, counts = (field.name, meta.description, field.default), None
    if get_origin(kind) is Literal:
        return Option(*named, choices=get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Struct):
        return Option(*named, record=kind)
    if get_origin(kind) is tuple:
        counts = range(meta.min_length or 0, meta.max_length + 1)
        kind, meta = get_args(get_args(kind)[0])
    return Option(*named, low=meta.ge, high=meta.le, whole=kind is int, counts=counts)


def refuse_unknown(values: Iterable[str], groups: Iterable[type[Settings]], owner: str) -> None:
    known = options_of(*groups)
    for name in values:
        if name not in known:
            raise unknown(f"setting for {owner}:", name, known)


def refuse_inert(
    asked: Iterable[str],
    reasons: Mapping[str, str],
    values: Mapping[str, object],
    usual: Mapping[str, object],
) -> None:
    """A setting without effect is refused, unless it only repeats its usual value."""
    for name in asked:
        if name in reasons and values.get(name) != usual.get(name):
            raise Refusal(f"{name} has no effect {reasons[name]}; leave it out")


def refuse_overruled(asked: Mapping[str, object], group: Settings) -> None:
    """A setting that another one dictates may only repeat its value."""
    options = options_of(type(group))
    for name, owner in group.fixed().items():
        value = getattr(group, name)
        if name in asked and options[name].read(asked[name]) != value:
            raise Refusal(f"{owner} sets {name} to {value}; leave {name} out, or change {owner}")


def make_group(group: type[Group], values: Mapping[str, object]) -> Group:
    """One group's settings, from those of the values that belong to it."""
    options = options_of(group)
    try:
        return group(**{key: options[key].read(values[key]) for key in options if key in values})
    except ValueError as error:
        raise Refusal(str(error)) from error


def values_of(*groups: Settings) -> dict[str, Any]:
    pairs = (pair for group in groups for pair in structs.asdict(group).items())
    return {name: value for name, value in pairs if value is not None}


def revised(rules: Group, voting: Voting, values: Mapping[str, object]) -> tuple[Group, Voting]:
    values = {**values_of(rules, voting), **values}
    return make_group(type(rules), values), make_group(Voting, values)

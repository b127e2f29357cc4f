"""Settings one by one, as a user gives them: a flag, a config key or a control in the window."""

import contextlib
import functools
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ai.settings import Settings
from game.files import read_bytes
from game.refusal import Refusal, unknown

MAX_CONFIG_BYTES = 1_000_000

Group = TypeVar("Group", bound=Settings)


@dataclass(frozen=True)
class Option:
    name: str
    description: str
    default: Any
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    whole: bool = False

    @property
    def accepts(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        return f"a {'whole ' * self.whole}number from {self.low:,} to {self.high:,}"

    def read(self, given: object) -> Any:
        """The value that was meant, whether typed or from a file."""
        text = str(given).strip().lower()
        if text in self.choices:
            return text
        with contextlib.suppress(ArithmeticError):
            number = Decimal(text)
            if not self.choices and self.low <= float(number) <= self.high:
                if not self.whole:
                    return float(number)
                if number == int(number):
                    return int(number)
        raise Refusal(f"{self.name} must be {self.accepts}, not {str(given)[:40]!r}")


@functools.cache
def options_of(*groups: type[Settings]) -> dict[str, Option]:
    options: dict[str, Option] = {}
    for group in groups:
        info = inspect.type_info(group)
        assert isinstance(info, inspect.StructType)
        options |= {field.name: _option(field) for field in info.fields}
    return options


def _option(field: inspect.Field) -> Option:
    kind: Any = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
    named = (field.name, kind.extra_json_schema["description"], field.default)
    if isinstance(kind.type, inspect.LiteralType):
        return Option(*named, choices=kind.type.values)  # type: ignore[arg-type]
    whole = isinstance(kind.type, inspect.IntType)
    return Option(*named, low=kind.type.ge, high=kind.type.le, whole=whole)


def refuse_unknown(values: Iterable[str], groups: Iterable[type[Settings]], owner: str) -> None:
    known = options_of(*groups)
    for name in values:
        if name not in known:
            raise unknown(f"setting for {owner}:", name, known)


def make_group(group: type[Group], values: Mapping[str, object]) -> Group:
    """One group's settings, from those of the values that belong to it."""
    options = options_of(group)
    try:
        return group(**{key: options[key].read(values[key]) for key in options if key in values})
    except ValueError as error:
        raise Refusal(str(error)) from error


def values_of(*groups: Settings) -> dict[str, Any]:
    pairs = (pair for group in groups for pair in msgspec.structs.asdict(group).items())
    return {name: value for name, value in pairs if value is not None}


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = tomllib.loads(read_bytes(path, MAX_CONFIG_BYTES).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Refusal(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f'{path} is not TOML: {error}. Write lines like vote = "cvb"') from error
    values = {key.lower().replace("-", "_"): value for key, value in config.items()}
    if len(values) < len(config):
        raise Refusal(f"{path} spells one setting in two ways; keep one")
    return values

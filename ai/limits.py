"""Holding a record that Python code builds to the limits that its fields declare.

msgspec checks them only when it decodes, and kernels check nothing.
"""

import functools
from typing import Any

import msgspec
from msgspec import Struct, structs


def check_limits(record: Struct, *names: str) -> None:
    """For `__post_init__`. Raises ValueError. With no names, it checks every field."""
    types = _field_types(type(record))
    for name in names or types:
        value = getattr(record, name)
        try:
            checked = msgspec.convert(_plain(value), types[name])
        except msgspec.ValidationError as error:
            raise ValueError(f"{name} cannot be {value!r:.40}: {error}") from None
        structs.force_setattr(record, name, checked)


@functools.cache
def _field_types(kind: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in structs.fields(kind)}


def _plain(value: object) -> object:
    """NumPy's numbers and arrays as Python's."""
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value

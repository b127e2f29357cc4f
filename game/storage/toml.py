"""Config files and studies, as people write them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from game.refusal import Refusal
from game.storage.files import read_bytes

MAX_BYTES = 1_000_000
_DEEP_KEY = re.compile(r"""(\.[ \t"']*+[\w-]++[ \t"']*+){30}""")  # costs tomllib its length squared


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = read_bytes(path, MAX_BYTES).decode("utf-8-sig")
        if _DEEP_KEY.search(text):
            raise ValueError("a key has too many dots")
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise Refusal(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(
            f'{path} is not TOML: {error}. Write lines like vote = "cvb" or noise = 0.5'
        ) from error
    return keyed(table, path)


def keyed(table: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """With the keys spelled as settings are named, and other files found beside this one."""
    values = {key.lower().replace("-", "_"): _beside(value, path) for key, value in table.items()}
    if len(values) < len(table):
        raise Refusal(f"{path} spells one setting in two ways; keep one")
    return values


def _beside(value: Any, path: Path) -> Any:
    if isinstance(value, list):
        return [_beside(item, path) for item in value]
    if isinstance(value, str) and value.lower().endswith(".json"):
        return str(path.parent / Path(value).expanduser())
    return value

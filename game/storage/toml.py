"""Config files and studies, as people write them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from game.options import Option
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
    """With the keys spelled as settings are named."""
    values = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(values) < len(table):
        raise Refusal(f"{path} spells one setting in two ways; keep one")
    return values


def with_files(
    values: Mapping[str, Any], options: Mapping[str, Option], path: Path
) -> dict[str, Any]:
    """With the files that the values name read in. They are looked for beside this one."""
    named = {name: options[name] for name in values if name in options and options[name].record}
    return dict(values) | {
        name: option.read(values[name], path.parent) for name, option in named.items()
    }

"""neat-python, with a random generator of its own.

The library draws from the global `random`, and so may any other thread of the program: Dask's do.
One such draw in the middle of a birth would change the run. So its modules are loaded a second
time, with `random` standing for a private generator. A user's own `import neat` is untouched.
"""

import builtins
import contextlib
import importlib.util
import random
import sys
import threading
from collections.abc import Iterator
from typing import Any

GENERATOR = random.Random()
_IN_USE = threading.RLock()


@contextlib.contextmanager
def seeded(key: int) -> Iterator[random.Random]:
    """Every call into the library that may draw belongs inside this block."""
    with _IN_USE:
        GENERATOR.seed(key % 2**64)
        yield GENERATOR


def module(name: str) -> Any:
    """The private copy of `neat.<name>`."""
    private_name = f"{__name__}.{name}"
    with _IN_USE:
        if private_name not in sys.modules:
            public = importlib.import_module(f"neat.{name}")
            spec = importlib.util.spec_from_file_location(private_name, public.__file__)
            assert spec
            assert spec.loader
            copy = sys.modules[private_name] = importlib.util.module_from_spec(spec)
            vars(copy)["__builtins__"] = vars(builtins) | {"__import__": _import}
            spec.loader.exec_module(copy)
        return sys.modules[private_name]


def _import(name: str, *details: Any) -> Any:
    if name == "random":
        return GENERATOR
    if name.startswith("neat."):
        return module(name.removeprefix("neat."))
    return builtins.__import__(name, *details)

"""How functions are compiled: free of the GIL, without allocation, cached by their sources."""

import contextlib
import functools
import hashlib
import inspect
import math
import operator
import os
import pickle
import pkgutil
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, overload
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]

CACHE_LINE = 64
_CACHES_KEPT = 20  # a version has up to six
# Without numba's runtime (_nrt), passing a record of arrays costs no atomic reference counts.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_IMPLEMENTATIONS: dict[type, list[Callable[..., Any]]] = {}  # by the record that they are for
_CONSTANTS_SEEN: dict[Callable[..., Any], set[str]] = {}
_NUMBA_CONFIG = threading.Lock()  # the window's threads import kernels at the same time


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba freezes globals into the code, so one that a program has changed must show."""
        functions = [self._py_func, *_implementations_for(signature)]
        return *super()._index_key(signature, codegen), _constants_digest(functions)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            compiled = super().load_overload(signature, context)
        except (EOFError, pickle.UnpicklingError):  # cut short by a loss of power
            with contextlib.suppress(OSError):
                self.flush()
            return None
        # numba writes its index first, so after a kill that may name another signature's code.
        return compiled if compiled and compiled.signature.args == tuple(signature) else None

    def save_overload(self, *compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk only makes the next start slow
            super().save_overload(*compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It may call compiled code in `ai` and beside it."""
    compiled = numba.njit(**_OPTIONS)(function)
    with _NUMBA_CONFIG:
        if folder := cache_folder(Path(inspect.getfile(function)).parent):
            previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            compiled._cache = _Cache(function)
            numba.config.CACHE_DIR = previous
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a function that only compiled code may call, into each of its callers."""
    options = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def outlined(function: Function) -> Function:
    """As `inlined`, but called. For a rare loop, whose set-up would otherwise slow its caller."""
    return cast(Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function))


@functools.cache
def exposed(function: Function) -> Function:
    """An inlined function as a kernel, so that Python can call it too."""
    return kernel(function.py_func)  # type: ignore[attr-defined]


class Bound(functools.partial[Any]):
    """A kernel with its first arguments fixed, called without numba's check of their types.

    That check takes longer than a small kernel. `later` has examples of the other arguments.
    """

    _recipe: tuple[str, tuple[Any, ...]]

    def __new__(cls, function: Any, arguments: tuple[Any, ...], later: tuple[Any, ...]) -> "Bound":
        signature = tuple(map(numba.typeof, (*arguments, *later)))
        self = super().__new__(cls, function.compile(signature), *arguments)
        self._recipe = f"{function.__module__}:{function.__name__}", later
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Machine code cannot be copied or pickled, so the copy finds the kernel by its name."""
        name, later = self._recipe
        return _bind_again, (name, self.args, later)


def _bind_again(name: str, arguments: tuple[Any, ...], later: tuple[Any, ...]) -> Bound:
    function = pkgutil.resolve_name(name)
    is_inlined = function.targetoptions.get("no_cpython_wrapper")  # so Python cannot call it
    return Bound(exposed(function) if is_inlined else function, arguments, later)


def implements(generic: Callable[..., Any], record: type) -> Callable[[Function], Function]:
    """Make a function the compiled body of `generic` when its first argument is a `record`."""

    def register(function: Function) -> Function:
        @overload(generic, jit_options={**_OPTIONS, "forceinline": True}, strict=False)
        def select(first: Any, *others: Any) -> Function | None:
            return function if getattr(first, "instance_class", None) is record else None

        _IMPLEMENTATIONS[record] = [*_IMPLEMENTATIONS.get(record, []), function]
        return function

    return register


def stacked(record: Any, count: int) -> Any:
    """Copies of a record of arrays, as one whose arrays have a further first axis."""
    return type(record)(*(np.repeat(array[None], count, axis=0) for array in record))


@intrinsic
def unstacked(typing: Any, stack: Any, index: Any) -> Any:
    """For compiled code: one record of a stack, which shares its memory."""
    rows = [array.copy(ndim=array.ndim - 1) for array in stack]
    record = numba.types.BaseTuple.from_types(rows, stack.instance_class)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        takers = [
            context.get_function(operator.getitem, row(array, index))
            for row, array in zip(rows, stack, strict=True)
        ]
        views = [
            take(builder, (builder.extract_value(args[0], place), args[1]))
            for place, take in enumerate(takers)
        ]
        return context.make_tuple(builder, record, views)

    return record(stack, index), emit


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """An array on cache lines of its own: no vector straddles two, no two threads share one."""
    size = (math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 2 * CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


@functools.cache
def cache_folder(package: Path) -> Path | None:
    """Where a package's compiled code is kept, if anywhere can be written."""
    # numba notices a change to a kernel's own file, but not to the functions that it calls.
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted({*Path(__file__).parent.glob("*.py"), *package.glob("*.py")}):
        digest.update(source.read_bytes())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_path("legion-lab", appauthor=False)
    folder = Path(root, digest.hexdigest()[:16])
    try:
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # which marks it as in use
    except OSError:
        return None
    if is_new:
        _prune(Path(root))
    return folder if os.access(folder, os.W_OK) else None


def _prune(root: Path) -> None:
    """Each version of the sources has caches of its own. Only those that were last used stay."""
    with contextlib.suppress(OSError):  # another program may be pruning too
        folders = sorted(root.glob("[0-9a-f]" * 16), key=lambda folder: -folder.stat().st_mtime)
        for folder in folders[_CACHES_KEPT:]:
            shutil.rmtree(folder)


def _implementations_for(types: Iterable[Any]) -> Iterator[Callable[..., Any]]:
    """Those of every record among some numba types, however deep it lies."""
    for kind in types:
        if isinstance(kind, numba.types.BaseNamedTuple):
            yield from _IMPLEMENTATIONS.get(kind.instance_class, [])
            yield from _implementations_for(kind.types)


def _constants_digest(functions: list[Callable[..., Any]]) -> str:
    """Of the global numbers and arrays that these functions read, and all that they call.

    A value that has since been put back counts too, since a callee may have been compiled with it.
    """
    constants: list[str] = []
    for function in functions:  # the list grows as calls are found
        seen = _CONSTANTS_SEEN.setdefault(function, set())
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            callees = [getattr(value, "py_func", None)]
            if isinstance(value, type):  # a record that the code makes
                callees = [*_IMPLEMENTATIONS.get(value, [])]
            functions += [f for f in callees if isinstance(f, FunctionType) and f not in functions]
            if isinstance(value, int | float | tuple | np.ndarray | np.number):
                seen.add(f"{name}={np.asarray(value).tolist()}")
        constants += sorted(seen)
    return hashlib.sha256(repr(constants).encode()).hexdigest()

import errno
import os

import numba
import pytest

from ai import compiled


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "cache_folder", lambda package: tmp_path)


def test_a_kernel_is_compiled_once():
    first, second = compiled.kernel(double), compiled.kernel(double)
    assert first(2) == second(2) == 4
    assert (len(first.stats.cache_hits), len(second.stats.cache_hits)) == (0, 1)


def test_a_full_disk_does_not_stop_a_kernel(monkeypatch):
    def fail(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", fail)
    assert compiled.kernel(double)(2) == 4


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("length", [0, 40])
def test_a_cache_that_was_cut_short_is_mended(tmp_path, pattern, length):
    compiled.kernel(double)(1)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[:length])
    mending, later = compiled.kernel(double), compiled.kernel(double)
    assert mending(2) == later(2) == 4
    assert later.stats.cache_hits


def test_code_for_other_types_is_never_loaded(tmp_path):
    kernel = compiled.kernel(double)
    kernel.compile((numba.int64,))
    kernel.compile((numba.float64,))
    whole, fractional = sorted(tmp_path.rglob("*.nbc"))
    fractional.write_bytes(whole.read_bytes())
    assert compiled.kernel(double)(1.25) == 2.5


FACTOR = 2


@compiled.inlined
def scaled(number):
    return FACTOR * number


def scaled_and_one(number):
    return scaled(number) + 1


def test_a_constant_that_one_program_changed_does_not_reach_the_next(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(globals(), "FACTOR", 50)
        patch.setitem(globals(), "scaled", compiled.inlined(scaled.py_func))
        assert compiled.kernel(scaled_and_one)(1) == 51
    assert compiled.kernel(scaled_and_one)(1) == 3

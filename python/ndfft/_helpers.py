"""SciPy's helper functions, and the plan cache's."""

import bisect
import contextlib
import contextvars
import operator
import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ndfft import _native
from ndfft._arrays import library_of
from ndfft._calls import integers

_CORES = os.cpu_count() or 1
_default_workers = contextvars.ContextVar("ndfft workers", default=_CORES)


def thread_count(workers: int | None) -> int:
    if workers is None:
        return _default_workers.get()
    if workers == 0:
        raise ValueError("workers must not be zero")
    if workers < -_CORES:
        raise ValueError(
            f"workers value out of range; got {workers}, must not be less than {-_CORES}"
        )
    return min(workers, _CORES) if workers > 0 else workers + 1 + _CORES


@contextlib.contextmanager
def set_workers(workers: int) -> Iterator[None]:
    """Sets what `workers=None` means in this thread. Without it, that is all cores."""
    count = thread_count(operator.index(workers))
    token = _default_workers.set(max(workers, count))
    try:
        yield
    finally:
        _default_workers.reset(token)


def get_workers() -> int:
    """Returns what `workers=None` means in this thread."""
    return _default_workers.get()


def _target(target: int) -> int:
    if operator.index(target) < 0:
        raise ValueError("Target length must be positive")
    return operator.index(target)


def next_fast_len(target: int, real: bool = False) -> int:
    """Returns the least length from `target` on that is fast in ndfft, real or not."""
    return _target(target) and _native.next_fast_length(_target(target))


def prev_fast_len(target: int, real: bool = False) -> int:
    """Returns the greatest length up to `target` that is fast in ndfft, real or not."""
    return bisect.bisect_right(range(_target(target) + 1), target, key=next_fast_len) - 1


def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """As `scipy.fft.fftfreq`: an array of the namespace `xp`, by default NumPy."""
    return (xp or np).fft.fftfreq(n, d, **({} if device is None else {"device": device}))


def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """As `scipy.fft.rfftfreq`: an array of the namespace `xp`, by default NumPy."""
    return (xp or np).fft.rfftfreq(n, d, **({} if device is None else {"device": device}))


def _shift(x: Any, axes: int | Sequence[int] | None, sign: int) -> Any:
    shape = np.shape(x)
    chosen = tuple(range(len(shape))) if axes is None else integers(axes, "axes") or ()
    return library_of(x).roll(x, tuple(sign * (shape[axis] // 2) for axis in chosen), chosen)


def fftshift(x: Any, axes: int | Sequence[int] | None = None) -> Any:
    """As `scipy.fft.fftshift`. A transform's `centering` does it with no copy."""
    return _shift(x, axes, 1)


def ifftshift(x: Any, axes: int | Sequence[int] | None = None) -> Any:
    """As `scipy.fft.ifftshift`. A transform's `centering` does it with no copy."""
    return _shift(x, axes, -1)


class CacheStats(NamedTuple):
    hits: int  # Calls that found their plan, since the process started.
    misses: int
    plans: int
    kernels_compiled: int  # Not counting those found on disk.
    table_bytes: int


def cache_stats() -> CacheStats:
    """Counts the calls of every namespace: each is one hit or one miss."""
    return CacheStats(*_native.cache_stats())


def clear_cache() -> None:
    """Drops every plan. Queued work and CUDA graphs are not disturbed."""
    _native.clear_cache()

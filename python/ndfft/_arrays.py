"""The array libraries that the top-level functions take, behind one interface."""

import importlib
import sys
from typing import Any, Protocol

import numpy as np

from ndfft import _native
from ndfft._calls import Call, Spec, resolve_cached

_FLOATS = ("float16", "float32", "float64", "complex64", "complex128")
_INTEGERS = ("int8", "uint8", "int16", "uint16")
READABLE = (*_FLOATS, *_INTEGERS, "bfloat16", "complex32")  # NumPy itself lacks the last two.
_TYPE_NAMES = {np.dtype(name): name for name in (*_FLOATS, *_INTEGERS)}


class Library(Protocol):
    def adopt(self, x: Any, like: Any, of_integers: str) -> tuple[Any, Spec]:
        """Returns `x` as an array that ndfft can read, beside `like`, and its spec.

        Bools and wide integers become `of_integers`.
        """

    def resolve(self, *request: Any) -> Call:
        """`_calls.resolve`, through its cache unless a compiler is tracing."""

    def run(self, call: Call, inputs: list[Any], workers: int, overwrite: bool, out: Any) -> Any:
        """Returns the result, which is `out` unless that is None."""

    def roll(self, x: Any, shifts: tuple[int, ...], axes: tuple[int, ...]) -> Any: ...


def check_out(out: Any, array_type: Any, call: Call) -> None:
    if not isinstance(out, array_type) or str(out.dtype).removeprefix("torch.") != call.dtype:
        raise TypeError(f"out must be an array of {call.dtype}, of the input's kind")
    if out.shape != call.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has {call.shape}")


def is_long_double(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.char in "gG"


def _readable(x: Any, of_integers: str) -> tuple[Any, Spec]:
    """For an array of NumPy or CuPy whose type is not in _TYPE_NAMES."""
    if is_long_double(x.dtype):
        raise TypeError("ndfft has no long doubles")
    if x.dtype.name != "bfloat16":
        x = x.astype(x.dtype.newbyteorder("=") if x.dtype.kind in "fc" else of_integers)
    return x, (x.shape, x.dtype.name)


class _NumPy:
    resolve: Any = staticmethod(resolve_cached)

    def adopt(self, x: Any, like: Any, of_integers: str) -> tuple[Any, Spec]:
        x = np.asarray(x)
        name = _TYPE_NAMES.get(x.dtype)
        return (x, (x.shape, name)) if name else _readable(x, of_integers)

    def run(self, call: Call, inputs: list[Any], workers: int, overwrite: bool, out: Any) -> Any:
        operation, target, shape, dtype = call
        if out is None:
            out = np.empty(shape, dtype)
        else:
            check_out(out, np.ndarray, call)
        arrays = [(_TYPE_NAMES.get(x.dtype, "bfloat16"), x) for x in inputs]
        try:
            _native.execute(operation, target, workers, overwrite, 1, *arrays, (dtype, out))
        except BufferError:  # Some array is not aligned. New ones are.
            result = np.empty(shape, dtype)
            arrays = [(name, x.copy()) for name, x in arrays]
            _native.execute(operation, target, workers, overwrite, 1, *arrays, (dtype, result))
            out[...] = result
        return out

    def roll(self, x: Any, shifts: tuple[int, ...], axes: tuple[int, ...]) -> Any:
        return np.roll(x, shifts, axes)


class CuPy:
    resolve: Any = staticmethod(resolve_cached)

    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def adopt(self, x: Any, like: Any, of_integers: str) -> tuple[Any, Spec]:
        with like.device:
            x = self.cupy.asarray(x)
            if any(stride % x.itemsize for stride in (x.data.ptr, *x.strides)):
                x = x.copy()
            name = _TYPE_NAMES.get(x.dtype)
            return (x, (x.shape, name)) if name else _readable(x, of_integers)

    def run(self, call: Call, inputs: list[Any], workers: int, overwrite: bool, out: Any) -> Any:
        with inputs[0].device as device:
            if out is None:
                out = self.cupy.empty(call.shape, call.dtype)
            else:
                check_out(out, self.cupy.ndarray, call)
            place = self.place(device)
            arrays = [self.describe(x, device) for x in (*inputs, out)]
            _native.execute(call.operation, call.target, place, overwrite, 1, *arrays)
        return out

    def roll(self, x: Any, shifts: tuple[int, ...], axes: tuple[int, ...]) -> Any:
        return self.cupy.roll(x, shifts, axes)

    def place(self, device: Any) -> tuple[int, int, Any]:
        """`device` is the current one."""
        return device.id, self.cupy.cuda.get_current_stream().ptr, self._allocate

    def _allocate(self, ordinal: int, size: int) -> tuple[Any, int]:
        memory = self.cupy.cuda.alloc(size)
        return memory, memory.ptr

    @staticmethod
    def describe(x: Any, device: Any) -> tuple[Any, ...]:
        if x.device != device or any(stride % x.itemsize for stride in x.strides):
            raise ValueError(f"the arrays must be aligned, and all on {device}")
        strides = tuple([stride // x.itemsize for stride in x.strides])
        return _TYPE_NAMES.get(x.dtype, "bfloat16"), x.data.ptr, x.shape, strides


_NUMPY = _NumPy()
_libraries: dict[type, Library] = {}


def library_of(x: Any) -> Library:
    library = _libraries.get(type(x))
    if library is None:
        library = _libraries[type(x)] = _find_library(x)
    return library


def _find_library(x: Any) -> Library:
    """A library that is not imported cannot have made `x`."""
    if (torch := sys.modules.get("torch")) and isinstance(x, torch.Tensor):
        return importlib.import_module("ndfft.torch._library").LIBRARY  # type: ignore[no-any-return]
    if (jax := sys.modules.get("jax")) and isinstance(x, (jax.Array, jax.core.Tracer)):
        return importlib.import_module("ndfft.jax._library").LIBRARY  # type: ignore[no-any-return]
    if (cupy := sys.modules.get("cupy")) and isinstance(x, cupy.ndarray):
        return CuPy()
    return _NUMPY

"""One transform of an array that is spread over the ranks of an mpi4py communicator.

It takes NumPy and CuPy arrays. Every call is collective, and an error on one rank is raised on all.
"""

import contextlib
import copy
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from mpi4py import MPI  # Loads the MPI library, which ndfft._mpi then shares.

from ndfft import _calls
from ndfft._arrays import CuPy
from ndfft._calls import Ints, integers
from ndfft._function import Axes, Centering, Norm
from ndfft._helpers import thread_count

try:
    from ndfft import _mpi
except ImportError as error:
    raise ImportError("ndfft.mpi needs an ndfft that was built with mpi4py's MPI") from error

__all__ = ["Plan"]

Box = tuple[slice, ...]

# In the order of the C++ enumerators.
_KINDS = ("fftn", "ifftn", "rfftn", "irfftn", "hfftn", "ihfftn")
_NORMS = ("backward", "forward", "ortho")
_CENTERINGS = (None, "spectrum", "signal", "both")

_TYPES = {"f32": "float32", "f64": "float64", "c64": "complex64", "c128": "complex128"}
_CPU = -1


@contextlib.contextmanager
def _together(comm: Any) -> Iterator[None]:
    """Raises on all ranks if the block does on any, so that none goes on to wait for another."""
    failure = None
    try:
        yield
    except Exception as error:
        failure = error
    first = comm.allreduce(comm.size if failure is None else comm.rank, op=MPI.MIN)
    if first == comm.size:
        return
    kinds = (MemoryError, TypeError, ValueError)
    kind = next((kind for kind in kinds if isinstance(failure, kind)), RuntimeError)
    kind, message = comm.bcast((kind, str(failure)), root=first)
    raise kind(f"rank {first}: {message}") from failure


def _from_slices(box: Sequence[slice] | None, shape: Ints) -> tuple[Ints, Ints] | None:
    if box is None:
        return None
    if len(box) != len(shape) or not all(isinstance(s, slice) and s.step in (None, 1) for s in box):
        raise ValueError(f"a box is {box}, but must be {len(shape)} slices with steps of 1")
    ranges = [range(extent)[part] for part, extent in zip(box, shape, strict=True)]
    return tuple(r.start for r in ranges), tuple(len(r) for r in ranges)


def _to_slices(start: Ints, shape: Ints) -> Box:
    return tuple(slice(first, first + count) for first, count in zip(start, shape, strict=True))


def _check(array: Any, name: str, dtype: Any, box: Box) -> None:
    shape = tuple(part.stop - part.start for part in box)
    if array.dtype != dtype:
        raise TypeError(f"{name} has type {array.dtype}, but the plan's is {dtype}")
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, but the plan's box has {shape}")


def _describe_host(array: Any) -> tuple[Any, ...]:
    if not array.flags.aligned or any(stride % array.itemsize for stride in array.strides):
        raise ValueError("the arrays must be aligned")
    return array.dtype.name, array


class Plan:
    """The transform `kind`, such as "rfftn", of a global array of `shape` and `dtype`.

    The options are those of `ndfft.fftn`. A box is this rank's part, as a tuple of slices. Without
    boxes the input is in slabs or pencils, and the output wherever the last pass leaves it.
    """

    input_box: Box
    output_box: Box
    input_shape: Ints  # Global, as is output_shape.
    output_shape: Ints
    input_dtype: Any
    output_dtype: Any

    def __init__(
        self,
        comm: Any,
        shape: Sequence[int],
        dtype: Any,
        kind: str,
        s: Axes = None,
        axes: Axes = None,
        norm: Norm = None,
        modes: Axes = None,
        input_box: Sequence[slice] | None = None,
        output_box: Sequence[slice] | None = None,
        *,
        centering: Centering = None,
    ) -> None:
        self._comm = comm
        with _together(comm):
            spec = (integers(shape, "shape") or (), np.dtype(dtype).name)
            if spec[1] not in _TYPES.values():
                raise TypeError(f"dtype is {spec[1]}, but must be one of {list(_TYPES.values())}")
            if kind not in _KINDS:
                raise ValueError(f"kind is {kind!r}, but must be one of {_KINDS}")
            lists = integers(s, "s"), integers(axes, "axes")
            kept = integers(modes, "modes")
            operation, result, _ = _calls.fft(spec, kind, *lists, norm, kept, centering)
            if not operation.axes:
                raise ValueError("at least 1 axis must be transformed")
            if not all(0 <= extent < 2**63 for extent in spec[0]):
                raise ValueError(f"shape is {spec[0]}, but extents must be from 0 to 2**63 - 1")
            boxes = _from_slices(input_box, spec[0]), _from_slices(output_box, result)
        transform = (
            _KINDS.index(kind),
            operation.axes,
            operation.lengths,
            operation.modes,
            _NORMS.index(norm or "backward"),
            _CENTERINGS.index(centering),
        )
        self._start(lambda gpu: _mpi.create(comm.py2f(), gpu, spec, transform, boxes))

    def __call__(self, local: Any, *, out: Any = None, workers: int | None = None) -> Any:
        """Takes the entries in `input_box`, and returns those in `output_box`."""
        with _together(self._comm):
            cupy = sys.modules.get("cupy")
            if cupy and isinstance(local, cupy.ndarray):
                gpu = local.device.id
                _mpi.check_gpu(gpu)
                with local.device as device:
                    out = self._output(cupy, local, out)
                    place: Any = CuPy().place(device)
                arrays = [CuPy.describe(array, device) for array in (local, out)]
            else:
                gpu, place = _CPU, thread_count(workers)
                local = np.asarray(local)
                out = self._output(np, local, out)
                arrays = [_describe_host(array) for array in (local, out)]
        if self._comm.allreduce(gpu not in self._plans, op=MPI.LOR):
            self._plans[gpu] = self._create(gpu)
        self._plans[gpu].execute(place, arrays[0], arrays[1])
        return out

    def inverse(self) -> "Plan":
        """The plan of the opposite kind, with the boxes swapped."""
        return self._derive(_mpi.Plan.inverse)

    def adjoint(self) -> "Plan":
        """The plan from the output's gradient to the input's, with the boxes swapped."""
        return self._derive(_mpi.Plan.adjoint)

    def explain(self) -> str:
        """This rank's passes and exchanges, on the device last planned for. Not collective."""
        return list(self._plans.values())[-1].explain()

    def _start(self, create: Callable[[int], _mpi.Plan]) -> None:
        """A GPU's plan is made when its first array comes. All devices have the same boxes."""
        self._create = create
        self._plans = {_CPU: create(_CPU)}
        (dtype, self.input_shape, *box), output = self._plans[_CPU].sides()
        self.input_dtype, self.input_box = np.dtype(_TYPES[dtype]), _to_slices(*box)
        dtype, self.output_shape, *box = output
        self.output_dtype, self.output_box = np.dtype(_TYPES[dtype]), _to_slices(*box)

    def _derive(self, derive: Callable[[_mpi.Plan], _mpi.Plan]) -> "Plan":
        plan, create = copy.copy(self), self._create
        plan._start(lambda gpu: derive(create(gpu)))
        return plan

    def _output(self, library: Any, local: Any, out: Any) -> Any:
        _check(local, "the input", self.input_dtype, self.input_box)
        if out is None:
            return library.empty([s.stop - s.start for s in self.output_box], self.output_dtype)
        if not isinstance(out, library.ndarray):
            raise TypeError("out must be an array of the input's kind")
        _check(out, "out", self.output_dtype, self.output_box)
        return out

"""PyTorch's tensors as operands: the `Library` of ndfft._arrays, and ndfft.torch's rules."""

import functools
from typing import Any

import torch
from torch import Tensor

from ndfft import _calls
from ndfft._arrays import check_out
from ndfft._calls import Call, Describe, Spec, TypeRules, is_planar, is_windowed
from ndfft.torch._autograd import apply, is_plain, is_tracked
from ndfft.torch._launch import DTYPES, TYPE_NAMES, launch
from ndfft.torch._usual import UsualCall, is_usual


class ArgumentError(RuntimeError, ValueError, TypeError):
    """torch.fft raises the first of these for a bad argument, and SciPy one of the others."""


class _Torch:
    def adopt(self, x: Any, like: Tensor, of_integers: str) -> tuple[Tensor, Spec]:
        if not isinstance(x, Tensor):
            x = torch.as_tensor(x, device=like.device)
        if x.dtype not in TYPE_NAMES:
            x = x.to(DTYPES[of_integers])
        return x, (tuple(x.shape), TYPE_NAMES[x.dtype])

    def resolve(self, *request: Any) -> Call:
        if torch.compiler.is_compiling():
            return _calls.resolve(*request)
        try:
            return _calls.resolve_cached(*request)
        except TypeError:  # A symbolic extent has no hash. Any other cause is raised again.
            return _calls.resolve(*request)

    def run(
        self, call: Call, inputs: list[Tensor], workers: int, overwrite: bool, out: Any
    ) -> Tensor:
        first, second = inputs[0], inputs[1] if len(inputs) > 1 else None
        learned = second is not None and second.requires_grad and torch.is_grad_enabled()
        if learned and is_windowed(call.operation):
            raise ArgumentError("the window requires a gradient, which ndfft does not give")
        if out is None:
            return apply(call, first, second, workers)
        check_out(out, Tensor, call)
        if torch.compiler.is_compiling() or not all(
            is_plain(x) and not is_tracked(x, None) and x.device == first.device
            for x in (*inputs, out)
        ):
            return out.copy_(apply(call, first, second, workers))
        torch.autograd.graph.increment_version(out)
        return launch(call, first, second, workers, out)

    def roll(self, x: Tensor, shifts: tuple[int, ...], axes: tuple[int, ...]) -> Tensor:
        return x.roll(shifts, axes) if axes else x.clone()


LIBRARY = _Torch()

_WIDE = frozenset([torch.float32, torch.float64, torch.complex64, torch.complex128])
_HALF = frozenset([torch.float16, torch.bfloat16, torch.complex32])
_FOR_FLOATS = TypeRules("float32", keeps_halves=True, has_complex_half=True)


def _rules_for(x: Tensor) -> TypeRules:
    """Autocast runs torch.fft in float32 on the CPU, and leaves it alone on a GPU."""
    integers = "float64" if torch.get_default_dtype() == torch.float64 else "float32"
    widens = x.is_cpu and torch.is_autocast_enabled("cpu")
    return TypeRules(integers, keeps_halves=not widens, has_complex_half=True)


@functools.lru_cache(maxsize=4096)
def _usual_call(
    describe: Describe, arguments: Any, shape: Any, dtype: torch.dtype, precision: str | None
) -> UsualCall | None:
    spec = (tuple(shape), TYPE_NAMES[dtype])
    call = _calls.resolve(describe, arguments, (spec,), precision, _FOR_FLOATS)
    return UsualCall(call, spec) if call.operation.axes and not is_planar(call.operation) else None


def evaluate(
    describe: Describe,
    arguments: tuple[Any, ...],
    operands: tuple[Any, ...],
    precision: str | None,
    out: Tensor | None = None,
) -> Tensor:
    """Runs a call by torch.fft's rules for types and errors."""
    x = operands[0]
    try:
        if len(operands) == 1 and out is None and is_usual(x):
            dtype = x.dtype
            if dtype in _WIDE or (dtype in _HALF and x.is_cuda):
                usual = _usual_call(describe, arguments, x.shape, dtype, precision)
                if usual is not None:
                    return usual.run(x)
        if isinstance(x, Tensor):
            return _evaluate_any(describe, arguments, operands, precision, out)
    except IndexError:
        raise
    except (ValueError, TypeError) as error:
        raise ArgumentError(*error.args) from None
    raise TypeError(f"the input must be a Tensor, not {type(x).__name__}")


def _evaluate_any(
    describe: Describe,
    arguments: tuple[Any, ...],
    operands: tuple[Any, ...],
    precision: str | None,
    out: Tensor | None,
) -> Tensor:
    rules = _rules_for(operands[0])
    adopted = [LIBRARY.adopt(x, operands[0], rules.of_integers) for x in operands]
    inputs, specs = [x for x, _ in adopted], tuple([spec for _, spec in adopted])
    call = LIBRARY.resolve(describe, arguments, specs, precision, rules)
    if out is not None and out.shape != call.shape:
        out.resize_(call.shape)
    if len(inputs) == 2 or call.operation.axes:
        return LIBRARY.run(call, inputs, 0, False, out)
    copy = inputs[0].to(DTYPES[call.dtype], copy=True)
    return copy if out is None else out.copy_(copy)

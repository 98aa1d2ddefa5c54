"""PyTorch's tensors as operands: the `Library` of ndfft._arrays, and ndfft.torch's rules."""

from typing import Any

import torch
from torch import Tensor

from ndfft import _calls
from ndfft._arrays import check_out
from ndfft._calls import Call, Describe, Spec, TypeRules
from ndfft.torch._autograd import apply, is_plain, is_tracked
from ndfft.torch._launch import DTYPES, TYPE_NAMES, launch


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
        if torch.compiler.is_compiling() or torch._C._is_tracing():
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
        if learned and call.operation.windowed:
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

_NARROW = ("float16", "bfloat16", "complex32", "int8", "uint8", "int16", "uint16")
_FOR_FLOATS = TypeRules("float32", keeps_halves=True, has_complex_half=True)


def default_type() -> str:
    """What torch.fft makes of integers."""
    return "float64" if torch.get_default_dtype() == torch.float64 else "float32"


def prepare(
    describe: Describe, arguments: tuple[Any, ...], operands: tuple[Any, ...], precision: str | None
) -> tuple[Call, list[Tensor]]:
    """Resolves a call by torch.fft's rules for types and errors."""
    like = operands[0]
    if not isinstance(like, Tensor):
        raise TypeError(f"the input must be a Tensor, not {type(like).__name__}")
    rules, inputs, specs = _FOR_FLOATS, [], []
    for x in operands:
        name = TYPE_NAMES.get(x.dtype) if isinstance(x, Tensor) else None
        if name is None or name in _NARROW:
            x, (_, name) = LIBRARY.adopt(x, like, default_type())
            # Autocast runs torch.fft in float32 on the CPU, and leaves it alone on a GPU.
            widens = like.is_cpu and torch.is_autocast_enabled("cpu")
            rules = TypeRules(default_type(), keeps_halves=not widens, has_complex_half=True)
        inputs.append(x)
        specs.append((tuple(x.shape), name))
    try:
        return LIBRARY.resolve(describe, arguments, tuple(specs), precision, rules), inputs
    except IndexError:
        raise
    except (ValueError, TypeError) as error:
        raise ArgumentError(*error.args) from None


def evaluate(
    describe: Describe,
    arguments: tuple[Any, ...],
    operands: tuple[Any, ...],
    precision: str | None,
    out: Tensor | None = None,
) -> Tensor:
    call, inputs = prepare(describe, arguments, operands, precision)
    if out is not None and out.shape != call.shape:
        out.resize_(call.shape)
    if len(inputs) == 1 and not call.operation.axes:
        copy = inputs[0].to(DTYPES[call.dtype], copy=True)
        return copy if out is None else out.copy_(copy)
    try:
        return LIBRARY.run(call, inputs, 0, False, out)
    except (ValueError, TypeError) as error:
        raise ArgumentError(*error.args) from None

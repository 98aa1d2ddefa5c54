"""Takes a call through autograd, torch.func and the compiler, each only when it is in play.

The rules are the same on all three routes: see `Call`. A planar transform is the exception, as it
is linear in its two inputs together.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from ndfft._calls import (
    Call,
    Operation,
    gradient_call,
    is_planar,
    is_power,
    is_windowed,
    spectra_call,
)
from ndfft.torch._launch import DTYPES, TYPE_NAMES, launch

PLAIN_TYPES = (Tensor, torch.nn.Parameter)


def apply(call: Call, first: Tensor, second: Tensor | None = None, threads: int = 0) -> Tensor:
    if torch.compiler.is_compiling():
        if is_power(call.operation) and is_tracked(first, second):
            return _power_by_parts(call, first, second)
        return _dispatch(call, first, second)
    if torch._C._is_tracing():
        raise RuntimeError("torch.jit.trace cannot record ndfft: use torch.export")
    if not is_tracked(first, second):
        return _run(call, first, second, threads)
    if is_power(call.operation):
        return _power_by_parts(call, first, second)
    if torch._C._are_functorch_transforms_active():
        return _Transformable.apply(call, first, second)
    return _Differentiable.apply(call, first, second)


def is_tracked(first: Tensor, second: Tensor | None) -> bool:
    """Whether anything may want a derivative or a batch of the call."""
    requires_grad = first.requires_grad or (second is not None and second.requires_grad)
    return bool(
        (requires_grad and torch.is_grad_enabled())
        or forward_ad._current_level >= 0
        or torch._C._are_functorch_transforms_active()
    )


def is_plain(x: Tensor) -> bool:
    """Whether the values of `x` are simply those in its memory, and nobody watches its use."""
    return type(x) in PLAIN_TYPES and (
        torch._C._has_storage(x)
        and not (x.is_conj() or x.is_neg() or x._is_zerotensor() or x.is_meta)
        and not (torch._C._len_torch_dispatch_stack() or torch._C._is_tracing())
    )


def _run(call: Call, first: Tensor, second: Tensor | None, threads: int = 0) -> Tensor:
    if is_plain(first) and (second is None or is_plain(second)):
        return launch(call, first, second, threads)
    return _dispatch(call, first, second)


def _power_by_parts(call: Call, signal: Tensor, window: Tensor | None) -> Tensor:
    wide = call.dtype == "float64" or signal.dtype in (torch.float64, torch.complex128)
    spectra = apply(spectra_call(call, "complex128" if wide else "complex64"), signal, window)
    return torch.view_as_real(spectra).square().sum(-1).to(DTYPES[call.dtype])


def _save(ctx: Any, call: Call, first: Tensor, second: Tensor | None) -> None:
    """An input is kept only if it is a factor in another's derivative."""
    ctx.call = call
    ctx.specs = [(first.shape, TYPE_NAMES[first.dtype])]
    if second is not None:
        ctx.specs.append((second.shape, TYPE_NAMES[second.dtype]))
        if not is_planar(call.operation):
            ctx.save_for_backward(first if second.requires_grad else None, second)


def _gradients(ctx: Any, gradient: Tensor, wanted: tuple[bool, ...]) -> list[Tensor | None]:
    call, specs = ctx.call, ctx.specs
    if is_planar(call.operation):
        shape, dtype = specs[0]
        planes = gradient.unbind() if gradient.dim() > len(shape) else (gradient,)
        stacked = (2, *shape) if len(specs) == 2 else shape
        result = apply(Call(call.operation, 1 - call.target, stacked, dtype), *planes)
        return list(result.unbind()) if len(specs) == 2 else [result, None]
    inputs = ctx.saved_tensors or (None,)
    gradients: list[Tensor | None] = [None, None]
    for index, spec in enumerate(specs):
        if wanted[index]:
            derived, factors = gradient_call(call, inputs, index, spec, gradient)
            gradients[index] = apply(derived, *factors)
    return gradients


def _batch(
    size: int, dims: tuple[int | None, ...], call: Call, first: Tensor, second: Tensor | None
) -> tuple[Tensor, int]:
    """Returns the results for a batch of inputs, and the dimension that counts them."""

    def in_front(x: Tensor, dim: int | None) -> Tensor:
        return x.expand(size, *x.shape) if dim is None else x.movedim(dim, 0)

    operation, target, shape, dtype = call
    stacked = is_planar(operation) and len(shape) > first.dim() - (dims[0] is not None)
    first = in_front(first, dims[0])
    if second is not None and is_windowed(operation) and dims[1] is not None:
        pairs = zip(first, in_front(second, dims[1]), strict=True)
        return torch.stack([apply(call, *pair) for pair in pairs]), 0
    if second is not None and not is_windowed(operation):
        # A filter with an extent of 1 is transformed once.
        shared = dims[1] is None and not is_planar(operation)
        second = second.unsqueeze(0) if shared else in_front(second, dims[1])
    shape = (2, size, *shape[1:]) if stacked else (size, *shape)
    return apply(Call(operation, target, shape, dtype), first, second), int(stacked)


class _Differentiable(torch.autograd.Function):
    """With no `setup_context`, which would cost more than a small transform does."""

    @staticmethod
    def forward(ctx: Any, call: Call, first: Tensor, second: Tensor | None) -> Tensor:
        _prepare(ctx, call, first, second)
        return _run(call, first, second)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor | None) -> tuple[Tensor | None, ...]:
        if gradient is None:
            return None, None, None
        return None, *_gradients(ctx, gradient, ctx.needs_input_grad[1:])

    @staticmethod
    def jvp(ctx: Any, _: None, d_first: Tensor | None, d_second: Tensor | None) -> Tensor:
        call = ctx.call
        if len(ctx.specs) == 1:
            return apply(call, d_first)
        first, second = ctx.saved_tensors
        if is_planar(call.operation):
            pairs = ((first, d_first), (second, d_second))
            return apply(call, *[torch.zeros_like(x) if d is None else d for x, d in pairs])
        if d_second is None:
            return apply(call, d_first, second)
        if is_windowed(call.operation):
            raise RuntimeError("ndfft has no derivative by the window")
        term = apply(call, first, d_second)
        return term if d_first is None else term + apply(call, d_first, second)


def _prepare(ctx: Any, call: Call, first: Tensor, second: Tensor | None) -> None:
    ctx.set_materialize_grads(False)
    _save(ctx, call, first, second)
    if second is not None:
        ctx.save_for_forward(first, second)


class _Transformable(_Differentiable):
    """The same in the form that torch.func needs."""

    @staticmethod
    def forward(call: Call, first: Tensor, second: Tensor | None) -> Tensor:  # type: ignore[override]
        return _run(call, first, second)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        _prepare(ctx, *inputs)

    @staticmethod
    def vmap(
        info: Any, dims: tuple[Any, ...], call: Call, first: Tensor, second: Tensor | None
    ) -> tuple[Tensor, int]:
        return _batch(info.batch_size, dims[1:], call, first, second)


# The registered operator. Exported programs hold its schema and its words, so both may only grow.


def _dispatch(call: Call, first: Tensor, second: Tensor | None) -> Tensor:
    (words, axes, lengths, modes), target, shape, dtype = call
    return torch.ops.ndfft.apply.default(
        first, second, words, axes, lengths, modes, target, shape, DTYPES[dtype]
    )


def _call_of(words: str, axes: Any, lengths: Any, modes: Any, *result: Any) -> Call:
    target, shape, dtype = result
    operation = Operation(words, tuple(axes), tuple(lengths), tuple(modes))
    return Call(operation, target, tuple(shape), TYPE_NAMES[dtype])


@torch.library.custom_op(
    "ndfft::apply",
    mutates_args=(),
    schema="(Tensor first, Tensor? second, str words, int[] axes, SymInt[] lengths, "
    "SymInt[] modes, int target, SymInt[] shape, ScalarType dtype) -> Tensor",
)
def _operator(first: Tensor, second: Tensor | None, *call: Any) -> Tensor:
    return launch(_call_of(*call), first, second)


@_operator.register_fake
def _(first: Tensor, second: Tensor | None, *call: Any) -> Tensor:
    return first.new_empty(call[-2], dtype=call[-1])


@_operator.register_vmap
def _(info: Any, dims: Any, first: Tensor, second: Tensor | None, *call: Any) -> tuple[Tensor, int]:
    return _batch(info.batch_size, dims, _call_of(*call), first, second)


_operator.register_autograd(
    lambda ctx, gradient: (*_gradients(ctx, gradient, ctx.needs_input_grad), *[None] * 7),
    setup_context=lambda ctx, inputs, output: _save(ctx, _call_of(*inputs[2:]), *inputs[:2]),
)

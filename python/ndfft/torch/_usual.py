"""The short way for the usual call: one plain tensor, in eager mode, with or without a gradient.

A small transform costs less than the Python around it, so all that can be is worked out once.
Anything unusual goes on to `apply`.
"""

import functools
from typing import Any

import torch
from torch import Tensor
from torch._C import _are_functorch_transforms_active, _is_tracing, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling

from ndfft._calls import Call, Spec
from ndfft._native import execute
from ndfft.torch._autograd import PLAIN_TYPES, apply
from ndfft.torch._launch import DTYPES, place_of


def is_usual(x: Any) -> bool:
    """Whether `x` can go to a `UsualCall` now."""
    return not (
        is_compiling()
        or type(x) not in PLAIN_TYPES
        or forward_ad._current_level >= 0
        or _are_functorch_transforms_active()
        or _len_torch_dispatch_stack()
        or _is_tracing()
    )


class UsualCall:
    def __init__(self, call: Call, operand: Spec) -> None:
        self.call, self.operand, self.dtype = call, operand, DTYPES[call.dtype]

    @functools.cached_property
    def adjoint(self) -> "UsualCall":
        operation, target, shape, dtype = self.call
        return UsualCall(Call(operation, 1 - target, *self.operand), (shape, dtype))

    def run(self, x: Tensor) -> Tensor:
        if x.requires_grad and torch.is_grad_enabled():
            return _apply_linear(self, x)
        try:
            address = x.data_ptr()
        except RuntimeError:  # It has no storage.
            address = 0
        if not address or x.is_conj() or x.is_neg():
            return apply(self.call, x)
        operation, target, shape, dtype = self.call
        y = x.new_empty(*shape, dtype=self.dtype)
        source = (self.operand[1], address, self.operand[0], x.stride())
        execute(operation, target, place_of(x), False, 1, source, (dtype, y.data_ptr(), shape, ()))
        return y


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, usual: UsualCall, x: Tensor) -> Tensor:
        ctx.usual = usual
        return usual.run(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, Tensor]:
        adjoint = ctx.usual.adjoint
        return None, adjoint.run(gradient) if is_usual(gradient) else apply(adjoint.call, gradient)


# Past Function.apply, whose own work is all for torch.func.
_apply_linear = super(torch.autograd.Function, _Linear).apply

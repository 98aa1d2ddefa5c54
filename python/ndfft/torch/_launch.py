"""Runs a call on the memory of plain tensors, past PyTorch's dispatcher."""

from typing import Any

import torch
from torch import Tensor

from ndfft import _native
from ndfft._arrays import READABLE
from ndfft._calls import Call, is_planar

DTYPES = {name: getattr(torch, name) for name in READABLE}
TYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


def _allocate(ordinal: int, size: int) -> tuple[Tensor, int]:
    scratch = torch.empty(size, dtype=torch.uint8, device=ordinal)
    return scratch, scratch.data_ptr()


def place_of(x: Tensor, threads: int = 0) -> Any:
    if x.is_cuda:
        ordinal = x.get_device()
        return ordinal, torch._C._cuda_getCurrentRawStream(ordinal), _allocate
    if x.is_cpu:
        return threads or torch.get_num_threads()
    raise RuntimeError(f"ndfft runs on the CPU and on CUDA, not on {x.device}")


def _describe(x: Tensor) -> tuple[Any, ...]:
    return TYPE_NAMES[x.dtype], x.data_ptr(), x.shape, x.stride()


def launch(
    call: Call, first: Tensor, second: Tensor | None, threads: int = 0, out: Tensor | None = None
) -> Tensor:
    """Planar results are stacked: the call's shape then has one dimension more than `first`."""
    operation, target, shape, dtype = call
    place = place_of(first, threads)
    if out is None:
        out = first.new_empty(*shape, dtype=DTYPES[dtype])  # A tuple takes longer to parse.
    stacked = len(shape) > first.dim() and is_planar(operation)
    outputs = map(_describe, out) if stacked else (_describe(out),)
    if second is None:
        _native.execute(operation, target, place, False, 1 + stacked, _describe(first), *outputs)
    elif second.device == first.device:
        inputs = _describe(first), _describe(second)
        _native.execute(operation, target, place, False, 1 + stacked, *inputs, *outputs)
    else:
        raise RuntimeError(f"the tensors are on {first.device} and {second.device}, not on one")
    return out

"""Sends the calls of unchanged PyTorch code to ndfft."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ndfft._function import Function
from ndfft.torch import _transforms
from ndfft.torch._autograd import PLAIN_TYPES
from ndfft.torch._launch import TYPE_NAMES


def _window(x: Tensor, window: Tensor | None, length: int) -> Tensor:
    real = x.real.dtype  # The compiler cannot trace dtype.to_real().
    if window is None:
        return torch.ones(length, dtype=real, device=x.device)
    if window.shape != (length,) or window.dtype != real:
        raise ValueError("PyTorch has its own rules for this window")
    return window


def _stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    is_complex = input.is_complex()
    if (
        input.dim() > 2
        or not (is_complex or input.is_floating_point())
        or (center and pad_mode not in ("reflect", "constant"))
        or onesided == is_complex
        or not (return_complex or (is_complex and return_complex is None))
        or align_to_window is not None
    ):
        raise ValueError("ndfft has no such option")
    window = _window(input, window, n_fft if win_length is None else win_length)
    if normalized:
        window = window * n_fft**-0.5
    edges: Any = "zero" if pad_mode == "constant" else "reflect"
    return _transforms.stft(input, window, hop_length, n_fft, center, edges=edges).mT


def _istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    if onesided is None and input.dim() >= 2:
        onesided = input.shape[-2] != n_fft
    if input.dim() not in (2, 3) or not input.is_complex() or onesided == return_complex:
        raise ValueError("ndfft has no such option")
    window = _window(input, window, n_fft if win_length is None else win_length)
    signal = _transforms.istft(
        input.mT, window, hop_length, n_fft, center, length, onesided=onesided
    )
    return signal * n_fft**0.5 if normalized else signal


_REPLACEMENTS: dict[Any, Any] = {
    getattr(torch.fft, name): function
    for name, function in vars(_transforms).items()
    if isinstance(function, Function) and hasattr(torch.fft, name)
} | {torch.stft: _stft, Tensor.stft: _stft, torch.istft: _istft, Tensor.istft: _istft}


def _is_covered(value: Any) -> bool:
    if not isinstance(value, Tensor):
        return True
    return (
        type(value) in PLAIN_TYPES
        and (value.is_cuda or value.is_cpu)
        and value.layout == torch.strided
        and (value.dtype in TYPE_NAMES or not value.is_floating_point())
    )


class enabled(TorchFunctionMode):
    """In this context, on this thread, torch.fft.*, torch.stft and torch.istft run on ndfft.

    That holds for functions that were bound before it too. What ndfft does not cover goes on to
    PyTorch: other devices, tensor subclasses, other options, and a window that needs a gradient.
    """

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if (
            func in _REPLACEMENTS
            and not torch.jit.is_tracing()
            and all(_is_covered(v) for v in (*args, *kwargs.values()))
        ):
            try:
                return _REPLACEMENTS[func](*args, **kwargs)
            except (ValueError, TypeError):
                pass  # PyTorch then does the job, or says in its own words what is wrong.
        return func(*args, **kwargs)

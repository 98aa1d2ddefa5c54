"""The FFTs of ndfft.torch, with each complex tensor as a pair (real, imag) of real ones.

The results keep bfloat16, and Inductor can fuse the code around them, which it does not do for
complex tensors.
"""

from typing import Any, TypeAlias

from torch import Tensor

from ndfft import _calls
from ndfft._calls import Described, Operation, Spec, integers, one_length
from ndfft._function import Axes, Centering, Function, Norm, Precision
from ndfft.torch._library import evaluate
from ndfft.torch._transforms import describe_fft

Values: TypeAlias = Tensor | tuple[Tensor, Tensor]


def _describe_real(x: Spec, *arguments: Any) -> Described:
    """The two planes of a result are one stacked tensor."""
    (words, axes, lengths, modes), shape, is_complex = describe_fft(x, *arguments)
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    operation = Operation(words + " planar", axes, lengths, modes)
    return operation, (2, *shape) if is_complex else shape, False


def _describe_pair(real: Spec, imag: Spec, *arguments: Any) -> Described:
    if real != imag or real[1].startswith("complex"):
        raise ValueError(f"the planes are {real} and {imag}, but need one shape and one real type")
    return _describe_real(real, *arguments)


class _Fftn(Function):
    """A complex input or result is a pair of real tensors."""

    def __call__(
        self,
        input: Values,
        s: Axes = None,
        dim: Axes = None,
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
    ) -> Any:
        planes = (input,) if isinstance(input, Tensor) else tuple(input)
        takes_real = self.kind in _calls.TAKES_REAL
        if len(planes) != (1 if takes_real else 2):
            raise TypeError(f"{self.__name__} takes {'one tensor' if takes_real else 'a pair'}")
        if dim is None and self.__name__.endswith("2"):
            dim = (-2, -1)
        lists = (integers(s, "s"), integers(dim, "dim"))
        arguments = (self.kind, *lists, norm, integers(modes, "modes"), centering)
        describe = _describe_real if takes_real else _describe_pair
        result = evaluate(describe, arguments, planes, precision)
        return result if self.kind in _calls.GIVES_REAL else result.unbind()


class _Fft(Function):
    """A complex input or result is a pair of real tensors. Keywords are those of `fftn`."""

    def __call__(
        self, input: Values, n: int | None = None, dim: int = -1, norm: Norm = None, **options: Any
    ) -> Any:
        return _Fftn.__call__(self, input, one_length(n), (dim,), norm, **options)  # type: ignore[arg-type]


fft = _Fft("fft", "ndfft.torch")
fft2 = _Fftn("fft2", "ndfft.torch")
fftn = _Fftn("fftn", "ndfft.torch")
ifft = _Fft("ifft", "ndfft.torch")
ifft2 = _Fftn("ifft2", "ndfft.torch")
ifftn = _Fftn("ifftn", "ndfft.torch")
rfft = _Fft("rfft", "ndfft.torch")
rfft2 = _Fftn("rfft2", "ndfft.torch")
rfftn = _Fftn("rfftn", "ndfft.torch")
irfft = _Fft("irfft", "ndfft.torch")
irfft2 = _Fftn("irfft2", "ndfft.torch")
irfftn = _Fftn("irfftn", "ndfft.torch")
hfft = _Fft("hfft", "ndfft.torch")
hfft2 = _Fftn("hfft2", "ndfft.torch")
hfftn = _Fftn("hfftn", "ndfft.torch")
ihfft = _Fft("ihfft", "ndfft.torch")
ihfft2 = _Fftn("ihfft2", "ndfft.torch")
ihfftn = _Fftn("ihfftn", "ndfft.torch")

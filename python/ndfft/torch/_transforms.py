"""The operators with the signatures and result types of torch.fft."""

from typing import Any

from torch import Tensor

from ndfft import _calls
from ndfft._calls import Described, Ints, Spec, integer, integers, one_length, optional_integer
from ndfft._function import Axes, Centering, Edges, Function, Mode, Norm, Precision
from ndfft.torch._library import evaluate


def describe_fft(x: Spec, kind: str, s: Ints | None, dim: Ints | None, *rest: Any) -> Described:
    """In torch.fft, -1 for the last length of a real result is the default, not the extent."""
    if s and s[-1] == -1 and kind in _calls.GIVES_REAL:
        s = (*s[:-1], 2 * (x[0][dim[-1] if dim else -1] - 1))
    return _calls.fft(x, kind, s, dim, *rest)


class _Fft(Function):
    """It also takes `modes`, `centering` and `precision`."""

    def __call__(
        self,
        input: Tensor,
        n: int | None = None,
        dim: int = -1,
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
        out: Tensor | None = None,
    ) -> Tensor:
        kept = integers(modes, "modes")
        arguments = (self.kind, one_length(n), (integer(dim),), norm, kept, centering)
        return evaluate(_calls.fft, arguments, (input,), precision, out)


class _Fftn(Function):
    """It also takes `modes`, `centering` and `precision`."""

    def __call__(
        self,
        input: Tensor,
        s: Axes = None,
        dim: Axes = None,
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
        out: Tensor | None = None,
    ) -> Tensor:
        lists = (integers(s, "s"), integers(dim, "dim"))
        arguments = (self.kind, *lists, norm, integers(modes, "modes"), centering)
        return evaluate(describe_fft, arguments, (input,), precision, out)


class _Fft2(_Fftn):
    """It also takes `modes`, `centering` and `precision`."""

    def __call__(
        self,
        input: Tensor,
        s: Axes = None,
        dim: Axes = (-2, -1),
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
        out: Tensor | None = None,
    ) -> Tensor:
        return _Fftn.__call__(
            self,
            input,
            s,
            dim,
            norm,
            modes=modes,
            centering=centering,
            precision=precision,
            out=out,
        )


class _Dct(Function):
    """It has `dim` for `axis`."""

    def __call__(
        self,
        input: Tensor,
        type: int = 2,
        n: int | None = None,
        dim: int = -1,
        norm: Norm = None,
        *,
        orthogonalize: bool | None = None,
        precision: Precision = None,
        out: Tensor | None = None,
    ) -> Tensor:
        arguments = (self.kind, one_length(n), (integer(dim),), norm, integer(type), orthogonalize)
        return evaluate(_calls.dct, arguments, (input,), precision, out)


class _Dctn(Function):
    """It has `dim` for `axes`."""

    def __call__(
        self,
        input: Tensor,
        type: int = 2,
        s: Axes = None,
        dim: Axes = None,
        norm: Norm = None,
        *,
        orthogonalize: bool | None = None,
        precision: Precision = None,
        out: Tensor | None = None,
    ) -> Tensor:
        lists = (integers(s, "s"), integers(dim, "dim"))
        arguments = (self.kind, *lists, norm, integer(type), orthogonalize)
        return evaluate(_calls.dct, arguments, (input,), precision, out)


fft = _Fft("fft", "torch.fft")
fft2 = _Fft2("fft2", "torch.fft")
fftn = _Fftn("fftn", "torch.fft")
ifft = _Fft("ifft", "torch.fft")
ifft2 = _Fft2("ifft2", "torch.fft")
ifftn = _Fftn("ifftn", "torch.fft")
rfft = _Fft("rfft", "torch.fft")
rfft2 = _Fft2("rfft2", "torch.fft")
rfftn = _Fftn("rfftn", "torch.fft")
irfft = _Fft("irfft", "torch.fft")
irfft2 = _Fft2("irfft2", "torch.fft")
irfftn = _Fftn("irfftn", "torch.fft")
hfft = _Fft("hfft", "torch.fft")
hfft2 = _Fft2("hfft2", "torch.fft")
hfftn = _Fftn("hfftn", "torch.fft")
ihfft = _Fft("ihfft", "torch.fft")
ihfft2 = _Fft2("ihfft2", "torch.fft")
ihfftn = _Fftn("ihfftn", "torch.fft")
dct = _Dct("dct", "ndfft")
dctn = _Dctn("dctn", "ndfft")
idct = _Dct("idct", "ndfft")
idctn = _Dctn("idctn", "ndfft")
dst = _Dct("dst", "ndfft")
dstn = _Dctn("dstn", "ndfft")
idst = _Dct("idst", "ndfft")
idstn = _Dctn("idstn", "ndfft")


def convolve(
    a: Tensor, b: Tensor, mode: Mode = "full", dim: Axes = None, *, precision: Precision = None
) -> Tensor:
    """As `ndfft.convolve`, with `dim` for `axes`."""
    return evaluate(_calls.convolve, ("convolve", mode, integers(dim, "dim")), (a, b), precision)


def correlate(
    a: Tensor, b: Tensor, mode: Mode = "full", dim: Axes = None, *, precision: Precision = None
) -> Tensor:
    """As `ndfft.correlate`, with `dim` for `axes`."""
    return evaluate(_calls.convolve, ("correlate", mode, integers(dim, "dim")), (a, b), precision)


def spectral_filter(
    x: Tensor,
    response: Tensor,
    s: Axes = None,
    dim: Axes = None,
    *,
    onesided: bool | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `ndfft.spectral_filter`, with `dim` for `axes`."""
    arguments = (integers(s, "s"), integers(dim, "dim"), onesided)
    return evaluate(_calls.spectral_filter, arguments, (x, response), precision)


class _Stft(Function):
    """The window gets no gradient."""

    def __call__(
        self,
        x: Tensor,
        window: Tensor,
        hop: int | None = None,
        fft_length: int | None = None,
        center: bool = True,
        *,
        edges: Edges = "reflect",
        precision: Precision = None,
    ) -> Tensor:
        arguments = (self.kind, optional_integer(hop), optional_integer(fft_length), center, edges)
        return evaluate(_calls.stft, arguments, (x, window), precision)


stft = _Stft("stft", "ndfft", kind="stft")
power_spectrogram = _Stft("power_spectrogram", "ndfft", kind="power")


def istft(
    frames: Tensor,
    window: Tensor,
    hop: int | None = None,
    fft_length: int | None = None,
    center: bool = True,
    length: int | None = None,
    *,
    onesided: bool | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `ndfft.istft`. The window gets no gradient."""
    arguments = (
        optional_integer(hop),
        optional_integer(fft_length),
        center,
        optional_integer(length),
        onesided,
    )
    return evaluate(_calls.istft, arguments, (frames, window), precision)

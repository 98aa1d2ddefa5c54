"""The operators with the signatures and result types of jax.numpy.fft."""

from jax import Array
from jax.typing import ArrayLike

from ndfft import _calls
from ndfft._calls import integer, integers, one_length, optional_integer
from ndfft._function import Axes, Centering, Edges, Function, Mode, Norm, Precision
from ndfft.jax._library import evaluate


class _Fft(Function):
    """It also takes `modes`, `centering` and `precision`."""

    def __call__(
        self,
        a: ArrayLike,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
    ) -> Array:
        kept = integers(modes, "modes")
        arguments = (self.kind, one_length(n), (integer(axis),), norm, kept, centering)
        return evaluate(_calls.fft, arguments, (a,), precision)


class _Fftn(Function):
    """It also takes `modes`, `centering` and `precision`."""

    def __call__(
        self,
        a: ArrayLike,
        s: Axes = None,
        axes: Axes = None,
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
    ) -> Array:
        lists = (integers(s, "s"), integers(axes, "axes"))
        arguments = (self.kind, *lists, norm, integers(modes, "modes"), centering)
        return evaluate(_calls.fft, arguments, (a,), precision)


class _Fft2(_Fftn):
    """It also takes `modes`, `centering` and `precision`."""

    def __call__(
        self,
        a: ArrayLike,
        s: Axes = None,
        axes: Axes = (-2, -1),
        norm: Norm = None,
        *,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
    ) -> Array:
        return _Fftn.__call__(
            self, a, s, axes, norm, modes=modes, centering=centering, precision=precision
        )


class _Dct(Function):
    """It has no `overwrite_x`, `workers` or `out`."""

    def __call__(
        self,
        x: ArrayLike,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        *,
        orthogonalize: bool | None = None,
        precision: Precision = None,
    ) -> Array:
        arguments = (self.kind, one_length(n), (integer(axis),), norm, integer(type), orthogonalize)
        return evaluate(_calls.dct, arguments, (x,), precision)


class _Dctn(Function):
    """It has no `overwrite_x`, `workers` or `out`."""

    def __call__(
        self,
        x: ArrayLike,
        type: int = 2,
        s: Axes = None,
        axes: Axes = None,
        norm: Norm = None,
        *,
        orthogonalize: bool | None = None,
        precision: Precision = None,
    ) -> Array:
        lists = (integers(s, "s"), integers(axes, "axes"))
        arguments = (self.kind, *lists, norm, integer(type), orthogonalize)
        return evaluate(_calls.dct, arguments, (x,), precision)


fft = _Fft("fft", "jax.numpy.fft")
fft2 = _Fft2("fft2", "jax.numpy.fft")
fftn = _Fftn("fftn", "jax.numpy.fft")
ifft = _Fft("ifft", "jax.numpy.fft")
ifft2 = _Fft2("ifft2", "jax.numpy.fft")
ifftn = _Fftn("ifftn", "jax.numpy.fft")
rfft = _Fft("rfft", "jax.numpy.fft")
rfft2 = _Fft2("rfft2", "jax.numpy.fft")
rfftn = _Fftn("rfftn", "jax.numpy.fft")
irfft = _Fft("irfft", "jax.numpy.fft")
irfft2 = _Fft2("irfft2", "jax.numpy.fft")
irfftn = _Fftn("irfftn", "jax.numpy.fft")
hfft = _Fft("hfft", "jax.numpy.fft")
hfft2 = _Fft2("hfft2", "ndfft")
hfftn = _Fftn("hfftn", "ndfft")
ihfft = _Fft("ihfft", "jax.numpy.fft")
ihfft2 = _Fft2("ihfft2", "ndfft")
ihfftn = _Fftn("ihfftn", "ndfft")
dct = _Dct("dct", "ndfft")
dctn = _Dctn("dctn", "ndfft")
idct = _Dct("idct", "ndfft")
idctn = _Dctn("idctn", "ndfft")
dst = _Dct("dst", "ndfft")
dstn = _Dctn("dstn", "ndfft")
idst = _Dct("idst", "ndfft")
idstn = _Dctn("idstn", "ndfft")


def convolve(
    a: ArrayLike,
    b: ArrayLike,
    mode: Mode = "full",
    axes: Axes = None,
    *,
    precision: Precision = None,
) -> Array:
    """As `ndfft.convolve`."""
    return evaluate(_calls.convolve, ("convolve", mode, integers(axes, "axes")), (a, b), precision)


def correlate(
    a: ArrayLike,
    b: ArrayLike,
    mode: Mode = "full",
    axes: Axes = None,
    *,
    precision: Precision = None,
) -> Array:
    """As `ndfft.correlate`."""
    return evaluate(_calls.convolve, ("correlate", mode, integers(axes, "axes")), (a, b), precision)


def spectral_filter(
    x: ArrayLike,
    response: ArrayLike,
    s: Axes = None,
    axes: Axes = None,
    *,
    onesided: bool | None = None,
    precision: Precision = None,
) -> Array:
    """As `ndfft.spectral_filter`."""
    arguments = (integers(s, "s"), integers(axes, "axes"), onesided)
    return evaluate(_calls.spectral_filter, arguments, (x, response), precision)


class _Stft(Function):
    """The window gets no gradient."""

    def __call__(
        self,
        x: ArrayLike,
        window: ArrayLike,
        hop: int | None = None,
        fft_length: int | None = None,
        center: bool = True,
        *,
        edges: Edges = "reflect",
        precision: Precision = None,
    ) -> Array:
        arguments = (self.kind, optional_integer(hop), optional_integer(fft_length), center, edges)
        return evaluate(_calls.stft, arguments, (x, window), precision)


stft = _Stft("stft", "ndfft", kind="stft")
power_spectrogram = _Stft("power_spectrogram", "ndfft", kind="power")


def istft(
    frames: ArrayLike,
    window: ArrayLike,
    hop: int | None = None,
    fft_length: int | None = None,
    center: bool = True,
    length: int | None = None,
    *,
    onesided: bool | None = None,
    precision: Precision = None,
) -> Array:
    """As `ndfft.istft`. The window gets no gradient."""
    arguments = (
        optional_integer(hop),
        optional_integer(fft_length),
        center,
        optional_integer(length),
        onesided,
    )
    return evaluate(_calls.istft, arguments, (frames, window), precision)

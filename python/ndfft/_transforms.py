"""The top-level operators, with SciPy's signatures and result types, for arrays of any library."""

from typing import Any

from ndfft import _calls
from ndfft._arrays import library_of
from ndfft._calls import Describe, integer, integers, one_length, optional_integer
from ndfft._function import Axes, Centering, Edges, Function, Mode, Norm, Precision
from ndfft._helpers import thread_count

_RULES = _calls.TypeRules(of_integers="float64", keeps_halves=False)


def _unary(
    describe: Describe,
    arguments: tuple[Any, ...],
    x: Any,
    overwrite: bool,
    workers: int | None,
    precision: Precision,
    out: Any,
) -> Any:
    library = library_of(x)
    array, spec = library.adopt(x, x, "float64")
    call = library.resolve(describe, arguments, (spec,), precision, _RULES)
    threads = thread_count(workers)
    if call.operation.axes:
        return library.run(call, [array], threads, bool(overwrite), out)
    if out is None:
        return x  # As SciPy does.
    out[...] = array
    return out


def _binary(
    describe: Describe,
    arguments: tuple[Any, ...],
    a: Any,
    b: Any,
    workers: int | None,
    precision: Precision,
    out: Any,
) -> Any:
    library = library_of(a)
    a, a_spec = library.adopt(a, a, "float64")
    b, b_spec = library.adopt(b, a, "float64")
    call = library.resolve(describe, arguments, (a_spec, b_spec), precision, _RULES)
    return library.run(call, [a, b], thread_count(workers), False, out)


def _refuse(plan: object) -> None:
    raise NotImplementedError(f"plan is {plan!r}, but ndfft makes and caches its own")


class _Fft(Function):
    """It also takes `modes`, `centering`, `precision` and `out`."""

    def __call__(
        self,
        x: Any,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
        out: Any = None,
    ) -> Any:
        if plan is not None:
            _refuse(plan)
        kept = integers(modes, "modes")
        arguments = (self.kind, one_length(n), (integer(axis),), norm, kept, centering)
        return _unary(_calls.fft, arguments, x, overwrite_x, workers, precision, out)


class _Fftn(Function):
    """It also takes `modes`, `centering`, `precision` and `out`."""

    def __call__(
        self,
        x: Any,
        s: Axes = None,
        axes: Axes = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
        out: Any = None,
    ) -> Any:
        if plan is not None:
            _refuse(plan)
        lengths, kept = integers(s, "shape"), integers(modes, "modes")
        arguments = (self.kind, lengths, integers(axes, "axes"), norm, kept, centering)
        return _unary(_calls.fft, arguments, x, overwrite_x, workers, precision, out)


class _Fft2(_Fftn):
    """It also takes `modes`, `centering`, `precision` and `out`."""

    def __call__(
        self,
        x: Any,
        s: Axes = None,
        axes: Axes = (-2, -1),
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        modes: Axes = None,
        centering: Centering = None,
        precision: Precision = None,
        out: Any = None,
    ) -> Any:
        extras: dict[str, Any] = dict(
            modes=modes, centering=centering, precision=precision, out=out
        )
        return super().__call__(x, s, axes, norm, overwrite_x, workers, plan=plan, **extras)


class _Dct(Function):
    """It also takes `precision` and `out`."""

    def __call__(
        self,
        x: Any,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        precision: Precision = None,
        out: Any = None,
    ) -> Any:
        axes = (integer(axis),)
        arguments = (self.kind, one_length(n), axes, norm, integer(type), orthogonalize)
        return _unary(_calls.dct, arguments, x, overwrite_x, workers, precision, out)


class _Dctn(Function):
    """It also takes `precision` and `out`."""

    def __call__(
        self,
        x: Any,
        type: int = 2,
        s: Axes = None,
        axes: Axes = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        precision: Precision = None,
        out: Any = None,
    ) -> Any:
        lengths, chosen = integers(s, "shape"), integers(axes, "axes")
        arguments = (self.kind, lengths, chosen, norm, integer(type), orthogonalize)
        return _unary(_calls.dct, arguments, x, overwrite_x, workers, precision, out)


fft = _Fft("fft", "scipy.fft")
fft2 = _Fft2("fft2", "scipy.fft")
fftn = _Fftn("fftn", "scipy.fft")
ifft = _Fft("ifft", "scipy.fft")
ifft2 = _Fft2("ifft2", "scipy.fft")
ifftn = _Fftn("ifftn", "scipy.fft")
rfft = _Fft("rfft", "scipy.fft")
rfft2 = _Fft2("rfft2", "scipy.fft")
rfftn = _Fftn("rfftn", "scipy.fft")
irfft = _Fft("irfft", "scipy.fft")
irfft2 = _Fft2("irfft2", "scipy.fft")
irfftn = _Fftn("irfftn", "scipy.fft")
hfft = _Fft("hfft", "scipy.fft")
hfft2 = _Fft2("hfft2", "scipy.fft")
hfftn = _Fftn("hfftn", "scipy.fft")
ihfft = _Fft("ihfft", "scipy.fft")
ihfft2 = _Fft2("ihfft2", "scipy.fft")
ihfftn = _Fftn("ihfftn", "scipy.fft")
dct = _Dct("dct", "scipy.fft")
dctn = _Dctn("dctn", "scipy.fft")
idct = _Dct("idct", "scipy.fft")
idctn = _Dctn("idctn", "scipy.fft")
dst = _Dct("dst", "scipy.fft")
dstn = _Dctn("dstn", "scipy.fft")
idst = _Dct("idst", "scipy.fft")
idstn = _Dctn("idstn", "scipy.fft")


def convolve(
    a: Any,
    b: Any,
    mode: Mode = "full",
    axes: Axes = None,
    *,
    workers: int | None = None,
    precision: Precision = None,
    out: Any = None,
) -> Any:
    """As `scipy.signal.fftconvolve`. Outside `axes`, an extent of 1 is broadcast."""
    arguments = ("convolve", mode, integers(axes, "axes"))
    return _binary(_calls.convolve, arguments, a, b, workers, precision, out)


def correlate(
    a: Any,
    b: Any,
    mode: Mode = "full",
    axes: Axes = None,
    *,
    workers: int | None = None,
    precision: Precision = None,
    out: Any = None,
) -> Any:
    """Returns `convolve(a, conj(flip(b, axes)))`, with no copy of `b`."""
    arguments = ("correlate", mode, integers(axes, "axes"))
    return _binary(_calls.convolve, arguments, a, b, workers, precision, out)


def spectral_filter(
    x: Any,
    response: Any,
    s: Axes = None,
    axes: Axes = None,
    *,
    onesided: bool | None = None,
    workers: int | None = None,
    precision: Precision = None,
    out: Any = None,
) -> Any:
    """Returns `ifftn(fftn(x, s, axes) * response)`, cut back to `x` where that was padded.

    If `onesided`, which is the default for a real `x`, the transforms are `rfftn` and `irfftn`.
    """
    arguments = (integers(s, "shape"), integers(axes, "axes"), onesided)
    return _binary(_calls.spectral_filter, arguments, x, response, workers, precision, out)


def stft(
    x: Any,
    window: Any,
    hop: int | None = None,
    fft_length: int | None = None,
    center: bool = True,
    *,
    edges: Edges = "reflect",
    workers: int | None = None,
    precision: Precision = None,
    out: Any = None,
) -> Any:
    """Takes [..., samples] to [..., frames, bins], with the values of `torch.stft`.

    `fft_length` defaults to the window's, and `hop` to a quarter of that. A real signal gives
    `fft_length // 2 + 1` bins, and a complex one all.
    """
    arguments = ("stft", optional_integer(hop), optional_integer(fft_length), center, edges)
    return _binary(_calls.stft, arguments, x, window, workers, precision, out)


def power_spectrogram(
    x: Any,
    window: Any,
    hop: int | None = None,
    fft_length: int | None = None,
    center: bool = True,
    *,
    edges: Edges = "reflect",
    workers: int | None = None,
    precision: Precision = None,
    out: Any = None,
) -> Any:
    """Returns the squared magnitudes of `stft`, which is never stored."""
    arguments = ("power", optional_integer(hop), optional_integer(fft_length), center, edges)
    return _binary(_calls.stft, arguments, x, window, workers, precision, out)


def istft(
    frames: Any,
    window: Any,
    hop: int | None = None,
    fft_length: int | None = None,
    center: bool = True,
    length: int | None = None,
    *,
    onesided: bool | None = None,
    workers: int | None = None,
    precision: Precision = None,
    out: Any = None,
) -> Any:
    """Undoes `stft`. The signal is real if the frames are one-sided, and 0 where no window is."""
    arguments = (
        optional_integer(hop),
        optional_integer(fft_length),
        center,
        optional_integer(length),
        onesided,
    )
    return _binary(_calls.istft, arguments, frames, window, workers, precision, out)

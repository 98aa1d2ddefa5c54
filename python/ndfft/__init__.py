"""N-D FFTs on strided arrays of NumPy, CuPy, PyTorch and JAX, with the signatures of scipy.fft.

`ndfft.torch` stands in for `torch.fft`, `ndfft.jax` for `jax.numpy.fft`, and `ndfft.scipy_backend`
runs `scipy.fft` on ndfft. The first two import their framework when they are first used.
"""

import importlib
from types import ModuleType

from ndfft import scipy_backend
from ndfft._helpers import (
    CacheStats,
    cache_stats,
    clear_cache,
    fftfreq,
    fftshift,
    get_workers,
    ifftshift,
    next_fast_len,
    prev_fast_len,
    rfftfreq,
    set_workers,
)
from ndfft._transforms import (
    convolve,
    correlate,
    dct,
    dctn,
    dst,
    dstn,
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    idct,
    idctn,
    idst,
    idstn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    istft,
    power_spectrogram,
    rfft,
    rfft2,
    rfftn,
    spectral_filter,
    stft,
)

__all__ = [
    "CacheStats",
    "cache_stats",
    "clear_cache",
    "convolve",
    "correlate",
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "get_workers",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "istft",
    "next_fast_len",
    "power_spectrogram",
    "prev_fast_len",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "scipy_backend",
    "set_workers",
    "spectral_filter",
    "stft",
]


def __getattr__(name: str) -> ModuleType:
    if name not in ("jax", "mpi", "torch"):
        raise AttributeError(f"module 'ndfft' has no attribute {name!r}")
    return importlib.import_module(f"ndfft.{name}")

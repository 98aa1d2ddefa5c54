"""A back end for `scipy.fft`, and so for `scipy.signal`.

with scipy.fft.set_backend(ndfft.scipy_backend):
    scipy.signal.fftconvolve(a, b)
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ndfft import _transforms
from ndfft._arrays import is_long_double
from ndfft._function import Function

__ua_domain__ = "numpy.scipy.fft"

# Each function, and where `workers` stands among its arguments.
_FUNCTIONS = {
    name: (function, 5 if "fft" in name else 6)
    for name, function in vars(_transforms).items()
    if isinstance(function, Function)
}


def __ua_function__(method: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Leaves to SciPy its other functions, long doubles, and plans of other back ends."""
    if method.__name__ not in _FUNCTIONS or kwargs.get("plan") is not None:
        return NotImplemented
    x = args[0] if args else kwargs["x"]
    if is_long_double(x.dtype if hasattr(x, "dtype") else np.asarray(x).dtype):
        return NotImplemented
    function, position = _FUNCTIONS[method.__name__]
    workers = sys.modules["scipy.fft"].get_workers()
    if len(args) > position:
        if args[position] is None:
            args = (*args[:position], workers, *args[position + 1 :])
    elif kwargs.get("workers") is None:
        kwargs = {**kwargs, "workers": workers}
    return function(*args, **kwargs)

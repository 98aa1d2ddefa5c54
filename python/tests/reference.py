"""Random arguments, and plain NumPy definitions of the operators that SciPy lacks."""

import numpy as np

FFTS = [
    kind + rank
    for kind in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
    for rank in ("", "2", "n")
]
DCTS = [kind + rank for kind in ("dct", "idct", "dst", "idst") for rank in ("", "n")]


def generator(name):
    return np.random.default_rng(list(name.encode()))


def random_array(rng, shape, dtype):
    values = rng.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return values.astype(dtype)


def random_view(rng, shape, dtype, steps=(1, 1, 2, -1)):
    """An array whose dimensions lie in a random order, each with one of `steps`."""
    order = rng.permutation(len(shape))
    chosen = rng.choice(steps, len(shape))
    whole = random_array(rng, [shape[d] * abs(chosen[d]) for d in order], dtype)
    return whole.transpose(np.argsort(order))[tuple(slice(None, None, s) for s in chosen)]


def random_transform(rng, name):
    """Returns the shape, the type, and the arguments (n or s, axis or axes, norm) of a call."""
    rank = int(rng.integers(2, 5))
    shape = tuple(int(n) for n in rng.integers(2, 13, rank))
    real = name.startswith(("rfft", "ihfft")) or rng.random() < 0.3
    dtype = rng.choice(["float32", "float64"] if real else ["complex64", "complex128"])
    count = {"2": 2, "n": int(rng.integers(1, min(rank, 3) + 1))}.get(name[-1], 1)
    axes = [int(a) - rank * int(rng.integers(2)) for a in rng.permutation(rank)[:count]]
    lengths = [int(n) for n in rng.integers(2, 18, count)] if rng.random() < 0.6 else None
    norm = [None, "backward", "ortho", "forward"][rng.integers(4)]
    if name[-1] not in "2n":
        return shape, dtype, (lengths and lengths[0], axes[0], norm)
    return shape, dtype, (lengths, axes, norm)


def assert_close(actual, expected):
    """The same shape and type, and an error in the L2 norm that is small for that type."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    error = np.linalg.norm((actual - expected).ravel())
    assert error <= 20 * np.finfo(actual.dtype).eps * np.linalg.norm(expected.ravel())


def stft(x, window, hop, fft_length, center, edges="reflect"):
    before = (fft_length - len(window)) // 2
    window = np.pad(window, (before, fft_length - len(window) - before))
    if center:
        padding = [(0, 0)] * (x.ndim - 1) + [(fft_length // 2,) * 2]
        x = np.pad(x, padding, "reflect" if edges == "reflect" else "constant")
    frames = np.lib.stride_tricks.sliding_window_view(x, fft_length, -1)[..., ::hop, :]
    return (np.fft.fft if np.iscomplexobj(x) else np.fft.rfft)(frames * window)


def operator_cases(ops):
    """For gradient checks: name -> (function, each operand's shape and whether it is complex).

    `ops` is ndfft.torch or ndfft.jax. A function's first argument is a window of 6 entries.
    """
    real, complex_ = ((2, 3, 4), False), ((2, 3, 4), True)
    cases = {}
    for name in FFTS:
        sizes = {"2": (4, 3), "n": (3, 2, 5)}.get(name[-1], 5)
        operand = real if name.startswith(("rfft", "ihfft")) else complex_
        cases[name] = (lambda _, x, n=name, s=sizes: getattr(ops, n)(x, s, norm="ortho"), [operand])
    for index, name in enumerate(DCTS):
        cases[name] = (lambda _, x, n=name, i=index: getattr(ops, n)(x, i % 4 + 1), [real])
    signal = ((2, 17), False)
    return cases | {
        "fft_of_real": (lambda _, x: ops.fft(x), [real]),
        "modes": (lambda _, x: ops.rfft2(x, modes=(2, 2), centering="both"), [real]),
        "convolve": (lambda _, a, b: ops.convolve(a, b, "same", -1), [real, ((1, 3, 2), False)]),
        "correlate": (lambda _, a, b: ops.correlate(a, b), [((3, 2), True), ((2, 3), True)]),
        "filter": (lambda _, x, h: ops.spectral_filter(x, h, 6, -1), [real, ((1, 3, 4), True)]),
        "filter_bank": (
            lambda _, x, h: ops.spectral_filter(x, h, None, -1),
            [((1, 5), True), ((3, 5), False)],
        ),
        "stft": (lambda w, x: ops.stft(x, w, 3, 8), [signal]),
        "power_spectrogram": (lambda w, x: ops.power_spectrogram(x, w, 4), [signal]),
        "istft": (lambda w, x: ops.istft(x, w, 2, length=5), [complex_]),
    }

"""The top-level functions on NumPy's arrays, and the back end, against SciPy."""

import inspect
import os
import pickle
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ndfft
import numpy as np
import pytest
import reference
import scipy.fft
import scipy.signal
from reference import DCTS, FFTS, assert_close, random_array, random_transform, random_view


@pytest.fixture
def rng(request):
    return reference.generator(request.node.name)


@pytest.mark.parametrize("name", FFTS + DCTS)
def test_transforms_match_scipy(rng, name):
    for _ in range(20):
        shape, dtype, arguments = random_transform(rng, name)
        if name in DCTS:
            arguments = (int(rng.integers(1, 5)), *arguments)
        x = random_view(rng, shape, dtype)
        expected = getattr(scipy.fft, name)(x, *arguments)
        assert_close(getattr(ndfft, name)(x, *arguments), expected)


@pytest.mark.parametrize("name", FFTS + DCTS)
def test_signatures_start_as_scipys(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (ndfft, scipy.fft))
    expected = [(p.name, p.default) for p in theirs.values()]
    assert [(p.name, p.default) for p in ours.values()][: len(theirs)] == expected
    assert pickle.loads(pickle.dumps(getattr(ndfft, name))).__name__ == name


def unaligned(x):
    copy = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    copy[...] = x
    return copy


def field_of_records(x):
    records = np.zeros(x.shape, [("value", np.complex128), ("other", np.float64)])
    records["value"] = x
    return records["value"]


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        unaligned,
        field_of_records,
        lambda x: np.broadcast_to(x[0], x.shape),
        *[
            lambda x, t=t: x.astype(t)
            for t in ["?", "i1", "u1", "i2", "u2", "i4", "u8", ">i2", "f2", ">f4", ">c16", "O"]
        ],
    ],
)
def test_takes_what_scipy_takes(rng, convert):
    x = convert(rng.integers(0, 100, (3, 10)).astype(float))
    assert_close(ndfft.fft2(x), scipy.fft.fft2(np.array(x)))
    assert_close(ndfft.dct(x), scipy.fft.dct(np.array(x)))


def test_edge_arguments(rng):
    x = random_array(rng, (3, 8), float)
    assert ndfft.fftn(x, axes=()) is x
    assert_close(ndfft.irfftn(x, (-1, -1)), scipy.fft.irfftn(x, (-1, -1)))
    assert_close(ndfft.fftn(x, np.array([5]), np.int8(0)), scipy.fft.fftn(x, [5], 0))
    assert_close(ndfft.rfft(x[:0]), scipy.fft.rfft(x[:0]))
    assert_close(ndfft.fft(x[:, :0], 4), scipy.fft.fft(x[:, :0], 4))


@pytest.mark.parametrize(
    "call",
    [
        lambda m, x: m.fft(x, 0),
        lambda m, x: m.fft(x, -1),
        lambda m, x: m.fft(x, 4) + m.fft(x, 4.0),
        lambda m, x: m.fft(x, axis=2),
        lambda m, x: m.fft(x[:, :0]),
        lambda m, x: m.fft(1.0),
        lambda m, x: m.fft(x, norm="none"),
        lambda m, x: m.fft(x, workers=0),
        lambda m, x: m.fft(x, plan=object()),
        lambda m, x: m.fft(x, 2**31 - 1 + x.size * 2**40),
        lambda m, x: m.rfft(x + 1j),
        lambda m, x: m.irfft(x[:, :1]),
        lambda m, x: m.rfftn(x, axes=()),
        lambda m, x: m.fftn(x, axes=(0, -2)),
        lambda m, x: m.fftn(x, (2, 2), (0,)),
        lambda m, x: m.fftn(x, (2, 2, 2)),
        lambda m, x: m.fftn(x, (2.0, 2)),
        lambda m, x: m.dct(x, 5),
    ],
)
def test_raises_what_scipy_raises(call):
    x = np.ones((2, 4))
    with pytest.raises(Exception) as scipys:  # noqa: B017 - its type is the expected value.
        call(scipy.fft, x)
    with pytest.raises(ValueError if issubclass(scipys.type, MemoryError) else scipys.type):
        call(ndfft, x)


def test_lack_of_memory_is_a_memory_error():
    with pytest.raises(MemoryError):
        ndfft.fft2(np.ones((2, 2)), (2**24, 2**24))


def test_out_may_be_strided_unaligned_or_the_input(rng):
    x = random_array(rng, (6, 10), complex)
    expected = scipy.fft.fft2(x)
    for out in (random_view(rng, x.shape, complex), unaligned(x), x):
        assert ndfft.fft2(x, out=out) is out
        assert_close(out, expected)
    read_only = x.copy()
    read_only.flags.writeable = False
    for out, error in ((x.real, TypeError), (x[1:], ValueError), (read_only, ValueError)):
        with pytest.raises(error):
            ndfft.fft2(x, out=out)


def test_never_overwrites_a_read_only_input(rng):
    x = random_array(rng, (64, 64, 33), complex)
    original = x.copy()
    x.flags.writeable = False
    assert_close(ndfft.irfftn(x, overwrite_x=True), scipy.fft.irfftn(original))
    np.testing.assert_array_equal(x, original)


def test_modes_centering_and_precision(rng):
    x = random_array(rng, (3, 9, 8), np.float32)
    spectrum = scipy.fft.rfft2(x)
    assert_close(ndfft.rfft2(x, modes=(4, 3)), spectrum[:, [0, 1, -2, -1], :3])
    centered = scipy.fft.fftshift(scipy.fft.fftn(scipy.fft.ifftshift(x)))
    assert_close(ndfft.fftn(x, centering="both"), centered)
    assert_close(ndfft.rfft(x, precision="float64"), scipy.fft.rfft(x.astype(float)))
    assert_close(ndfft.irfft2(spectrum, precision="float16"), x.astype(np.float16))
    with pytest.raises(TypeError, match="no complex float16"):
        ndfft.fft(x, precision="float16")


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("types", ["ff", "fd", "Fd", "hD"])
def test_convolution_matches_scipy(rng, mode, types):
    a, b = random_view(rng, (3, 20, 11), types[0]), random_view(rng, (1, 4, 5), types[1])
    wide = [x.astype(np.result_type(a, b)) for x in (a, b)]
    assert_close(ndfft.convolve(a, b, mode, (1, 2)), scipy.signal.fftconvolve(*wide, mode, (1, 2)))
    assert_close(ndfft.correlate(a, b, mode), scipy.signal.correlate(*wide, mode, "direct"))


def test_spectral_filter_is_its_definition(rng):
    x, response = random_view(rng, (3, 6, 10), float), random_view(rng, (1, 8, 5), complex)
    expected = scipy.fft.irfft2(scipy.fft.rfft2(x, (8, 9)) * response, (8, 9))[:, :6]
    assert_close(ndfft.spectral_filter(x, response, (8, 9)), expected)
    expected = scipy.fft.ifft2(scipy.fft.fft2(x, (8, 5)) * response)[:, :6]
    assert_close(ndfft.spectral_filter(x, response, (8, 5), onesided=False), expected)


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("center, edges", [(True, "reflect"), (True, "zero"), (False, "reflect")])
@pytest.mark.parametrize("fft_length", [16, 21])
def test_short_time_transforms(rng, dtype, center, edges, fft_length):
    x, window = random_view(rng, (2, 101), dtype), rng.uniform(1, 2, 16)
    expected = reference.stft(x, window, 5, fft_length, center, edges)
    assert_close(ndfft.stft(x, window, 5, fft_length, center, edges=edges), expected)
    power = ndfft.power_spectrogram(x, window, 5, fft_length, center, edges=edges)
    assert_close(power, abs(expected) ** 2)
    assert_close(ndfft.istft(expected, window, 5, fft_length, center)[:, 3:90], x[:, 3:90])


def test_helpers(rng):
    x = random_array(rng, (4, 5), float)
    for axes in (None, 1, (0, -1)):
        assert_close(ndfft.fftshift(x, axes), scipy.fft.fftshift(x, axes))
        assert_close(ndfft.ifftshift(x, axes), scipy.fft.ifftshift(x, axes))
    assert_close(ndfft.fftfreq(7, 0.5), scipy.fft.fftfreq(7, 0.5))
    assert_close(ndfft.rfftfreq(7, 0.5), scipy.fft.rfftfreq(7, 0.5))
    assert [ndfft.next_fast_len(n) for n in (0, 1, 11, 1021)] == [0, 1, 12, 1024]
    assert [ndfft.prev_fast_len(n) for n in (0, 1, 11, 1021)] == [0, 1, 10, 1008]
    with ndfft.set_workers(1):
        assert ndfft.get_workers() == 1
    assert ndfft.get_workers() == os.cpu_count()


def calls():
    stats = ndfft.cache_stats()
    return stats.hits + stats.misses


def test_back_end_runs_scipy_signal_and_declines_long_doubles(rng):
    a, b = random_array(rng, 100, float), random_array(rng, 9, float)
    before = calls()
    with scipy.fft.set_backend(ndfft.scipy_backend):
        assert_close(scipy.signal.fftconvolve(a, b), np.convolve(a, b))
        assert calls() == before + 3
        assert scipy.fft.fft(a.astype(np.longdouble)).dtype == np.clongdouble
        assert calls() == before + 3


def test_cache_is_bounded():
    ndfft.clear_cache()
    before = ndfft.cache_stats()
    for length in [*range(1, 301), 300]:
        ndfft.fft(np.ones(length))
    after = ndfft.cache_stats()
    assert (after.plans, after.misses - before.misses, after.hits - before.hits) == (256, 300, 1)


def test_threads(rng):
    inputs = [random_array(rng, (5, 30 + i % 50), complex) for i in range(800)]
    with ThreadPoolExecutor(8) as pool:
        for x, result in zip(inputs, pool.map(ndfft.fft2, inputs), strict=True):
            assert_close(result, scipy.fft.fft2(x))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_fork_while_another_thread_transforms(rng):
    x = random_array(rng, (256, 256), complex)
    expected = scipy.fft.fft2(x)
    with ThreadPoolExecutor(1) as pool:
        pool.map(lambda n: ndfft.fft(x, n), range(200, 400))
        for _ in range(10):
            if (child := os.fork()) == 0:
                os._exit(0 if np.allclose(ndfft.fft2(x), expected) else 1)
            assert os.waitpid(child, 0)[1] == 0


def resident_bytes():
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * resource.getpagesize()


def test_calls_and_refusals_leak_nothing():
    x, wrong = np.ones(16), np.ones(9, complex)
    wrong.flags.writeable = False

    def run(count):
        for _ in range(count):
            ndfft.rfft(x)
        for _ in range(count // 10):
            with pytest.raises(ValueError):
                ndfft.rfft(x, out=wrong)
        return resident_bytes(), sys.getrefcount(x)

    size, references = run(10_000)
    later_size, later_references = run(100_000)
    assert later_references == references
    assert later_size - size < 1 << 20


def test_import_needs_only_numpy():
    program = "import sys, ndfft; assert not {'scipy', 'torch', 'jax'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)

"""The top-level functions on CuPy's arrays."""

import ndfft
import numpy as np
import pytest
import reference
import scipy.fft
from reference import assert_close, random_array

cupy = pytest.importorskip("cupy")


def test_runs_on_the_current_stream_with_cupys_memory():
    x = random_array(reference.generator("cupy"), (6, 1 << 18), np.float32)
    pool = cupy.get_default_memory_pool()
    with cupy.cuda.Stream(non_blocking=True):
        view = (cupy.asarray(x) * 2)[::-2]
        before = pool.used_bytes()
        result = ndfft.rfft(view)
        assert 0 <= pool.used_bytes() - before - result.nbytes < 512
        assert_close(result.get(), scipy.fft.rfft(2 * x[::-2]))


def test_converts_the_other_operand_and_wide_integers():
    x = np.arange(12)
    assert_close(ndfft.convolve(cupy.asarray(x), [1, 2]).get(), np.convolve(x, [1.0, 2]))
    with pytest.raises(MemoryError):
        ndfft.fft2(cupy.ones((2, 2)), (1 << 20, 1 << 20))

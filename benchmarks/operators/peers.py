#!/usr/bin/env python3
"""Times other libraries on the jobs in operator_benchmark's table, which it reads from stdin.

On the CPU they are the DCT and DST of SciPy and of FFTW (through pyFFTW), on one thread. With
--gpu they are those of VkFFT (through pyvkfft), and CuPy's oaconvolve.

    bazel-bin/benchmarks/operators/operator_benchmark | benchmarks/operators/peers.py
"""

import argparse
import csv
import functools
import re
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

DTYPES = {"f32": "float32", "f64": "float64"}
FFTW_KINDS = {"dct": "FFTW_REDFT", "dst": "FFTW_RODFT"}
FFTW_TYPES = {1: "00", 2: "10", 3: "01", 4: "11"}
VKFFT_SETTINGS = {"vkfft": {}, "vkfft_tuned": {"coalescedMemory": 128, "aimThreads": 64}}
BURST = 30
Calls = dict[str, Callable[[], Any]]


def random_array(dtype: str, shape: str) -> Any:
    extents = [int(extent) for extent in shape.split("x")]
    return np.random.default_rng(0).random(extents, DTYPES[dtype]) - 0.5


def cpu_peers(call: str, dtype: str, shape: str, axes: list[int]) -> Calls:
    match = re.fullmatch(r"(dct|dst)(\d)", call)
    if not match:
        return {}
    import pyfftw
    import scipy.fft

    family, kind = match[1], int(match[2])
    x = random_array(dtype, shape)
    direction = FFTW_KINDS[family] + FFTW_TYPES[kind]
    source, target = (pyfftw.empty_aligned(x.shape, x.dtype) for _ in range(2))
    plan = pyfftw.FFTW(source, target, axes, [direction] * len(axes), ["FFTW_MEASURE"])
    source[...] = x
    transform = getattr(scipy.fft, family + "n")
    return {"scipy": lambda: transform(x, kind, axes=axes), "fftw": plan.execute}


def gpu_peers(call: str, dtype: str, shape: str, axes: list[int]) -> Calls:
    import cupy
    import cupyx.scipy.signal

    if match := re.fullmatch(r"convolve(\d+)", call):
        x, taps = (cupy.asarray(random_array(dtype, text)) for text in (shape, f"1x{match[1]}"))
        return {"cupy": lambda: cupyx.scipy.signal.oaconvolve(x, taps, "valid", tuple(axes))}
    calls: Calls = {}
    if match := re.fullmatch(r"(dct|dst)(\d)", call):
        from pyvkfft.cuda import VkFFTApp

        x = cupy.asarray(random_array(dtype, shape))
        kind = {match[1]: int(match[2])}
        for name, settings in VKFFT_SETTINGS.items():
            app = VkFFTApp(x.shape, x.dtype, inplace=False, axes=axes, **kind, **settings)
            calls[name] = functools.partial(app.fft, x, cupy.empty_like(x))
    return calls


def cpu_seconds(call: Callable[[], Any]) -> float:
    return min(timeit.repeat(call, timer=time.thread_time, repeat=3, number=1))


def gpu_seconds(call: Callable[[], Any]) -> float:
    """In bursts, as operator_benchmark times its own."""
    import cupy

    def idle_time() -> float:
        cupy.cuda.Device().synchronize()
        return time.perf_counter()

    return min(timeit.repeat(call, timer=idle_time, repeat=5, number=BURST)) / BURST


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--gpu", action="store_true")
    gpu = parser.parse_args().gpu
    peers, seconds = (gpu_peers, gpu_seconds) if gpu else (cpu_peers, cpu_seconds)
    rows = list(csv.DictReader(sys.stdin, delimiter="\t"))  # Waits for the benchmark to end.
    print("job\tus\tpeer\tpeer_us\tratio")
    for row in rows:
        call, dtype, shape, axes = row["job"].split("/")
        for name, run in peers(call, dtype, shape, [int(a) for a in axes.split(",")]).items():
            us = seconds(run) * 1e6
            print(f"{row['job']}\t{row['us']}\t{name}\t{us:.1f}\t{float(row['us']) / us:.2f}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times other libraries on the jobs in operator_benchmark's table, which it reads from stdin.

On the CPU they are the DCT and DST of SciPy and of FFTW (through pyFFTW), on one thread. With
--gpu it is CuPy's oaconvolve.

    bazel-bin/benchmarks/operators/operator_benchmark | benchmarks/operators/peers.py
"""

import argparse
import csv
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
    match = re.fullmatch(r"convolve(\d+)", call)
    if not match:
        return {}
    import cupy
    import cupyx.scipy.signal

    x, taps = (cupy.asarray(random_array(dtype, text)) for text in (shape, f"1x{match[1]}"))

    def convolve() -> None:
        cupyx.scipy.signal.oaconvolve(x, taps, "valid", axes)
        cupy.cuda.Device().synchronize()

    return {"cupy": convolve}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--gpu", action="store_true")
    gpu = parser.parse_args().gpu
    rows = list(csv.DictReader(sys.stdin, delimiter="\t"))  # Waits for the benchmark to end.
    print("job\tus\tpeer\tpeer_us\tratio")
    for row in rows:
        call, dtype, shape, axes = row["job"].split("/")
        peers = gpu_peers if gpu else cpu_peers
        for name, run in peers(call, dtype, shape, [int(a) for a in axes.split(",")]).items():
            timer = timeit.Timer(run, timer=time.perf_counter if gpu else time.thread_time)
            us = min(timer.repeat(20 if gpu else 3, 1)) * 1e6
            print(f"{row['job']}\t{row['us']}\t{name}\t{us:.1f}\t{float(row['us']) / us:.2f}")


if __name__ == "__main__":
    main()

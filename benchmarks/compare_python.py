#!/usr/bin/env python3
"""Times the installed ndfft package beside a peer, as a Python program calls each.

scipy: one CPU thread each. torch and jax: on the GPU, by the method of gpu_peers.py.
Prints microseconds per call for each row, and the geometric mean of the peer's time over ndfft's.
"""

import argparse
import functools
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ndfft
import workload_table
from workload_table import Row

Times = dict[str, tuple[float, float]]  # For each measure, the peer's time and ndfft's.

SMALL = dict(
    zip(
        workload_table.COLUMNS,
        ["small", "-", "fftn", "c64", "64", "-", "0", "-", "backward"],
        strict=True,
    )
)


def against_scipy(row: Row) -> Times:
    import cpu_peers
    import scipy.fft

    x = cpu_peers.make_input(row)
    arguments = (x, cpu_peers.numbers(row["lengths"], ","), cpu_peers.numbers(row["axes"], ","))
    calls = [
        functools.partial(getattr(module, row["op"]), *arguments, row["norm"], workers=1)
        for module in (scipy.fft, ndfft)
    ]
    number = max(1, 100_000 // x.size)
    # Turn by turn, so that both meet the same noise.
    turns = [
        [timeit.timeit(c, timer=time.thread_time, number=number) for c in calls] for _ in range(9)
    ]
    theirs, ours = (min(times) / number * 1e6 for times in zip(*turns, strict=True))
    return {"forward": (theirs, ours)}


def against_torch(row: Row) -> Times:
    import gpu_peers
    import torch

    w = gpu_peers.Workload(row)
    plain = gpu_peers.torch_transform(w)
    # Planes are the way to a bfloat16 spectrum.
    module = ndfft.torch.planar if w.planar or w.dtype == torch.bfloat16 else ndfft.torch
    function = getattr(module, w.op)
    inputs = (w.input.real.contiguous(), w.input.imag.contiguous()) if w.planar else (w.input,)

    def theirs(*x: Any) -> Any:
        if not w.planar:
            return plain(*x)
        y = plain(torch.complex(*x))
        return y.real.contiguous(), y.imag.contiguous()

    def ours(*x: Any) -> Any:
        return function(x if w.planar else x[0], s=w.lengths, dim=w.axes, norm=w.norm)

    def measure(transform: Callable[..., Any]) -> tuple[float, float]:
        leaves = [x.detach().requires_grad_() for x in inputs]
        gradients = transform(*inputs)  # Any values will do, in the result's own layout.
        return (
            gpu_peers.microseconds(lambda: transform(*inputs)),
            gpu_peers.microseconds(
                lambda: torch.autograd.grad(transform(*leaves), leaves, gradients)
            ),
        )

    forward, both = zip(measure(theirs), measure(ours), strict=True)
    torch.backends.cuda.cufft_plan_cache.clear()
    return {"forward": forward, "with backward": both}


def against_jax(row: Row) -> Times:
    import gpu_peers
    import jax

    jax.config.update("jax_enable_x64", True)
    w = gpu_peers.Workload(row)
    theirs = gpu_peers.time_jax(w)
    if theirs is None:
        return {}
    x, function = jax.numpy.from_dlpack(w.input), getattr(ndfft.jax, w.op)
    jitted = jax.jit(lambda x: function(x, s=w.lengths, axes=w.axes, norm=w.norm))
    ours = gpu_peers.microseconds(lambda: jitted(x), jax.block_until_ready)
    return {"forward": (theirs["us"], ours)}


PEERS = {"scipy": against_scipy, "torch": against_torch, "jax": against_jax}


def report(peer: str, row: Row) -> Times:
    times = PEERS[peer](row)
    for measure, (theirs, ours) in times.items():
        print(
            f"{row['name']:30} {measure:14} {peer} {theirs:9.1f}  ndfft {ours:9.1f}  "
            f"{theirs / ours:5.2f}x",
            flush=True,
        )
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("table", type=Path)
    parser.add_argument("--rows", default="", help="a pattern for GROUP/NAME")
    args = parser.parse_args()

    report(args.peer, SMALL)  # The cost of a call, which is no part of the mean.
    ratios: dict[str, list[float]] = {}
    for row in workload_table.select([args.table], args.rows)[args.table.name]:
        for measure, (theirs, ours) in report(args.peer, row).items():
            ratios.setdefault(measure, []).append(theirs / ours)
    for measure, values in ratios.items():
        print(f"{measure}: {statistics.geometric_mean(values):.2f}x over {len(values)} rows")


if __name__ == "__main__":
    main()

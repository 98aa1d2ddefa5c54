#!/usr/bin/env python3
"""Writes a table of random workloads: shapes that nothing was tuned for.

benchmarks/random_workloads.py random.tsv --seed 7
benchmarks/compare_cpu.py --tables random.tsv --subjects fftw

With --gpu they are large batches of planes and volumes, for compare_gpu.py.
"""

import argparse
import functools
import math
import random
import sys
from pathlib import Path

import workload_table
from workload_table import Row

OPS = ["fftn", "fftn", "ifftn", "rfftn", "rfftn", "irfftn"]
LAYOUTS = ["rows"] * 5 + ["columns", "middle", "padded", "permuted", "stepped"]
FEWEST_POINTS = 2**10
MOST_POINTS = 2**20
LONGEST_LONE_LINE = 2**18
GPU_POINTS = (2**23, 2**25)
GPU_LONGEST = {2: 2048, 3: 256}  # By rank.


def log_uniform(rng: random.Random, low: float, high: float) -> int:
    return int(low * (max(high + 1, low) / low) ** rng.random())


def draw_length(rng: random.Random, shortest: int, longest: float) -> int:
    """Mostly powers of two and products of primes up to 7, as in practice."""
    length = log_uniform(rng, shortest, longest)
    kind = rng.random()
    if kind < 0.45:
        return max(shortest, 1 << round(math.log2(length)))
    while kind < 0.85 and 210**32 % length != 0:
        length += 1
    return length


def strides_for(layout: str, shape: list[int]) -> list[int]:
    order = list(reversed(range(len(shape))))
    if layout == "permuted":
        order[:2] = order[1], order[0]
    strides = [0] * len(shape)
    stride = 2 if layout == "stepped" else 1
    for dim in order:
        strides[dim] = stride
        stride *= shape[dim]
    return strides


def draw_row(rng: random.Random, number: int, shortest: int, gpu: bool) -> Row:
    op, layout = rng.choice(OPS), rng.choice(LAYOUTS)
    if gpu:
        rank = rng.choice([2, 2, 3])
        points, longest = log_uniform(rng, *GPU_POINTS), float(GPU_LONGEST[rank])
    else:
        rank = rng.choice([1, 1, 1, 2, 2, 3])
        points = log_uniform(rng, FEWEST_POINTS, MOST_POINTS)
        longest = min(points, 2 * points ** (1 / rank))
    lengths = [draw_length(rng, shortest, longest) for _ in range(rank)]
    batch = max(1, points // math.prod(lengths))

    extents = [*lengths[:-1], lengths[-1] // 2 + 1] if op == "irfftn" else lengths
    if layout == "padded":
        extents = [(extent + 1) // 2 for extent in extents]
    before = {"columns": 1, "middle": log_uniform(rng, 1, batch)}.get(layout, batch)
    shape = [before, *extents] + ([batch // before] if batch >= 2 * before else [])
    return make_row(rng, number, (op, layout), shape, lengths)


def make_row(
    rng: random.Random, number: int, kind: tuple[str, str], shape: list[int], lengths: list[int]
) -> Row:
    op, layout = kind
    types = ("f32", "f64") if op == "rfftn" else ("c64", "c128")
    dtype = types[rng.random() < 0.3]
    text = "x".join(map(str, shape))
    return {
        "name": f"{number}_{op}_{layout}_{dtype}_{text}",
        "group": layout,
        "op": op,
        "dtype": dtype,
        "shape": text,
        "strides": "x".join(map(str, strides_for(layout, shape))),
        "axes": ",".join(map(str, range(1, len(lengths) + 1))),
        "lengths": ",".join(map(str, lengths)),
        "norm": "backward",
    }


def draw_lone_line(rng: random.Random, number: int, shortest: int) -> Row:
    op, length = rng.choice(OPS), draw_length(rng, shortest, LONGEST_LONE_LINE)
    shape = [length // 2 + 1 if op == "irfftn" else length]
    return make_row(rng, number, (op, "rows"), [1, *shape], [length])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("table", type=Path, metavar="TSV")
    add("--seed", type=int, default=1)
    add("--rows", type=int, default=100)
    add("--shortest", type=int, default=16, help="the least length of an axis")
    add("--lone", action="store_true", help="draws single contiguous lines")
    add("--gpu", action="store_true", help="draws large transforms of several axes")
    args = parser.parse_args()
    if args.shortest < 2:
        parser.error(f"--shortest is {args.shortest}, but must be at least 2")
    rng = random.Random(args.seed)
    draw = draw_lone_line if args.lone else functools.partial(draw_row, gpu=args.gpu)
    workload_table.write(args.table, [draw(rng, i, args.shortest) for i in range(args.rows)])


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"random_workloads.py: {error}")

#!/usr/bin/env python3
"""Times ndfft beside oneMKL, FFTW, Eigen and scipy.fft, and prints the comparison as Markdown.

It needs NumPy and SciPy, unless --subjects leaves scipy out. oneMKL is timed if --mkl names a
library that has it. A row whose result is wrong is named on stderr, and the exit status is then 1.

    benchmarks/compare_cpu.py
    benchmarks/compare_cpu.py --mkl $CONDA_PREFIX/lib/libmkl_rt.so
    benchmarks/compare_cpu.py --subjects fftw --threads 1 2 --rows 'fft2d|cube'
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import workload_table
from workload_table import Row

HERE = Path(__file__).resolve().parent
TABLES = [HERE / "cpu_workloads.tsv", HERE / "cpu_workloads_other.tsv"]
# Each subject's heading, and the one of ours whose time its own is divided by.
SUBJECTS = {
    "mkl": ("MKL", "ndfft"),
    "fftw": ("FFTW", "ndfft"),
    "scipy": ("SciPy", "allocating"),
    "f16": ("f16", "ndfft"),
    "bf16": ("bf16", "ndfft"),
    "eigen": ("Eigen", "ndfft"),
}

# Microseconds, by row and thread count, and then by subject.
Times = dict[tuple[str, int], dict[str, float]]


def build_program() -> Path:
    target = "//benchmarks/cpu:cpu_benchmark"
    subprocess.run([HERE.parent / "tools/bazel", "build", target], cwd=HERE.parent, check=True)
    return HERE.parent / "bazel-bin/benchmarks/cpu/cpu_benchmark"


def time_row(args: argparse.Namespace, row: Row, threads: int) -> dict[str, float]:
    """Returns nothing if the row fails."""
    ours = ["allocating" if subject == "scipy" else subject for subject in args.subjects]
    with tempfile.NamedTemporaryFile(suffix=".tsv") as table:
        workload_table.write(Path(table.name), [row])
        command = [
            args.program,
            f"--table={table.name}",
            f"--subjects={','.join(['ndfft', *ours])}",
            f"--threads={threads}",
            f"--turns={args.turns}",
            f"--mkl={args.mkl}",
            "--benchmark_format=json",
        ]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    run = json.loads(output)["benchmarks"][0] if output else {}
    if "ndfft" not in run:
        print(f"{row['name']}: {run.get('error_message', 'no result')}", file=sys.stderr)
        return {}
    times = {name: run[name] for name in ["plan", "ndfft", *ours] if name in run}
    if "scipy" in args.subjects:
        import cpu_peers  # noqa: PLC0415 - so that the other subjects need no SciPy.

        if scipy := cpu_peers.time_scipy(row, threads, args.turns):
            times["scipy"] = scipy
    return times


def print_table(args: argparse.Namespace, times: Times, threads: int) -> None:
    """Prints our time, and each subject's as a multiple of it."""
    fewest = args.threads[0]
    ratios: dict[str, dict[str, float]] = {}
    rows = {name: row for (name, count), row in times.items() if count == threads and row}
    for subject in args.subjects:
        heading, base = SUBJECTS[subject]
        ratios[heading] = {n: r[subject] / r[base] for n, r in rows.items() if subject in r}
    for subject in ("ndfft", "mkl", "fftw") if threads != fewest else ():
        ratios[f"{subject} speed-up over {fewest}"] = {
            name: times[name, fewest][subject] / row[subject]
            for name, row in rows.items()
            if subject in row and subject in times[name, fewest]
        }
    ratios = {heading: column for heading, column in ratios.items() if column}

    lines = [["Row", "Plan, µs", "ndfft, µs", *ratios], ["---", *["---:"] * (2 + len(ratios))]]
    for name, row in rows.items():
        cells = [f"{column[name]:.2f}" if name in column else "" for column in ratios.values()]
        digits = 2 if row["ndfft"] < 100 else 0
        lines.append([name, f"{row['plan']:.0f}", f"{row['ndfft']:.{digits}f}", *cells])
    means = [f"**{statistics.geometric_mean(c.values()):.2f}**" for c in ratios.values()]
    lines.append(["**geometric mean**", "", "", *means])
    print("".join(f"| {' | '.join(cells)} |\n" for cells in lines), flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--tables", nargs="+", type=Path, default=TABLES, metavar="TSV")
    add("--rows", default="", metavar="REGEX", help="keeps the rows whose GROUP/NAME has a match")
    add("--subjects", nargs="*", choices=SUBJECTS, default=[s for s in SUBJECTS if s != "mkl"])
    add("--mkl", metavar="LIBRARY", help="libmkl_rt.so, or the libtorch_cpu.so of PyPI's PyTorch")
    add("--threads", nargs="+", type=int, default=[1])
    add("--turns", type=int, default=7, help="how often each subject gets its turn")
    add("--program", type=Path, help="a cpu_benchmark that is built already")
    args = parser.parse_args()
    if args.mkl is None and "mkl" in args.subjects:
        parser.error("the subject mkl needs --mkl")
    if args.mkl is not None and "mkl" not in args.subjects:
        args.subjects.insert(0, "mkl")
    return args


def main() -> int:
    args = parse_arguments()
    tables = workload_table.select(args.tables, args.rows)
    args.program = (args.program or build_program()).absolute()
    failed = False
    for name, rows in tables.items():
        times = {(row["name"], n): time_row(args, row, n) for row in rows for n in args.threads}
        failed |= not all(times.values())
        for threads in args.threads:
            print(f"{name}, {threads} thread(s):\n")
            print_table(args, times, threads)
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, ImportError, re.error, subprocess.CalledProcessError) as error:
        sys.exit(f"compare_cpu.py: {error}")

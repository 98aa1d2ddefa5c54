#!/usr/bin/env python3
"""Times ndfft beside raw cuFFT, VkFFT, PyTorch, CuPy and JAX, and prints the comparison.

It writes figures.tsv, report.md, chart.svg and log.txt to the output folder. If a measurement
fails, the rest still run, the report names it, and the exit status is 1.

    benchmarks/compare_gpu.py                                 # everything
    benchmarks/compare_gpu.py --parts default peers --rows 'rows_|cube'
    benchmarks/compare_gpu.py --parts default fused --reuse earlier/figures.tsv
    benchmarks/compare_gpu.py --parts --reuse earlier/figures.tsv   # only draws
    benchmarks/compare_gpu.py --bundle dist   # dist/compare_gpu.py then needs no Bazel
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import figures
import gpu_chart
import gpu_report
import workload_table
from figures import ABOUT, RUN, Figures
from workload_table import Row

HERE = Path(__file__).resolve().parent
TABLES = [HERE / "gpu_workloads.tsv", HERE / "gpu_workloads_other.tsv"]
PARTS = {
    "default": "the tables, with default options",
    "fused": "the tables, with kFused",
    "cufft": "the rows that one unscaled call to cuFFT can do",
    "peers": "the tables in the peers, and the memory floor",
    "operators": "convolution, spectrogram and modes, beside PyTorch",
    "round_trip": "the classic group from host to host, beside PyTorch and the CPU",
    "precision": "half beside single precision",
    "enqueue": "the host time of a call",
    "first_plan": "each plan of the first table in a new process, cold and then warm",
    "clips": "the kernels compiled for 200 random lengths",
}
CASES_FAILED = 4  # gpu_benchmark's exit status. The figures then name the cases.
MAX_PROCESSES = 8  # For one group of parts. More crashes than that have a common cause.
# The later groups run kernels while they prepare, where a fault would cost the whole group.
GROUPS = [["default", "fused", "cufft", "round_trip"], ["operators"], ["precision", "enqueue"]]


def find_program() -> Path:
    """Returns the bundled gpu_benchmark, or builds the checkout's."""
    if (HERE / "gpu_benchmark").exists():
        return HERE / "gpu_benchmark"
    build = [str(HERE.parent / "tools/bazel"), "build", "//benchmarks/gpu:gpu_benchmark"]
    subprocess.run(build, cwd=HERE.parent, check=True)
    return HERE.parent / "bazel-bin/benchmarks/gpu/gpu_benchmark"


def bundle(folder: Path) -> None:
    subprocess.run([HERE.parent / "tools/bundle", folder, find_program()], check=True)
    for file in [*HERE.glob("*.py"), *TABLES]:
        shutil.copy(file, folder)


@dataclass(frozen=True)
class Runner:
    """Starts the programs. They add to `out`/figures.tsv as they go."""

    args: argparse.Namespace
    scratch: Path

    @property
    def figures(self) -> Path:
        return Path(self.args.out, "figures.tsv")

    def start(self, name: str, command: list[str], **environment: str) -> int:
        """Returns the exit status. A process that stops adding figures is killed."""
        began = time.monotonic()
        figures.append(self.figures, RUN, name, status="running")
        with subprocess.Popen(
            command,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            output = None
            while output is None:
                size = self.figures.stat().st_size
                try:
                    output, _ = process.communicate(timeout=self.args.patience)
                except subprocess.TimeoutExpired:
                    if self.figures.stat().st_size == size:
                        process.kill()
        status, seconds = process.returncode, time.monotonic() - began
        with Path(self.args.out, "log.txt").open("a", encoding="utf-8") as log:
            log.write(f"== {name}: exit status {status} after {seconds:.1f} s\n{output}\n")
        last_words = "".join(output.strip().splitlines()[-1:])[:300]
        outcome = "ok" if status in (0, CASES_FAILED) else f"exit status {status}: {last_words}"
        figures.append(self.figures, RUN, name, status=outcome)
        return status

    def table(self, rows: list[Row]) -> str:
        path = Path(tempfile.mkdtemp(dir=self.scratch), "selected_rows.tsv")
        workload_table.write(path, rows)
        return str(path)

    def benchmark(self, parts: list[str], rows: list[Row]) -> list[str]:
        return [
            str(self.args.program),
            f"--parts={','.join(parts)}",
            f"--table={self.table(rows)}",
            f"--figures={self.figures}",
            *self.args.flag,
        ]

    def run_ours(self, parts: list[str], rows: list[Row]) -> None:
        """After a crash, a new process takes the cases that no earlier one began."""
        command, start = self.benchmark(parts, rows), self.figures.stat().st_size
        begun: list[str] = []
        for _ in range(MAX_PROCESSES):
            skip = [f"--benchmark_filter=-^({'|'.join(begun)})/"] if begun else []
            if self.start(",".join(parts), command + skip) in (0, CASES_FAILED):
                return
            added = self.figures.read_bytes()[start:].decode()
            cases = re.findall(rf"^(?!{RUN}\t)(.*)\t(.*)\tstatus\trunning$", added, re.MULTILINE)
            if len(cases) == len(begun):
                return
            begun = [re.escape(f"{row}/{subject}") for row, subject in cases]

    def run_peers(self, rows: list[Row]) -> None:
        parts, peers = self.args.parts, self.args.peers
        extras = [f"--{p}" for p in ("operators", "round_trip") if p in parts and "torch" in peers]
        subjects = ["floor", *peers] if "peers" in parts else []
        if extras or subjects:
            script = [sys.executable, str(HERE / "gpu_peers.py")]
            arguments = [self.table(rows), str(self.figures), *extras, "--peers", *subjects]
            self.start("gpu_peers", script + arguments)

    def run_alone(self, part: str, rows: list[Row]) -> None:
        """Runs a part with a kernel cache for these rows alone, and with CUDA's own off."""
        name = "clips" if part == "clips" else rows[0]["name"]
        cache = self.scratch / "caches" / name
        command = self.benchmark([part], rows)
        self.start(f"{part} {name}", command, NDFFT_CACHE=str(cache), CUDA_CACHE_DISABLE="1")

    def run(self, tables: dict[str, list[Row]]) -> None:
        for table, rows in tables.items():
            for row in rows:
                figures.append(self.figures, row["name"], ABOUT, table=table, group=row["group"])
        if self.args.flag:
            flags = f"gpu_benchmark ran with {' '.join(self.args.flag)}"
            figures.append(self.figures, RUN, ABOUT, flags=flags)
        everything = [row for rows in tables.values() for row in rows]
        for group in GROUPS:
            if parts := [part for part in group if part in self.args.parts]:
                self.run_ours(parts, everything)
        self.run_peers(everything)
        if "clips" in self.args.parts:
            self.run_alone("clips", everything)
        for part in ("cold_plan", "warm_plan") if "first_plan" in self.args.parts else ():
            first = next(iter(tables.values()))
            with ThreadPoolExecutor(self.args.jobs) as pool:
                list(pool.map(self.run_alone, [part] * len(first), [[row] for row in first]))


def report(folder: Path) -> int:
    found = Figures(folder / "figures.tsv")
    text = gpu_report.render(found)
    (folder / "report.md").write_text(text, encoding="utf-8")
    if tables := list(gpu_report.results_by_table(found).values()):
        chart = gpu_chart.render(tables[0], found.text(RUN, ABOUT, "card") or "Unknown card")
        (folder / "chart.svg").write_text(chart, encoding="utf-8")
    print(text, end="")
    return 1 if found.failures() else 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="parts:\n" + "".join(f"  {name:12}{text}\n" for name, text in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--out", type=Path, default=Path("gpu_figures"), help="the output folder")
    add("--parts", nargs="*", choices=PARTS, default=list(PARTS), metavar="PART")
    add("--peers", nargs="*", choices=gpu_report.PEERS, default=gpu_report.PEERS)
    add("--tables", nargs="+", type=Path, default=TABLES, metavar="TSV")
    add("--rows", default="", metavar="REGEX", help="keeps the rows whose GROUP/NAME has a match")
    add("--reuse", type=Path, metavar="TSV", help="earlier figures, for what is not measured now")
    add("--jobs", type=int, default=max(1, (os.cpu_count() or 1) // 4), help="for first_plan")
    add("--patience", type=float, default=60, help="seconds with no new figure that mean a hang")
    add("--program", type=Path, help="a gpu_benchmark that is built already")
    add("--flag", action="append", default=[], help="for gpu_benchmark, as in --flag=--calls=5")
    add("--bundle", type=Path, metavar="FOLDER", help="only makes a copy that runs anywhere")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    if args.bundle:
        bundle(args.bundle)
        return 0
    tables = workload_table.select(args.tables, args.rows)
    earlier = args.reuse.read_bytes() if args.reuse else b""
    if set(args.parts) - {"peers"}:
        args.program = (args.program or find_program()).absolute()
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "figures.tsv").write_bytes(earlier)
    (args.out / "log.txt").write_bytes(b"")
    if args.parts:
        with tempfile.TemporaryDirectory() as scratch:
            runner = Runner(args, Path(scratch))
            if args.reuse:
                figures.append(
                    runner.figures, RUN, ABOUT, reuse="Some figures are an earlier run's"
                )
            runner.run(tables)
    return report(args.out)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, re.error, subprocess.CalledProcessError) as error:
        sys.exit(f"compare_gpu.py: {error}")

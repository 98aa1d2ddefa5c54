"""Turns figures into Markdown that also reads well in a terminal."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from figures import ABOUT, RUN, Figures

FRAMEWORKS = ("torch", "cupy", "jax")
PEERS = (*FRAMEWORKS, "vkfft")

Number = float | None


def ratio(above: Number, below: Number) -> Number:
    return None if above is None or not below else above / below


@dataclass(frozen=True)
class Result:
    """One row of a workload table, in microseconds."""

    name: str
    group: str
    default: Number
    fused: Number
    cufft: Number
    floor: Number
    peer: Number
    peer_name: str
    vkfft: Number

    @property
    def speed_up(self) -> Number:
        return ratio(self.peer, self.default)


def result(figures: Figures, row: str) -> Result:
    times = [(us, peer) for peer in FRAMEWORKS if (us := figures.number(row, peer))]
    peer, peer_name = min(times) if times else (None, "-")
    default, fused, cufft, floor, vkfft = (
        figures.number(row, subject) for subject in ("default", "fused", "cufft", "floor", "vkfft")
    )
    group = figures.text(row, ABOUT, "group")
    return Result(row, group, default, fused, cufft, floor, peer, peer_name, vkfft)


def results_by_table(figures: Figures) -> dict[str, list[Result]]:
    """Leaves out the rows that we did not try."""
    tables: dict[str, list[Result]] = {}
    for row in figures.rows(ABOUT):
        if any((row, subject) in figures.cases for subject in ("default", "fused", "cufft")):
            tables.setdefault(figures.text(row, ABOUT, "table"), []).append(result(figures, row))
    return tables


def cell(value: Number, spec: str = ".1f", unit: float = 1) -> str:
    return "-" if value is None else format(value / unit, spec)


def section(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table whose first column is text and the rest figures. Empty if it has no rows."""
    lines = [header, *rows]
    if len(lines) == 1:
        return ""
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    text = f"### {title}\n\n"
    for first, *rest in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        text += f"| {' | '.join(cells)} |\n"
    return text


def row_times(table: str, results: list[Result]) -> str:
    return section(
        f"{table}: microseconds per call",
        ["row", "ndfft", "kFused", "raw cuFFT", "VkFFT", "best peer", "which", "floor", "speed-up"],
        (
            [
                r.name,
                *map(cell, (r.default, r.fused, r.cufft, r.vkfft, r.peer)),
                r.peer_name,
                cell(r.floor),
                cell(r.speed_up, ".2f"),
            ]
            for r in results
        ),
    )


def geometric_mean(ratios: list[Number]) -> str:
    """Says how many rows count, unless all do."""
    known = [value for value in ratios if value]
    if not known:
        return "-"
    count = f"({len(known)} of {len(ratios)}) " if len(known) < len(ratios) else ""
    return f"{count}{statistics.geometric_mean(known):.2f}"


def group_means(table: str, results: list[Result]) -> str:
    groups = {r.group: [other for other in results if other.group == r.group] for r in results}
    return section(
        f"{table}: geometric means of the ratios of times",
        [
            "group",
            "peer/ndfft",
            "peer/kFused",
            "lowest",
            "raw cuFFT/ndfft",
            "VkFFT/ndfft",
            "ndfft/floor",
        ],
        (
            [
                group,
                geometric_mean([r.speed_up for r in rows]),
                geometric_mean([ratio(r.peer, r.fused) for r in rows]),
                cell(min((r.speed_up for r in rows if r.speed_up), default=None), ".2f"),
                geometric_mean([ratio(r.cufft, r.default) for r in rows]),
                geometric_mean([ratio(r.vkfft, r.default) for r in rows]),
                geometric_mean([ratio(r.default, r.floor) for r in rows]),
            ]
            for group, rows in [*groups.items(), ("all", results)]
        ),
    )


def versus(figures: Figures, row: str, ours: str, theirs: str) -> list[str]:
    times = figures.number(row, ours), figures.number(row, theirs)
    return [row, *map(cell, times), cell(ratio(times[1], times[0]), ".2f")]


def operators(figures: Figures) -> str:
    return section(
        "Operators: microseconds per call",
        ["row", "ndfft", "PyTorch", "speed-up"],
        (
            versus(figures, row, "default", "torch")
            for row in figures.rows("default")
            if (row, ABOUT) not in figures.cases
        ),
    )


def round_trips(figures: Figures) -> str:
    return section(
        "From host memory to host memory: microseconds per call",
        ["row", "ndfft", "PyTorch", "speed-up", "ndfft on the CPU"],
        (
            [
                *versus(figures, row, "round_trip", "torch_round_trip"),
                cell(figures.number(row, "cpu")),
            ]
            for row in figures.rows("round_trip")
        ),
    )


def precision(figures: Figures) -> str:
    row = "precision_2048x1024"
    return section(
        "Half and single precision, 2048 x 1024",
        ["type", "microseconds", "relative L2 error"],
        (
            [
                dtype,
                cell(figures.number(row, dtype)),
                cell(figures.number(row, dtype, "error"), ".1e"),
            ]
            for dtype in ("c64", "c32")
            if (row, dtype) in figures.cases
        ),
    )


def memory(figures: Figures) -> str:
    def megabytes(row: str, subject: str, metric: str) -> str:
        return cell(figures.number(row, subject, metric), unit=1e6)

    def is_oversized(row: str) -> bool:
        scratch = figures.number(row, "default", "workspace_bytes") or 0
        return scratch > (figures.number(row, "default", "larger_operand_bytes") or 0)

    return section(
        "Memory in MB: the resized group, and each row whose scratch exceeds both operands",
        ["row", "scratch", "larger operand", "ndfft's peak", "PyTorch's peak"],
        (
            [
                row,
                megabytes(row, "default", "workspace_bytes"),
                megabytes(row, "default", "larger_operand_bytes"),
                megabytes(row, "default", "peak_bytes"),
                megabytes(row, "torch", "peak_bytes"),
            ]
            for row in figures.rows("default")
            if figures.text(row, ABOUT, "group") == "resized" or is_oversized(row)
        ),
    )


def host_costs(figures: Figures) -> str:
    lines = [
        [f"{call} returns in (microseconds)", cell(us, ".2f")]
        for call in ("ExecuteInto", "Fft", "empty_launch")
        if (us := figures.number("enqueue", call))
    ]
    for subject, caches in ("cold_plan", "empty caches"), ("warm_plan", "a warm disk cache"):
        times = [us for row in figures.rows(subject) if (us := figures.number(row, subject))]
        for name, summary in ("median", statistics.median), ("longest", max):
            if times:
                label = f"First plan with {caches}, {name} of {len(times)} rows (ms)"
                lines.append([label, cell(summary(times), unit=1e3)])
    if (kernels := figures.number("clips", "Rfft", "kernels_compiled")) is not None:
        lines.append(["Kernels compiled for 200 clips of random lengths", cell(kernels, ".0f")])
    return section("Costs on the host", ["what", "figure"], lines)


def render(figures: Figures) -> str:
    tables = results_by_table(figures).items()
    failures = "".join(f"- {failure}\n" for failure in figures.failures())
    sections = [
        *(row_times(*table) for table in tables),
        memory(figures),
        operators(figures),
        round_trips(figures),
        precision(figures),
        host_costs(figures),
        *(group_means(*table) for table in tables),
        "".join(f"{fact}.\n" for fact in figures.cases.get((RUN, ABOUT), {}).values()),
        failures and f"### Failures\n\n{failures}",
    ]
    return "\n".join(filter(None, sections))

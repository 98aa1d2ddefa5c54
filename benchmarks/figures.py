"""The raw figures of the GPU benchmarks.

A file of figures has one per line, as four tab-separated cells:

    rows_1024   torch   us   185.9

They are the row, the subject that ran it, the metric and the value. The metric "status" is
"running" before a measurement, and then "ok", "skipped" or the error. Programs only ever append,
so a crash loses nothing, and a later measurement replaces an earlier one.
"""

from pathlib import Path

# The subject whose metrics describe a row, and the row that describes the run.
ABOUT = "about"
RUN = "run"


def append(path: Path, row: str, subject: str, **metrics: float | str) -> None:
    with path.open("a", encoding="utf-8") as file:
        for metric, value in metrics.items():
            file.write(f"{row}\t{subject}\t{metric}\t{' '.join(str(value).split())}\n")


class Figures:
    def __init__(self, path: Path) -> None:
        self.cases: dict[tuple[str, str], dict[str, str]] = {}
        for line in path.read_text(encoding="utf-8-sig").splitlines():
            if not line.strip():
                continue
            cells = line.split("\t")
            if len(cells) != 4:
                raise ValueError(f"{path}: {line!r} is not four tab-separated cells")
            row, subject, metric, value = cells
            if (metric, value) == ("status", "running"):
                self.cases[row, subject] = {}
            self.cases.setdefault((row, subject), {})[metric] = value

    def text(self, row: str, subject: str, metric: str) -> str:
        return self.cases.get((row, subject), {}).get(metric, "")

    def number(self, row: str, subject: str, metric: str = "us") -> float | None:
        value = self.text(row, subject, metric)
        return float(value) if value and self.text(row, subject, "status") == "ok" else None

    def rows(self, subject: str) -> list[str]:
        return [row for row, other in self.cases if other == subject and row != RUN]

    def failures(self) -> list[str]:
        return [
            f"{row}/{subject}: {'its process died or hung' if status == 'running' else status}"
            for (row, subject), metrics in self.cases.items()
            if (status := metrics.get("status", "ok")) not in ("ok", "skipped")
        ]

"""Reads and writes the tables that workload.h describes. Only workload.cc judges the cells."""

import re
from pathlib import Path

COLUMNS = ["name", "group", "op", "dtype", "shape", "strides", "axes", "lengths", "norm"]

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    lines = [
        (number, [cell.strip() for cell in line.strip().split("\t")])
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    if not lines or lines[0][1] != COLUMNS:
        raise ValueError(f"{path}: the header must be, with tabs between: {' '.join(COLUMNS)}")
    for number, cells in lines:
        if len(cells) != len(COLUMNS):
            raise ValueError(f"{path}: line {number} has {len(cells)} cells, not {len(COLUMNS)}")
    return [dict(zip(COLUMNS, cells, strict=True)) for _, cells in lines[1:]]


def select(paths: list[Path], pattern: str) -> dict[str, list[Row]]:
    """Returns the rows whose GROUP/NAME has a match, by the name of their file."""
    tables = {}
    for path in paths:
        rows = read(path)
        if rows := [row for row in rows if re.search(pattern, f"{row['group']}/{row['name']}")]:
            tables[path.name] = rows
    if not tables:
        raise ValueError(f"--rows is {pattern!r}, which matches no row")
    return tables


def write(path: Path, rows: list[Row]) -> None:
    lines = [COLUMNS, *([row[column] for column in COLUMNS] for row in rows)]
    path.write_text("".join("\t".join(cells) + "\n" for cells in lines), encoding="utf-8")

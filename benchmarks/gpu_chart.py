"""Draws each row's speed-up over the best peer as an SVG bar chart."""

import itertools
import math
from html import escape

from gpu_report import Result, ratio

WIDTH, LEFT, RIGHT, TOP = 860, 290, 40, 84
PITCH, BAR, GROUP_GAP = 15, 11, 9
FASTER, SLOWER, ROOM, GREY = "#1f6fb2", "#d1603d", "#dfe6ec", "#5b6670"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(words)}</text>'


def bar(y: int, end: float, colour: str) -> str:
    return f'<rect x="{LEFT}" y="{y}" width="{end - LEFT:.1f}" height="{BAR}" fill="{colour}"/>'


def render(results: list[Result], card: str) -> str:
    longest = math.ceil(max((r.speed_up or 0 for r in results), default=0) + 0.5)

    def x(speed_up: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * min(speed_up, longest) / longest

    marks, y = [], TOP
    for group, rows in itertools.groupby(results, lambda r: r.group):
        marks.append(text(16, y + 10, group, 'font-weight="bold"'))
        for r in rows:
            value = r.speed_up or 0
            marks += [
                text(LEFT - 8, y + 10, r.name, 'text-anchor="end"'),
                bar(y, x(ratio(r.peer, r.floor) or 0), ROOM),
                bar(y, x(value), FASTER if value >= 1 else SLOWER),
                text(x(max(value, 1)) + 5, y + 10, f"{value:.2f}" if value else "no figure"),
            ]
            y += PITCH
        y += GROUP_GAP

    title = "Speed-up over the best of PyTorch, CuPy and JAX"
    legend = f"{card}. A grey bar ends at the memory floor, or at the edge."
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 8}" width="{WIDTH}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="11" fill="#1c2329">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 28, title, 'font-size="17" font-weight="bold"'),
        text(16, 47, legend, f'fill="{GREY}"'),
        *(
            text(x(tick), TOP - 10, f"{tick}\N{MULTIPLICATION SIGN}", 'text-anchor="middle"')
            for tick in range(1, longest + 1)
        ),
        *marks,
        f'<path d="M{x(1):.1f} {TOP - 6}V{y - GROUP_GAP}" stroke="#1c2329"/>',
        "</svg>",
    ]
    return "\n".join(lines) + "\n"

"""Draws each figure against its target, as SVG."""
import math
from html import escape
from typing import Sequence

from rows import Row, margin

LABEL_WIDTH, PLOT_WIDTH, FIGURE_WIDTH = 480, 340, 170
TOP, STEP = 56, 20
LOWEST, HIGHEST = -2, 3  # powers of two
COLORS = {"MISSED": "#c8402f", "met": "#5b8fd0", "aim met": "#1f4f8f"}


def _x(times: float) -> float:
    power = min(max(math.log2(max(times, 1e-9)), LOWEST), HIGHEST)
    return round(LABEL_WIDTH + PLOT_WIDTH * (power - LOWEST) / (HIGHEST - LOWEST), 1)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x: float, top: float, bottom: float, color: str, width: int = 1) -> str:
    return f'<path d="M{x} {top}V{bottom}" stroke="{color}" stroke-width="{width}"/>'


def _bar(row: Row, y: int) -> list[str]:
    left, right = sorted((_x(1), _x(margin(row.figure, row.must))))
    label = f"{row.measure}, against {row.peer}" if row.peer else row.measure
    parts = [_text(LABEL_WIDTH - 10, y + 14, label, "end"),
             f'<rect x="{left}" y="{y + 4}" width="{max(right - left, 2):.1f}" height="12"'
             f' fill="{COLORS[row.verdict()]}"/>',
             _text(LABEL_WIDTH + PLOT_WIDTH + 10, y + 14, row.shown())]
    if row.aim:
        aim = _x(margin(float(row.aim.lstrip("<>=")), row.must))
        parts.append(_line(aim, y + 1, y + STEP - 1, "#e09a1a", 3))
    return parts


def chart(rows: Sequence[Row]) -> str:
    rows = [row for row in rows if row.must]
    width, bottom = LABEL_WIDTH + PLOT_WIDTH + FIGURE_WIDTH, TOP + STEP * len(rows)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 12}"'
             f' width="{width}" height="{bottom + 12}"'
             ' font-family="sans-serif" font-size="11" fill="#222">',
             '<rect width="100%" height="100%" fill="white"/>',
             _text(LABEL_WIDTH + PLOT_WIDTH / 2, 20,
                   "Each figure against what it must reach. Right is better; orange marks the aim.",
                   "middle")]
    for power in range(LOWEST, HIGHEST + 1):
        x = _x(2 ** power)
        parts += [_line(x, TOP - 4, bottom, "#ddd" if power else "#222"),
                  _text(x, TOP - 10, f"{2 ** power:g}×" if power else "must reach", "middle")]
    for index, row in enumerate(rows):
        parts += _bar(row, TOP + STEP * index)
    return "\n".join(parts) + "\n</svg>\n"

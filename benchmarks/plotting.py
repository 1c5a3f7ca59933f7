"""A line chart as an SVG file of its own, for the docs."""

import math
from collections.abc import Mapping, Sequence
from html import escape

_COLOURS = ("#6b7280", "#b45309", "#2563eb", "#047857")
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 470, 45, 265
_MOST_LEVELS = 7
_LINE_HEIGHT = 16


def plot(title: str, labels: Sequence[object], series: Mapping[str, Sequence[float]]) -> str:
    values = [0, *(value for line in series.values() for value in line)]
    step = math.ceil((max(values) - min(values)) / _MOST_LEVELS) or 1
    low, high = step * math.floor(min(values) / step), step * math.ceil(max(values) / step)
    xs = [_LEFT + (_RIGHT - _LEFT) * n / max(len(labels) - 1, 1) for n in range(len(labels))]

    def y(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low or 1), 1)

    marks = [f'<text x="{_LEFT}" y="24" font-weight="bold">{escape(title)}</text>']
    for level in range(low, high + 1, step):
        marks.append(f'<path d="M{_LEFT} {y(level)}H{_RIGHT}" stroke="{"#ddd" if level else "#777"}"/>')
        marks.append(f'<text x="{_LEFT - 8}" y="{y(level) + 4}" text-anchor="end">{level}</text>')
    for x, label in zip(xs, labels, strict=True):
        marks.append(f'<text x="{x}" y="{_BOTTOM + 22}" text-anchor="middle">{escape(str(label))}</text>')
    # Each name stands at its line's end, or just below the name above it.
    heights, free = {}, -math.inf
    for name in sorted(series, key=lambda name: -series[name][-1]):
        heights[name] = max(y(series[name][-1]) + 4, free)
        free = heights[name] + _LINE_HEIGHT
    for (name, line), colour in zip(series.items(), _COLOURS, strict=False):
        points = " ".join(f"{x},{y(value)}" for x, value in zip(xs, line, strict=True))
        marks.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        marks.append(f'<text x="{_RIGHT + 8}" y="{heights[name]:.1f}" fill="{colour}">{escape(name)}</text>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 620 300" '
        'font-family="sans-serif" font-size="13">\n'
        f'<rect width="620" height="300" fill="white"/>\n{"\n".join(marks)}\n</svg>\n'
    )

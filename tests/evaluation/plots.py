"""Line plots, side by side in one SVG. Lines differ in marker and dash as well as in colour."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

import matplotlib
from matplotlib.figure import Figure

# These have a contrast of about 4:1 with both white and black, so the background can stay clear.
INK = "#777f88"
STYLES: list[dict[str, Any]] = [
    {"color": "#2b7fd4", "marker": "o", "linestyle": "-"},
    {"color": "#c96200", "marker": "s", "linestyle": "--"},
    {"color": "#0d9168", "marker": "^", "linestyle": "-."},
    {"color": "#c2549a", "marker": "D", "linestyle": ":"},
    {"color": INK, "marker": "x", "linestyle": (0, (6, 4))},
]
SETTINGS = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color", "grid.color"], INK),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 11,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "svg.fonttype": "none",
    "svg.hashsalt": "scg",  # so that the same figures give the same file
}


@dataclass
class Line:
    label: str
    xs: list[float]
    means: list[float]
    deviations: list[float]


def line(label: str, xs: list[float], measures: list[Any], scale: float = 1) -> Line:
    means = [scale * measure["mean"] for measure in measures]
    return Line(label, xs, means, [scale * measure["sd"] for measure in measures])


def plot(
    path: Path,
    panels: dict[str, list[Line]],
    labels: tuple[str, str],
    y_range: tuple[float, float],
    x_ticks: Sequence[int],
    x_scale: str = "linear",
) -> None:
    with matplotlib.rc_context(SETTINGS):
        figure = Figure(figsize=(9, 3.5))
        figure.subplots_adjust(left=0.08, right=0.99, top=0.8, bottom=0.15, wspace=0.08)
        row = figure.subplots(1, len(panels), sharey=True)
        for axes, (title, lines) in zip(row, panels.items()):
            for curve, style in zip(lines, STYLES):
                axes.plot(curve.xs, curve.means, label=curve.label, markersize=5, **style)
                lows = [m - d for m, d in zip(curve.means, curve.deviations)]
                highs = [m + d for m, d in zip(curve.means, curve.deviations)]
                axes.fill_between(curve.xs, lows, highs, color=style["color"], alpha=0.15, lw=0)
            axes.set(title=title, xlabel=labels[0], xscale=x_scale, ylim=y_range)
            axes.set_xticks(x_ticks, map(str, x_ticks))
            axes.minorticks_off()
            axes.grid(axis="y", alpha=0.25)
        row[0].set_ylabel(labels[1])
        handles, names = row[0].get_legend_handles_labels()
        figure.legend(handles, names, loc="upper center", ncol=5, frameon=False, handlelength=3)
        figure.savefig(path, transparent=True, metadata={"Date": None})

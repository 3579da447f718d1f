"""A benchmark's figures, each beside what it is measured against, and its target."""

import statistics
import sys
from dataclasses import dataclass
from typing import Iterable, Sequence


@dataclass(frozen=True)
class Costs:
    """The microseconds of CPU that each stage used for one piece of work."""

    work: str
    stages: dict[str, float]


@dataclass(frozen=True)
class Row:
    """The target is for `ours / theirs`: a least ratio or a greatest one. Some rows have none."""

    work: str
    unit: str
    ours: float
    theirs: float
    against: str
    at_least: float | None = None
    at_most: float | None = None
    costs: Costs | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def verdict(self) -> tuple[str, str]:
        if self.at_least is not None:
            return f"≥ {self.at_least:g}", "met" if self.ratio >= self.at_least else "**missed**"
        if self.at_most is not None:
            return f"≤ {self.at_most:g}", "met" if self.ratio <= self.at_most else "**missed**"
        return "", ""


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def spread(numbers: Sequence[float]) -> str:
    low, middle, high = min(numbers), statistics.median(numbers), max(numbers)
    return f"{figure(middle)} ({figure(low)} to {figure(high)})"


def percentile(numbers: Sequence[float], share: float) -> float:
    return sorted(numbers)[int(share * len(numbers))]


def note(text: str) -> None:
    """Progress, and the detail behind a row."""
    print(f"  {text}", file=sys.stderr, flush=True)


def table(lines: Sequence[Sequence[str]], alignments: str) -> str:
    """In Markdown, padded so that it reads in a terminal too."""
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    rule = ["-" * (w - 1) + (":" if a == ">" else "-") for a, w in zip(alignments, widths)]
    return "".join(
        f"| {' | '.join(f'{c:{a}{w}}' for c, a, w in zip(line, alignments, widths))} |\n"
        for line in (lines[0], rule, *lines[1:])
    )


def rows_table(rows: Iterable[Row]) -> str:
    lines = [("Work", "Unit", "scg", "Other", "Which is", "Ratio", "Target", "")]
    for row in rows:
        figures = figure(row.ours), figure(row.theirs), row.against, figure(row.ratio)
        lines.append((row.work, row.unit, *figures, *row.verdict()))
    return table(lines, "<<>><><<")


def costs_table(columns: Sequence[Costs]) -> str:
    """Leaves out the stages that never come to a hundredth of the whole."""
    totals = [sum(column.stages.values()) for column in columns]
    stages = {
        stage
        for column, total in zip(columns, totals)
        for stage, cost in column.stages.items()
        if cost >= total / 100
    }
    lines = [("µs of CPU", *(column.work for column in columns))]
    for stage in sorted(stages, key=lambda stage: [-c.stages.get(stage, 0) for c in columns]):
        lines.append((stage, *(f"{c.stages.get(stage, 0):,.0f}" for c in columns)))
    lines.append(("all stages", *(f"{total:,.0f}" for total in totals)))
    return table(lines, "<" + ">" * len(columns))


def print_rows(rows: Sequence[Row]) -> None:
    if columns := [row.costs for row in rows if row.costs]:
        print(costs_table(columns))
    print(rows_table(rows))

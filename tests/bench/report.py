"""A benchmark's figures, each beside what it is measured against, and its target."""

import statistics
import sys
from dataclasses import dataclass
from typing import Iterable, Sequence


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

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def verdict(self) -> tuple[str, str]:
        if self.at_least is not None:
            return f">= {self.at_least:g}", "met" if self.ratio >= self.at_least else "MISSED"
        if self.at_most is not None:
            return f"<= {self.at_most:g}", "met" if self.ratio <= self.at_most else "MISSED"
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


def print_columns(lines: Sequence[Sequence[str]], alignments: str) -> None:
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        print("  ".join(f"{c:{a}{w}}" for c, a, w in zip(line, alignments, widths)).rstrip())
    print(flush=True)


def print_rows(rows: Iterable[Row]) -> None:
    lines = [("Work", "", "scg", "other", "", "ratio", "target", "")]
    for row in rows:
        figures = figure(row.ours), figure(row.theirs), row.against, figure(row.ratio)
        lines.append((row.work, row.unit, *figures, *row.verdict()))
    print_columns(lines, "<<>><><<")

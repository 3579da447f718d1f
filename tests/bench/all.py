"""Runs each part of docs/performance.md's table, and prints them together."""

import components
import large
import remote
import rest
import strengths
import throughput
from report import note, print_rows

if __name__ == "__main__":
    rows = []
    for part in (throughput, remote, large, strengths, components, rest):
        note(f"== {part.__name__}")
        rows += part.rows()
    print_rows(rows)

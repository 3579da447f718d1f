"""The CPU time and memory that each stage of a deployment uses, as Linux counts them."""

import os
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Iterator

from harness import Deployment
from report import Costs

SERVERS = ("postgres", "redis")


def children(pid: int) -> list[int]:
    found: list[int] = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, listing.read_text().split())
    return found


def own_seconds(pid: int) -> float:
    """To the nanosecond: the clock is the one that clock_getcpuclockid(3) gives."""
    return time.clock_gettime(~pid << 3 | 2)


def reaped_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


class Meter:
    """Reads the clocks of a deployment's processes, and asks nothing of it while doing so."""

    def __init__(self, deployment: Deployment) -> None:
        services = deployment.json("status")["services"]
        self.kinds: dict[int, str] = {s["pid"]: s["kind"] for s in services if s["pid"]}
        supervisor = Path(f"/proc/{next(iter(self.kinds))}/stat").read_text()
        self.supervisor = int(supervisor.rpartition(")")[2].split()[1])
        self.deployment = deployment

    def backends(self) -> dict[int, str]:
        rows = self.deployment.sql(
            "SELECT pid, substr(application_name, 5) FROM pg_stat_activity "
            "WHERE application_name LIKE 'scg-%'"
        )
        return {pid: f"postgres for {client}" for pid, client in rows}

    def seconds(self) -> dict[tuple[str, int], float]:
        """By stage and process. A child that has ended counts with its parent."""
        clocks = {("supervisor", 0): own_seconds(self.supervisor)}
        for pid, kind in self.kinds.items():
            below = "sandboxes" if kind == "referee" else kind
            clocks[kind, pid] = own_seconds(pid)
            clocks[below, -pid] = reaped_seconds(pid)
            for child in children(pid):
                with suppress(OSError):
                    clocks[below, child] = own_seconds(child)
        return clocks

    @contextmanager
    def running(self) -> Iterator[dict[str, float]]:
        """Yields a table, which has each stage's CPU seconds once the block is over."""
        used: dict[str, float] = defaultdict(float)
        before = self.seconds()
        yield used
        after = self.seconds()
        backends = self.backends()
        for key in before.keys() | after.keys():
            stage, pid = key
            used[backends.get(pid, stage)] += after.get(key, 0) - before.get(key, 0)

    def megabytes(self, field: str) -> float:
        """Of scg's own processes. `field` is Rss, or Pss, which counts a shared page once."""
        ours = [pid for pid, kind in self.kinds.items() if kind not in SERVERS]
        pids = [self.supervisor, *ours, *(child for pid in ours for child in children(pid))]
        texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
        return sum(int(text.partition(f"\n{field}:")[2].split()[0]) for text in texts) * 1024 / 1e6


def costs_of(work: str, used: dict[str, float], count: float) -> Costs:
    """For each of `count` pieces of work."""
    return Costs(work, {stage: 1e6 * seconds / count for stage, seconds in used.items()})

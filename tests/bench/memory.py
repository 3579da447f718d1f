"""Each process's memory, as a million games go by in one lab."""

from collections import defaultdict
from pathlib import Path

from report import table
from scratch import scratch_deployment
from throughput import play_round_robin, push_lab, three_moves
from usage import Meter, children

GAMES = 1_000_000


def own_megabytes(pid: int) -> float:
    """What it has allocated and touched, without files and PostgreSQL's shared buffers."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("\nRssAnon:")[2].partition("kB")[0] or 0) * 1024 / 1e6


def by_kind(meter: Meter) -> dict[str, float]:
    used: dict[str, float] = defaultdict(float)
    for pid, kind in meter.kinds.items():
        used[kind] += own_megabytes(pid)
        if kind == "referee":
            used["sandboxes"] += sum(map(own_megabytes, children(pid)))
    del used["postgres"]
    return used


if __name__ == "__main__":
    with scratch_deployment() as (deployment, scratch):
        options = push_lab(deployment, scratch / "soak", three_moves)
        meter = Meter(deployment)
        games = 0
        lines = []
        while games < GAMES:
            games += play_round_robin(deployment, "soak", "--cycles", 2, *options)[0]
            lines.append((f"{games:,}", *(f"{size:.1f}" for size in by_kind(meter).values())))
        print(table([("MB after", *by_kind(meter)), *lines], ">" * len(lines[0])))

"""Stored games a second, beside the rate at which the same PostgreSQL takes rows by COPY.

A game counts when it is on disk and the strengths and beliefs include it. The settings are the
defaults: the sandbox and fsync are on.
"""

import io
import json
import random
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Callable

from harness import CATALOGUE, Deployment, write_files
from scratch import scratch_deployment

AVATARS = 64
RUNS = 3

THREE_MOVES = """claim Even(c in int[1, 1000]) =
    (exists x in int[0, 9]) (forall y in int[0, 9]) (exists z in int[0, 9]) (x + y + z) mod 2 = 0
"""
COIN_TOSSER = """return {
  propose = function() return { c = math.random(1000) } end,
  position = function() return math.random(2) == 1 and "verifier" or "falsifier" end,
  value = function() return math.random(0, 9) end,
}
"""

# Writes a lab into a folder, and returns the options of its tournament.
Workload = Callable[[Path], list[str]]


def min_basis(folder: Path) -> list[str]:
    """Copies of the house avatars, on 12-node graphs that change with each round."""
    lab = CATALOGUE / "min-basis"
    house = [path.read_text() for path in sorted(lab.glob("avatars/*.lua"))]
    files = {f"avatars/a{i}.lua": house[i % len(house)] for i in range(AVATARS)}
    write_files(folder / "lab", {"lab.scg": (lab / "lab.scg").read_text(), **files})
    dice = random.Random(1)
    for i in range(320):
        edges = [[dice.randrange(12), dice.randrange(12)] for _ in range(14)]
        write_files(folder, {f"graphs/{i}.json": json.dumps({"nodes": 12, "edges": edges})})
    return ["--param", f"g=@{folder / 'graphs'}"]


def three_moves(folder: Path) -> list[str]:
    """The least that a game can be: 1,000 claims, and avatars that choose at random."""
    files = {f"avatars/a{i}.lua": COIN_TOSSER for i in range(AVATARS)}
    write_files(folder / "lab", {"lab.scg": THREE_MOVES, **files})
    return ["--encounters", "20"]


def games_per_second(deployment: Deployment, folder: Path, workload: Workload) -> float:
    options = workload(folder)
    deployment.run("lab", "push", folder / "lab", "--name", folder.name, "--with-avatars")
    start = ["tournament", "start", folder.name, "--format", "round-robin", "--seed", "1"]
    began = time.monotonic()
    games = deployment.json(*start, *options, "--wait")["games"]
    seconds = time.monotonic() - began
    stored = deployment.sql(
        "SELECT count(*) FROM game JOIN lab ON lab.id = lab_id WHERE name = %s AND ended <> 'void'",
        folder.name,
    )
    assert stored == [(games,)], f"{games} games were reported, and {stored} stored"
    print(f"  {folder.name}: {games:,} games in {seconds:.1f} s", file=sys.stderr)
    return float(games / seconds)


def copied_rows_per_second(deployment: Deployment) -> float:
    """1,000 rows of 300 bytes a commit, into a table with a key and two indexes."""
    dice = random.Random(1)
    batches = 200
    rows = "".join(
        f"{dice.randrange(10000)}\t{dice.randrange(10000)}\t{'x' * 300}\n" for _ in range(1000)
    )
    deployment.sql(
        "DROP TABLE IF EXISTS floor;"
        "CREATE TABLE floor (id bigserial PRIMARY KEY, a int, b int, body text);"
        "CREATE INDEX ON floor (a, id); CREATE INDEX ON floor (b, id)"
    )
    with closing(deployment.connect()) as connection:
        began = time.monotonic()
        for _ in range(batches):
            connection.cursor().copy_expert("COPY floor (a, b, body) FROM STDIN", io.StringIO(rows))
            connection.commit()
        return batches * 1000 / (time.monotonic() - began)


def spread(rates: list[float]) -> str:
    return f"{statistics.median(rates):>8,.0f} ({min(rates):,.0f} to {max(rates):,.0f})"


def measure(deployment: Deployment, scratch: Path) -> None:
    rates = {
        name: [
            games_per_second(deployment, scratch / f"{name}-{run}", workload) for run in range(RUNS)
        ]
        for name, workload in [("min-basis", min_basis), ("three-moves", three_moves)]
    }
    floor = [copied_rows_per_second(deployment) for _ in range(RUNS)]
    print(f"Median and range of {RUNS} round robins among {AVATARS} hosted avatars")
    for name, measured in rates.items():
        ratio = statistics.median(measured) / statistics.median(floor)
        print(f"{name:<16}{spread(measured)} stored games a second, {ratio:.2f} of COPY")
    print(f"{'PostgreSQL COPY':<16}{spread(floor)} rows a second")


def main() -> None:
    with scratch_deployment() as (deployment, scratch):
        measure(deployment, scratch)


if __name__ == "__main__":
    main()

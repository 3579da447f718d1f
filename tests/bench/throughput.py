"""Stored games a second, among hosted avatars, beside boardgame.io and PostgreSQL's COPY.

A game counts when it is on disk and the strengths and beliefs include it. The settings are the
defaults: the sandbox and fsync are on.
"""

import io
import json
import random
import statistics
import time
from contextlib import closing
from pathlib import Path
from typing import Callable

from harness import CATALOGUE, Deployment, write_files
from peers import TABLES, boardgame
from report import Costs, Row, note, print_rows, spread
from scratch import scratch_deployment
from usage import Meter, costs_of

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


def push_lab(deployment: Deployment, folder: Path, workload: Workload) -> list[str]:
    """The lab takes the folder's name. Returns the options of its tournament."""
    options = workload(folder)
    deployment.run("lab", "push", folder / "lab", "--name", folder.name, "--with-avatars")
    return options


def play_round_robin(deployment: Deployment, lab: str, *options: object) -> tuple[int, float]:
    """Returns its games, and the seconds until the strengths and beliefs had them all."""
    start = ["tournament", "start", lab, "--format", "round-robin", *options, "--wait"]
    began = time.monotonic()
    tournament = deployment.json(*start, timeout=3600)
    seconds = time.monotonic() - began
    games = tournament["games"]
    stored = deployment.sql(
        "SELECT count(*) FROM game WHERE tournament_id = %s AND ended IN ('leaf', 'resigned')",
        tournament["id"],
    )
    assert stored == [(games,)], f"{games} games were reported, and {stored} played to the end"
    note(f"{lab}: {games:,} games in {seconds:.1f} s")
    return games, seconds


def play_new_lab(deployment: Deployment, folder: Path, workload: Workload) -> tuple[float, Costs]:
    """Returns the games a second, and the cost of one."""
    options = push_lab(deployment, folder, workload)
    with Meter(deployment).running() as used:
        games, seconds = play_round_robin(deployment, folder.name, "--seed", 1, *options)
    return games / seconds, costs_of("A hosted game", used, games)


def games_per_second(deployment: Deployment, folder: Path, workload: Workload) -> float:
    return play_new_lab(deployment, folder, workload)[0]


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


def median_run(deployment: Deployment, folder: Path, workload: Workload) -> tuple[float, Costs]:
    folders = (folder.with_name(f"{folder.name}-{run}") for run in range(RUNS))
    runs = sorted((play_new_lab(deployment, f, workload) for f in folders), key=lambda run: run[0])
    note(f"{folder.name}: {spread([rate for rate, _ in runs])} games/s")
    return runs[RUNS // 2]


def rows() -> list[Row]:
    with scratch_deployment() as (deployment, scratch):
        ours, costs = median_run(deployment, scratch / "three-moves", three_moves)
        basis, _ = median_run(deployment, scratch / "min-basis", min_basis)
        copy = statistics.median(copied_rows_per_second(deployment) for _ in range(RUNS))
    peer = statistics.median(boardgame(TABLES)["games_per_second"] for _ in range(RUNS))
    return [
        Row("hosted avatars", "games/s", ours, peer, "boardgame.io in memory", at_least=20),
        Row("hosted avatars", "games/s", ours, copy, "rows by COPY", at_least=0.25, costs=costs),
        Row("hosted avatars, min-basis", "games/s", basis, copy, "rows by COPY"),
    ]


if __name__ == "__main__":
    print_rows(rows())

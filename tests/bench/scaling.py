"""Games a second with 1 to 32 referees of one slot each, as a share of linear.

Each game makes one call of an extern that waits 10 ms in another worker, so that referees and not
the cores are the limit. What falls short of linear is the cost of the matcher and the bus.
"""

import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from harness import BIN, Deployment, wait_until, write_files
from report import Row, figure, note, print_rows
from scratch import scratch_deployment

COUNTS = (1, 2, 4, 8, 16, 32)
TARGET = 0.9
WARM_UP_S = 2
MEASURED_S = 6
# A round waits for its last match, so several tournaments keep the queue from running dry.
TOURNAMENTS = 10
AVATARS = 10
ENCOUNTERS = 20

# Games on different claims share no call.
LAB = """extern wait(c in int, x in int) in bool from "wait/1"
claim Wait(c in int[1, 1000000000]) = (exists x in int[0, 9]) wait(c, x)
"""
AVATAR = """return {
  propose = function() return { c = math.random(1000000000) } end,
  position = function() return "verifier" end,
  value = function() return %d end,
}
"""
PROGRAM = """import json, sys, time
for line in sys.stdin:
    time.sleep(0.01)
    print('{"id": %d, "value": true}' % json.loads(line)["id"], flush=True)
"""


def start(stack: ExitStack, *command: object) -> None:
    process = subprocess.Popen([str(word) for word in command], stderr=subprocess.DEVNULL)
    stack.callback(process.wait)
    stack.callback(process.terminate)


def push_lab(deployment: Deployment, folder: Path) -> None:
    """Each avatar has a move of its own, so the two test games of an encounter share no call."""
    avatars = {f"avatars/a{i}.lua": AVATAR % i for i in range(AVATARS)}
    lab = write_files(folder / "wait", {"lab.scg": LAB, **avatars})
    deployment.run("lab", "push", lab, "--with-avatars")


def games_per_second(deployment: Deployment) -> float:
    """From one commit of games to another, so that the size of a batch does not count."""

    def games() -> int:
        return int(deployment.sql("SELECT sum(games) FROM tournament")[0][0])

    def next_commit() -> tuple[int, float]:
        before = games()
        return wait_until(lambda: (n := games()) > before and n, "games are stored"), time.time()

    time.sleep(WARM_UP_S)
    first, started = next_commit()
    time.sleep(MEASURED_S)
    last, ended = next_commit()
    return (last - first) / (ended - started)


def rows() -> list[Row]:
    rates: dict[int, float] = {}
    with scratch_deployment("--referees", 0) as (deployment, folder), ExitStack() as stack:
        push_lab(deployment, folder)
        bus = ["--bus", deployment.bus]
        offer = ["--offer", "wait/1", "--slots", max(COUNTS)]
        start(
            stack, BIN / "scg", "worker", "run", *bus, *offer, "--", sys.executable, "-c", PROGRAM
        )
        plan = ["--format", "round-robin", "--cycles", 1000, "--encounters", ENCOUNTERS]
        for _ in range(TOURNAMENTS):
            deployment.run("tournament", "start", "wait", *plan)
        for count in COUNTS:
            for _ in range(count - max(rates, default=0)):
                start(stack, BIN / "scg-referee", *bus, "--slots", 1)
            workers = "SELECT count(*) FROM live_worker"
            wait_until(lambda: deployment.sql(workers) == [(count + 1,)], "all have joined")
            rates[count] = games_per_second(deployment)
            share = rates[count] / (count * rates[1])
            note(f"{count:2} referees: {figure(rates[count])} games/s, {share:.2f} of linear")
        if deployment.sql("SELECT sum(void_games) FROM tournament") != [(0,)]:
            raise RuntimeError("some games were void, so their calls were not all made")
    return [
        Row(f"{n} referees, 10 ms externs", "games/s", rates[n], n * rates[1], "linear", TARGET)
        for n in COUNTS[1:]
    ]


if __name__ == "__main__":
    print_rows(rows())

"""The strengths of 100,000 scholars from 5 million results, beside one pass of openskill.

Our time is all of `scg rank`, with the reading of the file and the printing of the ranking.
"""

import math
import random
import tempfile
import time
from array import array
from pathlib import Path

from harness import Scg
from peers import run_script
from report import Row, print_rows

SCHOLARS, RESULTS = 100_000, 5_000_000


def draw_results() -> tuple["array[int]", "array[int]"]:
    """Winners and losers. The chance of a win follows the two scholars' skills."""
    dice = random.Random(1)
    skills = [dice.lognormvariate(0, 1) for _ in range(SCHOLARS)]
    winners, losers = array("i"), array("i")
    for _ in range(RESULTS):
        one = int(dice.random() * SCHOLARS)
        other = (one + 1 + int(dice.random() * (SCHOLARS - 1))) % SCHOLARS
        won = dice.random() * (skills[one] + skills[other]) < skills[one]
        winners.append(one if won else other)
        losers.append(other if won else one)
    return winners, losers


def error_bound(winners: "array[int]", losers: "array[int]", strengths: list[float]) -> float:
    """The imbalance that is left in the recurrence, summed over all scholars. To first order it
    bounds the sum of all errors; common/rating/strength.c says why."""
    imbalances = [0.5 - strength for strength in strengths]
    for winner, loser in zip(winners, losers):
        flow = (1 - strengths[winner]) * strengths[loser]
        imbalances[winner] += flow
        imbalances[loser] -= flow
    return math.fsum(abs(left) for left, s in zip(imbalances, strengths) if 0 < s < 1)


def rows() -> list[Row]:
    winners, losers = draw_results()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "results.csv"
        file.write_text("winner,loser\n" + "".join(map("{},{}\n".format, winners, losers)))
        began = time.monotonic()
        ranking = Scg(Path(folder)).json("rank", file)["scholars"]
        seconds = time.monotonic() - began
        peer = run_script("rate.js", file)
    strengths = [row["strength"] for row in sorted(ranking, key=lambda row: int(row["name"]))]
    error = error_bound(winners, losers, strengths)
    return [
        Row("strengths of 100,000 scholars", "s", seconds, peer, "openskill", at_most=1),
        Row("  their errors, summed, at most", "", error, 1e-9, "allowed", at_most=1),
    ]


if __name__ == "__main__":
    print_rows(rows())

"""The Algorithms part of the evaluation: the winning house avatars against the best known."""

import csv
import itertools
import math
import random
import re
import resource
import statistics
import sys
from pathlib import Path
from typing import Any

from harness import CATALOGUE, Scg
from page import Page, table, verdict
from study import Study

MOVE_SECONDS = 10

# Breaks a jar exactly when it is dropped from above one rung, which it keeps to itself.
LADDER = """return {
  position = function() return "falsifier" end,
  value = function() return 1 end,
  branch = function(p)
    local safe, rung = %d, 0
    for _, move in ipairs(p.history) do
      if move.point == "HSR.rung" then rung = move.value end
      if move.value == "right" then safe = safe - rung end
    end
    return safe < rung and "left" or "right"
  end,
}"""


def params(**values: object) -> list[str]:
    return [word for name, value in values.items() for word in ("--param", f"{name}={value}")]


def yes_or_no(fact: bool) -> str:
    return "yes" if fact else "**no**"


def find_winner(scg: Scg, folder: Path, lab: str, claims: list[list[str]]) -> tuple[str, str]:
    """Plays a round robin of the house avatars. Gives the winner, and a sentence on the result."""
    print(f"Playing the house avatars of {lab}.", flush=True)
    avatars = sorted(path.stem for path in (CATALOGUE / lab / "avatars").glob("*.lua"))
    lines = ["winner,loser,payoff"]
    for pair in itertools.permutations(avatars, 2):
        for seed, claim in enumerate(claims):
            payoffs = scg.json("play", lab, *pair, *claim, "--seed", seed)["payoff"]
            lines += [f"{pair[seat]},{pair[1 - seat]},{payoffs[seat]}" for seat in (0, 1)]
    (folder / "results.csv").write_text("\n".join(lines))
    board = scg.json("rank", folder / "results.csv")["scholars"]
    strengths = ", ".join(f"`{row['name']}` {row['strength']:.2f}" for row in board)
    return board[0]["name"], f"Strengths after a round robin: {strengths}."


def highest_safe_rung(page: Page, study: Study) -> None:
    scg, folder, lab = study.scg, study.scratch, "highest-safe-rung"
    winner, standings = find_winner(scg, folder, lab, [[]] * study.seeds)

    def play(n: int, k: int, q: int, safe: int) -> Any:
        (folder / "ladder.lua").write_text(LADDER % safe)
        claim = params(n=n, k=k, q=q)
        return scg.json("play", lab, winner, folder / "ladder.lua", *claim, "--seed", 1)["games"]

    rows = []
    for k, q in study.ladders:
        print(f"Hiding the rung from {winner}, with {k} jars and {q} drops.", flush=True)
        n = sum(math.comb(q, breaks) for breaks in range(k + 1))
        found = sum([g["winner"] for g in play(n, k, q, safe)] == ["first"] for safe in range(n))
        denies = len(play(n + 1, k, q, 0)) == 2  # agreeing with the falsifier makes two games
        rows.append([k, q, n, found, yes_or_no(denies), yes_or_no(found == n and denies)])
    headings = ["Jars", "Drops", "Most outcomes", f"`{winner}` finds", "Denies one more", "Optimal"]
    page.fill("highest-safe-rung", f"{standings}\n\n{table(headings, rows)}")


def renumbered(source: Path, target: Path, seed: int) -> Path:
    header, *edges = [line.split() for line in source.read_text().splitlines() if line.strip()]
    numbers = list(range(1, int(header[0]) + 1))
    random.Random(seed).shuffle(numbers)
    lines = [f"{numbers[int(a) - 1]} {numbers[int(b) - 1]} {weight}" for a, b, weight in edges]
    target.write_text("\n".join([" ".join(header), *lines, ""]))
    return target


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def prove_cut(scg: Scg, avatar: str, graph: Path) -> tuple[int, float]:
    """The weight that the avatar claims and the referee confirms, and the CPU time of it all."""
    before = cpu_seconds()
    claim = ["--family", "Cut", *params(g=f"@{graph}"), "--seed", "1"]
    games = scg.json("play", "max-cut", avatar, "novice", *claim)["games"]
    proved = any(g["verifier"] == g["winner"] == "first" and g["ended"] == "leaf" for g in games)
    return games[0]["claim"]["params"]["w"] if proved else 0, cpu_seconds() - before


def max_cut(page: Page, study: Study) -> None:
    scg, folder, data = study.scg, study.scratch, study.public_data / "maxcut"
    if not (data / "expected.tsv").exists():
        note = "SCG_TEST_DATA names no folder with maxcut/expected.tsv: that table stays as it is."
        print(note, file=sys.stderr)
        return
    graphs = list(csv.DictReader((data / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    claims = [["--family", "BestCut", *params(g=f"@{data / g['file']}")] for g in graphs]
    winner, standings = find_winner(scg, folder, "max-cut", claims)
    rows = []
    for graph in graphs:
        print(f"Cutting {graph['file']} with {winner}.", flush=True)
        path, best = data / graph["file"], int(graph["best_known"])
        cuts = [prove_cut(scg, winner, path)] + [
            prove_cut(scg, winner, renumbered(path, folder / "graph.txt", seed))
            for seed in range(study.seeds)
        ]
        weights, seconds = [weight for weight, _ in cuts], max(time for _, time in cuts)
        aim = 1 if graph["file"].startswith("g05") else 0.99
        rows.append(
            [path.name.removesuffix(".txt"), graph["nodes"], graph["edges"], best, weights[0]]
            + [f"{statistics.mean(weights[1:]):.1f} ± {statistics.stdev(weights[1:]):.1f}"]
            + [f"{min(weights) / best:.2%}", f"{seconds:.2f}"]
            + [f"{aim:.0%}: {verdict(min(weights) >= aim * best and seconds < MOVE_SECONDS)}"]
        )
    headings = ["Graph", "Nodes", "Edges", "Best known", f"`{winner}`"]
    headings += [f"Renumbered {study.seeds} ways", "Worst", "CPU s", "Aim"]
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    credits = "; ".join(dict.fromkeys(graph["credit"] for graph in graphs))
    page.fill(
        "max-cut",
        f"{standings}\n\n{table(headings, rows)}\n\n"
        f"Processor: {processor[0] if processor else 'unknown'}. Graphs: {credits}.",
    )

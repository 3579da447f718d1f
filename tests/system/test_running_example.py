"""A graph's smallest basis, settled through all the services, also beside code that misbehaves."""

import csv
import random
import re
import shutil
from pathlib import Path

import pytest

from harness import CATALOGUE, PUBLIC_DATA, write_files

EXPECTED = PUBLIC_DATA / "digraphs" / "expected.tsv"
PUBLIC_GRAPHS = (
    list(csv.DictReader(EXPECTED.read_text().splitlines(), delimiter="\t"))
    if EXPECTED.exists()
    else []
)


@pytest.fixture(scope="module")
def labs(deployment):
    deployment.run("lab", "push", "min-basis", "--with-avatars")
    deployment.run("lab", "push", "dag-sources", "--with-avatars")
    deployment.run("lab", "push", "basis-to-sources")
    return deployment


def smallest_basis(edges):
    """Counts the sets of mutually reachable nodes that no other node reaches, by plain search."""
    before = {node: set() for edge in edges for node in edge}
    for tail, head in edges:
        before[head].add(tail)

    def ancestors(node):
        found, frontier = {node}, {node}
        while frontier := set().union(*(before[v] for v in frontier)) - found:
            found |= frontier
        return frozenset(found)

    above = {node: ancestors(node) for node in before}
    return len({group for group in above.values() if all(above[v] == group for v in group)})


def write_graph(path, edges):
    path.write_text("from,to\n" + "".join(f"{tail},{head}\n" for tail, head in edges))
    return path


def play(deployment, lab, *options):
    return deployment.json(
        "tournament", "start", lab, "--format", "round-robin", *options, "--wait"
    )


def settle(deployment, path, answer):
    """Plays both labs on the graph, checks all that they conclude, and returns the first games."""
    tournament = play(deployment, "min-basis", "--param", f"g=@{path}")
    assert (tournament["state"], tournament["void_games"]) == ("finished", 0)
    games = deployment.export("min-basis", "--tournament", tournament["id"])
    assert len(games) == tournament["games"]
    graph = games[0]["claim"]["params"]["g"]

    beliefs = deployment.json("beliefs", "min-basis")["claims"]
    ours = [b for b in beliefs if b["claim"]["params"]["g"] == graph]
    assert [b["claim"]["params"]["n"] for b in ours if b["status"].endswith("-true")] == [answer]

    def statuses():
        pairs = deployment.json("consistency", "basis-to-sources")["pairs"]
        return [pair["status"] for pair in pairs if pair["source"]["params"]["g"] == graph]

    assert statuses() == ["pending"] * len(ours)
    deployment.run("consistency", "--check", "--max-pending", 0, code=3)
    play(deployment, "dag-sources", "--claims", "pending")
    assert statuses() == ["consistent"] * len(ours)
    deployment.run("consistency", "--check", "--max-pending", 0)

    for lab in ("min-basis", "dag-sources"):
        scholars = {s["name"]: s for s in deployment.json("leaderboard", lab)["scholars"]}
        assert (scholars["expert"]["faults"], scholars["expert"]["rank"]) == (0, 1)
    return games


@pytest.mark.parametrize("nodes", [12, 60, 900])
def test_a_random_graph_is_settled_and_told_by_its_names(labs, tmp_path, nodes):
    rng = random.Random(nodes)
    edges = {(f"v{rng.randrange(nodes)}", f"v{rng.randrange(nodes)}") for _ in range(nodes)}
    edges |= {("ping", "pong"), ("pong", "ping")}  # a source that no in-degree shows
    path = write_graph(tmp_path / f"random-{nodes}.csv", sorted(edges))
    games = settle(labs, path, smallest_basis(edges))

    node_count = len({node for edge in edges for node in edge})
    summary = f"{path.name} [{node_count} nodes, {len(edges)} edges]"
    assert summary in labs.run("beliefs", "min-basis").stdout
    assert summary in labs.run("consistency", "--all").stdout
    assert summary in labs.run("games", "min-basis").stdout
    shown = next(g for g in games if g["moves"] and g["moves"][-1]["point"] == "BasisSize.s")
    story = labs.run("game", shown["id"]).stdout
    assert summary in story and re.search(r's = \{"(v\d+|ping|pong)"', story)


@pytest.mark.parametrize("row", PUBLIC_GRAPHS, ids=[row["file"] for row in PUBLIC_GRAPHS])
def test_a_public_graph_is_settled_in_little_memory(labs, row):
    games = settle(labs, PUBLIC_DATA / "digraphs" / row["file"], int(row["sources"]))
    if int(row["edges"]) > 1000:
        assert list(games[0]["claim"]["params"]["g"]) == ["$value"]
    for kind in ("gateway", "matcher", "referee", "strength", "belief", "metalab"):
        for pid in labs.pids(kind):
            peak_kb = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
            assert int(peak_kb) < 300_000, kind


def test_a_lab_that_follows_edges_backwards_is_found_out(deploy, tmp_path):
    deployment = deploy()
    lab = Path(shutil.copytree(CATALOGUE / "min-basis", tmp_path / "min-basis"))
    text = (lab / "lab.scg").read_text()
    (lab / "lab.scg").write_text(text.replace("reaches_all(g,", "reaches_all(reverse(g),"))
    for avatar in (lab / "avatars").glob("*.lua"):
        avatar.write_text(
            f"""local forwards = (function() {avatar.read_text()} end)()
            local backwards = {{}}
            for name, answer in pairs(forwards) do
              backwards[name] = function(p)
                local scope = p.bindings or p.params or p.given
                scope.g = scg.reverse(scope.g)
                return answer(p)
              end
            end
            return backwards"""
        )
    deployment.run("lab", "push", lab, "--with-avatars")
    deployment.run("lab", "push", "dag-sources", "--with-avatars")
    deployment.run("lab", "push", "basis-to-sources")
    fork = write_graph(tmp_path / "fork.csv", [("a", "b"), ("a", "c")])
    play(deployment, "min-basis", "--param", f"g=@{fork}")
    play(deployment, "dag-sources", "--claims", "pending")

    pairs = deployment.json("consistency", "basis-to-sources", "--check", code=3)["pairs"]
    (sinks,) = [pair for pair in pairs if pair["source"]["params"]["n"] == 2]
    assert sinks["status"] in ("conflict", "refuted")


EVEN = "claim Even(n in int[0, 99]) = (exists k in int[0, 99]) 2 * k = n\n"
GOOD_MOVE = "return p.bindings.n // 2"
# What each does when asked for a move, how its game ends, and a word of its log.
MISDEEDS = {
    "looper": ("while true do end", "timeout", "time"),
    "glutton": ("local s = 'x' while true do s = s .. s end", "crashed", "memory"),
    "raiser": ("error('my own fault')", "crashed", "my own fault"),
    "babbler": ("return 'nonsense'", "illegal", "nonsense"),
    "reader": ("return io.open('lab.scg'):read('a')", "crashed", "io"),
}


def avatar_that(move):
    return f"return {{position = function() return 'verifier' end, value = function(p) {move} end}}"


def test_an_avatar_that_misbehaves_loses_only_its_own_games(deployment, tmp_path):
    moves = {"good": GOOD_MOVE, "fine": GOOD_MOVE, **{n: deed[0] for n, deed in MISDEEDS.items()}}
    files = {f"avatars/{name}.lua": avatar_that(move) for name, move in moves.items()}
    files |= {"lab.scg": EVEN, "lab.conf": "[lab]\nmove_time_ms = 300\nmemory_mb = 16\n"}
    deployment.run("lab", "push", write_files(tmp_path / "unruly", files), "--with-avatars")
    play(deployment, "unruly", "--param", "n=8", "--encounters", 1)

    games = deployment.export("unruly")
    assert len(games) == len(moves) * (len(moves) - 1)
    for game in games:
        if game["verifier"] in MISDEEDS:
            expected = (MISDEEDS[game["verifier"]][1], game["falsifier"])
        else:
            expected = ("leaf", game["verifier"])
        assert (game["ended"], game["winner"]) == expected
    for name, (_, _, word) in MISDEEDS.items():
        logs = deployment.json("avatar", "logs", "unruly", "--name", name)["logs"]
        assert logs and all(log["name"] == name and word in log["text"] for log in logs)
        lost = next(game for game in games if game["verifier"] == name)
        assert f"{lost['winner']} wins" in deployment.run("game", lost["id"]).stdout
    assert deployment.json("avatar", "logs", "unruly", "--name", "good")["logs"] == []


def test_a_model_that_loops_voids_its_games_and_no_others(deployment, tmp_path):
    avatars = {f"avatars/{name}.lua": avatar_that(GOOD_MOVE) for name in "ab"}
    stuck = {
        "lab.scg": "extern fits(k in int) in bool\n" + EVEN.replace("2 * k = n", "fits(k)"),
        "model.lua": "return {fits = function() while true do end end}",
        "lab.conf": "[lab]\nextern_time_ms = 200\n",
    }
    for name, files in {"stuck": stuck, "healthy": {"lab.scg": EVEN}}.items():
        folder = write_files(tmp_path / name, {**files, **avatars})
        deployment.run("lab", "push", folder, "--with-avatars")
    started = deployment.json("tournament", "start", "stuck", "--param", "n=8", "--encounters", 3)
    healthy = play(deployment, "healthy", "--param", "n=8")
    assert (healthy["games"], healthy["void_games"]) == (20, 0)

    told = deployment.run("tournament", "wait", started["id"]).stderr
    assert "6 void games" in told and "lab.scg:2:" in told
    assert "lab.scg:2:" in deployment.run("lab", "show", "stuck").stdout
    assert {(g["ended"], g["winner"]) for g in deployment.export("stuck")} == {("void", None)}
    scholars = deployment.json("leaderboard", "stuck")["scholars"]
    assert [(s["faults"], s["encounters"], s["strength"]) for s in scholars] == [(0, 0, 0.5)] * 2

"""Leaderboards and beliefs, worked out again from the exported games."""

import os
import signal
import subprocess
from collections import Counter, defaultdict

import pytest

from harness import BIN, wait_until, write_files

# Both sides move in every game that reaches a leaf, so only an n of 0 can be proved.
MATCHING = """
claim Match(n in int[0, 50]) =
    if n = 0 then (exists z in int[0, 3]) z > 0
    else (forall x in int[0, 3]) (exists y in int[0, 3]) x = y
"""
FALLIBLE = """
return {
  propose = function() return { n = math.random(0, 12) } end,
  position = function() return math.random() < %f and "verifier" or "falsifier" end,
  value = function(p)
    if math.random() < 0.03 then return nil end
    return p.bindings.x and math.random() < %f and p.bindings.x or math.random(0, 3)
  end,
}
"""
# Stone, paper, scissors: a verifier beats the falsifier who shows the next number, and no other.
CIRCLE = """
claim Beats(n in nat) =
    (forall x in int[0, 2]) (exists y in int[0, 2]) (y + 1) mod 3 = x
"""
SHOWS = 'return { position = function() return "verifier" end, value = function() return %d end }'


def push(deployment, folder, claims, avatars, belief="weighted"):
    files = {f"avatars/{name}.lua": source for name, source in avatars.items()}
    files |= {"lab.scg": claims, "lab.conf": f"[lab]\nbelief = {belief}\n", "README.md": "A test."}
    deployment.run("lab", "push", write_files(folder, files), *["--with-avatars"] * bool(avatars))


def crowd(size):
    skills = [0.1 + 0.9 * i / (size - 1) for i in range(size)]
    return {f"s{i}": FALLIBLE % (0.3 + skill / 2, skill) for i, skill in enumerate(skills)}


def start(deployment, lab, *options):
    return deployment.json("tournament", "start", lab, "--format", "round-robin", *options)


def decided(games):
    """Each game that has a winner, with the winner's side and the loser."""
    for game in games:
        if game["winner"] is not None:
            verifier_won = game["winner"] == game["verifier"]
            yield game, verifier_won, game["falsifier" if verifier_won else "verifier"]


def strengths_of(games):
    payoffs, draws = Counter(), Counter()
    for game, _, loser in decided(games):
        pair = frozenset((game["winner"], loser))
        draws[pair] += 0.5 if game["forced"] else 1
        if game["forced"] != loser:
            payoffs[game["winner"], loser] += game["margin"]
            draws[pair] -= 1
    s = {game[side]: 0.5 for game in games for side in ("verifier", "falsifier")}
    scored = {i: [(j, p) for (w, j), p in payoffs.items() if w == i] for i in s}
    conceded = {i: [(j, p) for (j, k), p in payoffs.items() if k == i] for i in s}
    all_draws = {i: sum(max(0, draws[frozenset((i, j))]) for j in s) for i in s}
    tested = {i for i in s if sum(p for _, p in scored[i]) > all_draws[i] / 10}
    fixed = {i for i in s if (not scored[i] if conceded[i] else i in tested)}
    for pair in map(frozenset, payoffs):
        if pair & fixed:
            draws[pair] = 0
    while True:
        before = dict(s)
        for i in s:
            drawn = [(j, max(0, draws[frozenset((i, j))]) / 20) for j in s]
            wins = sum(p * s[j] for j, p in scored[i] + drawn)
            losses = sum(p * (1 - s[j]) for j, p in conceded[i] + drawn)
            s[i] = (wins + 0.5) / (wins + losses + 1)
            if i in fixed:
                s[i] = 0 if conceded[i] else 1
        if max(abs(s[i] - before[i]) for i in s) < 1e-14:
            return s


def live_evidence(games):
    """Replays who holds what. Gives, by claim, the (game, verdict, loser) that are not retired."""
    holdings = defaultdict(list)
    for game, verdict, loser in decided(games):
        if game["ended"] == "forfeit":
            continue
        if game["forced"] != loser:
            holdings[game["claim"]["id"], loser].clear()
        if game["forced"] != game["winner"]:
            held = holdings[game["claim"]["id"], game["winner"]]
            held[:] = [piece for piece in held if piece[1] == verdict] + [(game, verdict, loser)]
    evidence = defaultdict(list)
    for (claim, _), pieces in holdings.items():
        evidence[claim] += pieces
    return evidence


def belief_of(pieces, strengths, rule):
    sums = {True: 0, False: 0}
    for game, verdict, loser in pieces:
        won, lost = (max(0.01, strengths[name]) for name in (game["winner"], loser))
        sums[verdict] += (
            lost if rule == "paper" else lost * won**2 / (10 if game["forced"] else 1)
        )
    return sums[True] / sum(sums.values()) if pieces else None


def vouched_sides(claim, pieces, games, strengths):
    beaten = {(loser, not won) for game, won, loser in decided(games) if game["claim"] == claim}
    return {
        verdict
        for game, verdict, _ in pieces
        if strengths[game["winner"]] >= max(strengths.values()) - 0.1
        and (game["winner"], verdict) not in beaten
    }


def status_of(belief, proved, vouched, rule):
    if proved is not None:
        return "proved-true" if proved else "proved-false", "proof"
    if belief is None or rule == "proofs":
        return "open", None
    if round(belief, 10) >= 0.9 and vouched == {True}:
        return "believed-true", "belief"
    if round(belief, 10) <= 0.1 and vouched == {False}:
        return "believed-false", "belief"
    return "disputed" if 0 < belief < 1 else "open", None


def check_leaderboard(board, games):
    strengths = strengths_of(games)
    assert {row["name"]: row["strength"] for row in board} == pytest.approx(strengths, abs=1e-9)
    for row in board:
        name = row["name"]
        own = [g for g in decided(games) if name in (g[0]["verifier"], g[0]["falsifier"])]
        encounters = {(game["match"], game["encounter"]) for game, _, _ in own}
        faults = sum(loser == name != game["forced"] for game, _, loser in own)
        assert (row["encounters"], row["faults"]) == (len(encounters), faults)
        assert row["passed"] == len(encounters) - faults
        assert row["rank"] == 1 + sum(s > strengths[name] + 1e-8 for s in strengths.values())


def check_lab(deployment, lab, rule):
    games = deployment.export(lab)
    check_leaderboard(deployment.json("leaderboard", lab)["scholars"], games)
    strengths, evidence = strengths_of(games), live_evidence(games)
    proved = {
        game["claim"]["id"]: verdict
        for game, verdict, loser in decided(games)
        if game["ended"] == "leaf" and all(move["by"] != loser for move in game["moves"])
    }
    claims = deployment.json("beliefs", lab, "--all")["claims"]
    assert {c["claim"]["id"] for c in claims} == {g["claim"]["id"] for g in games if g["claim"]}
    for claim in claims:
        belief = belief_of(evidence[claim["claim"]["id"]], strengths, rule)
        assert claim["belief"] == pytest.approx(belief, abs=1e-7)
        vouched = vouched_sides(claim["claim"], evidence[claim["claim"]["id"]], games, strengths)
        due = status_of(belief, proved.get(claim["claim"]["id"]), vouched, rule)
        assert (claim["status"], claim["grounds"]) == due
    live = {game["id"] for pieces in evidence.values() for game, _, _ in pieces}
    assert live == {g["id"] for g in games if g["evidence"] is not None and not g["retired"]}
    return games, {claim["status"] for claim in claims}


def test_everything_follows_from_the_games(deployment, tmp_path):
    push(deployment, tmp_path / "crowd", MATCHING, crowd(6))
    start(deployment, "crowd", "--seed", 1, "--wait")
    second = start(deployment, "crowd", "--seed", 2, "--wait")["id"]
    games, statuses = check_lab(deployment, "crowd", "weighted")
    assert any(game["retired"] for game in games)
    assert {"proved-true", "believed-true", "disputed"} <= statuses
    check_leaderboard(
        deployment.json("leaderboard", "crowd", "--tournament", second)["scholars"],
        deployment.export("crowd", "--tournament", second),
    )

    for rule in ("paper", "proofs", "weighted"):
        push(deployment, tmp_path / "crowd", MATCHING, {}, rule)
        deployment.run("tournament", "wait", second)
        check_lab(deployment, "crowd", rule)


def test_copies_and_kills_count_each_game_once(deployment, tmp_path):
    push(deployment, tmp_path / "killed", MATCHING, crowd(5))
    start(deployment, "killed", "--wait")
    settings = deployment.data / "run" / "services.conf"
    originals = deployment.pids("strength") + deployment.pids("belief")
    copies = [
        subprocess.Popen([BIN / f"scg-{kind}", "--config", settings])
        for kind in ("strength", "belief")
    ]
    try:
        for victims in (originals, [copy.pid for copy in copies]):
            tournament = start(deployment, "killed", "--cycles", 4)["id"]
            wait_until(lambda: deployment.json("tournament", "show", tournament)["games"], "play")
            for pid in victims:
                os.kill(pid, signal.SIGKILL)
            deployment.run("tournament", "wait", tournament)
    finally:
        for copy in copies:
            copy.kill()
            copy.wait()
    check_lab(deployment, "killed", "weighted")


@pytest.mark.parametrize("referees", [1, 8])
def test_a_cycle_shares_one_rank(deploy, tmp_path, referees):
    deployment = deploy("--referees", referees)
    push(deployment, tmp_path / "circle", CIRCLE, {f"s{i}": SHOWS % i for i in range(3)})
    start(deployment, "circle", "--param", "n=1..10", "--wait")
    deployment.run("avatar", "push", "circle", tmp_path / "circle/avatars/s0.lua", "--name", "idle")
    board = deployment.json("leaderboard", "circle")["scholars"]
    assert [(row["name"], row["rank"]) for row in board] == [
        ("s0", 1),
        ("s1", 1),
        ("s2", 1),
        ("idle", None),
    ]
    assert [row["strength"] for row in board] == pytest.approx([0.5] * 4, abs=1e-9)
    assert all(row["faults"] > 0 for row in board[:3])

"""Formats, claim selection, and entering and leaving, through real services."""

import json
from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest

from harness import CATALOGUE, ROOT, Deployment, wait_until, write_files
from parity_lab import WRONG, ParityLab, avatar, matches_of, players

# Says that every number is odd, which holds up for as long as nobody shows the half.
DOUBTER = avatar('"falsifier"', half="0")
ONE_CLAIM = "--encounters 1 --param n=4"


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    """Two matchers, which race for every round that is not paired as the last one is stored."""
    shared = Deployment(tmp_path_factory.mktemp("formats"))
    shared.up("--matchers", 2)
    yield shared
    shared.down()


@pytest.fixture
def lab_of(deployment, tmp_path):
    return lambda *arguments: ParityLab(deployment, tmp_path, *arguments)


def show(deployment, tournament):
    return deployment.json("tournament", "show", tournament, "--matches")


def pairings(deployment, tournament):
    matches = show(deployment, tournament)["matches"]
    return [(m["round"], m["first"], m["second"]) for m in matches if m["state"] != "cancelled"]


def with_script(deployment, lab, source):
    write_files(lab.folder, {"cim.lua": source})
    deployment.run("lab", "push", lab.folder)
    return lab


def test_a_knockout_is_seeded_by_strength(deployment, lab_of):
    lab = lab_of({"best": avatar(), **{name: avatar(WRONG) for name in "abcd"}})
    deployment.run(
        "tournament", "start", lab.name, "--format", "round-robin", "-p", "n=1..10", "--wait"
    )
    tournament = lab.start("--format knockout --param n=1..10")
    assert len(matches_of(lab.finish(tournament))) == 4
    drawn = pairings(deployment, tournament)
    assert drawn[0] == (1, "best", None)
    assert Counter(r for r, _, second in drawn if second) == {1: 1, 2: 2, 3: 1}
    assert show(deployment, tournament)["winner"] == "best"


def test_a_bracket_finishes_though_nobody_shows_up(deployment, lab_of):
    lab = lab_of({})
    write_files(lab.folder, {"lab.conf": "[lab]\ncollect_time_ms = 100\n"})
    deployment.run("lab", "push", lab.folder)
    for name in "abcde":
        lab.enter_remote(name)
    tournament = lab.start("--format knockout " + ONE_CLAIM)
    assert {game["ended"] for game in lab.finish(tournament)} == {"void"}
    assert show(deployment, tournament)["winner"] == pairings(deployment, tournament)[0][1]


@pytest.mark.parametrize("leaving", ["bcd", "abcd"])
def test_with_fewer_than_two_left_a_tournament_ends(deployment, lab_of, leaving):
    lab = lab_of({name: avatar() for name in "abcd"})
    tournament = lab.start("--rounds 100000 " + ONE_CLAIM)
    wait_until(lambda: deployment.json("tournament", "show", tournament)["round"] > 1, "round 2")
    deployment.run("tournament", "withdraw", tournament, *leaving)
    assert len(lab.finish(tournament)) >= 4
    assert "fewer than two" in deployment.json("tournament", "show", tournament)["reason"]


def test_cancelling_drops_unfinished_matches(deployment, lab_of):
    lab = lab_of({"a": avatar()})
    lab.enter_remote("away")
    tournament = lab.start(ONE_CLAIM)
    assert deployment.json("tournament", "cancel", tournament)["state"] == "cancelled"
    assert [match["state"] for match in show(deployment, tournament)["matches"]] == ["cancelled"]
    assert deployment.json("tournament", "wait", tournament)["games"] == 0


@pytest.mark.parametrize("options", ["--rounds 3", "--format round-robin"])
def test_a_late_entrant_joins_at_the_next_round(deployment, lab_of, options):
    lab = lab_of({name: avatar() for name in "abc"})
    lab.enter_remote("slow")
    tournament = lab.start(f"{options} {ONE_CLAIM}")
    lab.push_avatar("late", avatar())
    deployment.run("tournament", "withdraw", tournament, "slow")
    lab.finish(tournament)
    drawn = pairings(deployment, tournament)
    assert min(r for r, *pair in drawn if "late" in pair) == 2
    met = Counter(frozenset(pair) for _, *pair in drawn if None not in pair)
    assert set(met.values()) == {1} and len(met) == (5 if "--rounds" in options else 6)


@pytest.mark.parametrize("options", ["--rounds 4", "--format round-robin", "--format knockout"])
def test_two_entries_of_one_user_never_meet(deployment, lab_of, options):
    lab = lab_of({"house": avatar(WRONG)})
    write_files(lab.folder, {"lab.conf": "[lab]\nentries_per_user = 3\n", "mine.lua": avatar()})
    deployment.run("lab", "push", lab.folder)
    user = deployment.user(f"u-{lab.name}")
    user.run("lab", "join", lab.name)
    for name in ("one", "two", "three"):
        user.run("avatar", "push", lab.name, lab.folder / "mine.lua", "--name", name)
    games = lab.play(f"{options} {ONE_CLAIM}")
    assert games and all("house" in players(game) for game in games)


def test_a_deadline_goes_by_the_instant_of_receipt(deployment, lab_of):
    lab = lab_of({"punctual": avatar(), "tardy": avatar(), "redone": avatar()})
    lab.push_avatar("redone", avatar(WRONG))
    deployment.sql(
        "UPDATE avatar_version v SET pushed_at = '2020-03-15T02:59:00Z'::timestamptz"
        "  + CASE WHEN s.name = 'tardy' OR v.version = 2 THEN 1 ELSE -1 END * interval '1 second' "
        "FROM scholar s JOIN lab ON lab.id = lab_id WHERE s.id = scholar_id AND lab.name = %s",
        lab.name,
    )
    games = lab.play(f"--deadline 2020-03-14T23:59-03:00 {ONE_CLAIM}")
    assert {players(game) for game in games} == {frozenset(("punctual", "redone"))}
    assert all(game["forced"] for game in games)
    for time in ("2027-03-14", "2027-03-14T23:59:00"):
        refused = deployment.run("tournament", "start", lab.name, "--deadline", time, code=1)
        assert "ambiguous" in refused.stderr


def test_a_scheduled_tournament_takes_its_entrants_at_the_start(deployment, lab_of):
    lab = lab_of({})
    tomorrow = (datetime.now(timezone.utc) + timedelta(days=1)).isoformat()
    tournament = lab.start(f"--at {tomorrow} {ONE_CLAIM}")
    for name in "abc":
        lab.push_avatar(name, avatar())
    assert deployment.json("tournament", "withdraw", tournament, "c")["state"] == "scheduled"
    deployment.sql("UPDATE tournament SET starts_at = now() WHERE id = %s", tournament)
    assert {players(game) for game in lab.finish(tournament)} == {frozenset("ab")}


def idle_after(deployment, tournament, matches):
    """Waits until open play has had that many matches, and beliefs have caught up with them."""
    settled = (
        "SELECT id FROM tournament t JOIN lab_settled s USING (lab_id) WHERE id = %s"
        "  AND matches_played >= %s AND unfinished = 0 AND s.last_game >= t.last_game"
    )
    wait_until(lambda: deployment.sql(settled, tournament, matches), "open play is idle")


def test_open_play_pairs_opposite_positions_and_then_only_news(deployment, lab_of, tmp_path):
    # Whoever falsifies wins unless a half is shown, and only the v's can show it.
    claim = "claim Even(n in int[0, 9]) = (exists half in int[0, 9]) (forall k in int[0, 1]) "
    claim += "2 * half = n\n"
    value = 'p.point == "Even.half" and {} or 0'.format
    knower, doubter = avatar('"verifier"', value(2)), avatar('"falsifier"', value(0))
    lab = lab_of({"v1": knower, "v2": knower, "f1": doubter, "f2": doubter}, claim)
    script = 'return {pair = function() return {{"v1", "v2"}, {"f1", "f2"}} end}'
    with_script(deployment, lab, script)
    deployment.run("tournament", "wait", lab.start("--format script --rounds 1 " + ONE_CLAIM))

    tournament = lab.start("--format open --encounters 2 --param n=5..6")
    idle_after(deployment, tournament, 2)
    games = deployment.export(lab.name, "--tournament", tournament)
    assert sorted((g["winner"], g["forced"], g["claim"]["params"]["n"]) for g in games) == [
        ("v1", None, 4),
        ("v2", None, 4),
    ]
    assert {game["falsifier"] for game in games} == {"f1", "f2"}
    second = deployment.run("tournament", "start", lab.name, "--format", "open", code=1)
    assert "already has open play" in second.stderr

    deployment.run("lab", "pose", lab.name, write_files(tmp_path, {"c.csv": "n\n7\n"}) / "c.csv")
    settled = "SELECT params FROM verdict JOIN claim c ON c.id = claim_id, lab"
    settled += " WHERE lab.id = c.lab_id AND name = %s"
    new_and_disputed = {('{"n":7}',), ('{"n":4}',)}
    wait_until(lambda: set(deployment.sql(settled, lab.name)) == new_and_disputed, "both settle")
    lab.push_avatar("f1", doubter + "-- again")
    idle_after(deployment, tournament, 5)
    deployment.run("tournament", "cancel", tournament)
    later = matches_of(deployment.export(lab.name, "--tournament", tournament))[2:]
    opponents = [players(match[0]) - {"f1"} for match in later]
    assert sorted(name for (name,) in opponents) == ["f2", "v1", "v2"]


def test_cleaning_turns_a_false_belief_round(deployment, lab_of):
    lab = lab_of({f"weak{i}": DOUBTER for i in range(3)})
    deployment.run("tournament", "wait", lab.start("--format round-robin " + ONE_CLAIM))

    def status():
        claims = deployment.json("beliefs", lab.name, "--all")["claims"]
        return next(c["status"] for c in claims if c["claim"]["params"] == {"n": 4})

    assert status() == "believed-false"
    lab.push_avatar("strong", avatar())
    cleaning = lab.start("--format round-robin --claims clean --encounters 1 --param n=5")
    deployment.run("tournament", "wait", cleaning)
    assert status() == "proved-true"
    games = [game for game in deployment.export(lab.name) if game["claim"]["params"] == {"n": 4}]
    assert {game["retired"] for game in games if game["evidence"] is False} == {True}


def test_battleship_plays_shared_claims_opposite_ones_first(deployment, lab_of):
    lab = lab_of({"a": avatar(), "b": DOUBTER, "sparring": DOUBTER})
    script = 'return {pair = function(r) return {{r.round == 1 and "b" or "a", "sparring"}} end}'
    with_script(deployment, lab, script)
    lab.play("--format script --rounds 2 --encounters 2 --param n=3..4")
    tournament = lab.start("--format round-robin --claims battleship --encounters 3 --param n=9")
    match = next(m for m in matches_of(lab.finish(tournament)) if players(m[0]) == set("ab"))
    played = [game["claim"]["params"]["n"] for game in match]
    assert played[0] == 4 and set(played[1:]) == {3, 9}


def test_cut_and_choose_plays_the_claim_that_the_other_picks(lab_of):
    picking = """return {
        cut = function(p) return {{n = 10}, {n = 20}, {n = 30}} end,
        choose = function(p) return p.claims[%d] end,"""
    lab = lab_of({f"s{i}": avatar().replace("return {", picking % i, 1) for i in (1, 3)})
    games = lab.play("--claims cut-and-choose --encounters 2")
    assert {game["claim"]["params"]["n"] for game in games} == {10, 30}


def test_the_documented_script_pairs_and_picks(deployment, lab_of):
    page = (ROOT / "docs/teaching/tournaments.md").read_text()
    lab = with_script(deployment, lab_of(5), page.split("```lua\n")[1].split("```")[0])
    tournament = lab.start("--format script --claims script --rounds 2")
    games = lab.finish(tournament)
    assert {(game["round"], game["claim"]["params"]["n"]) for game in games} == {(1, 10), (2, 20)}
    assert [second is None for _, _, second in pairings(deployment, tournament)].count(True) == 2


@pytest.mark.parametrize(
    "body, reason",
    [
        ('pair = function() return {{"s0", "s1"}, {"s1", "s2"}} end', '"s1" is paired twice'),
        ('pair = function() return {{"s0", "nobody"}} end', '"nobody" is not among'),
        ('pair = function() error("no idea") end', "no idea"),
        ("claims = function() return {{{params = {m = 1}}}} end", 'no parameter "m"'),
    ],
)
def test_an_illegal_script_is_refused_with_a_reason(deployment, lab_of, body, reason):
    lab = with_script(deployment, lab_of(3), f"return {{{body}}}")
    option = "--format" if body.startswith("pair") else "--claims"
    ended = deployment.json("tournament", "start", lab.name, option, "script", "--wait", code=1)
    assert (ended["state"], ended["games"]) == ("cancelled", 0) and reason in ended["reason"]


@pytest.mark.parametrize(
    "name, text",
    [
        ("plain.csv", "n\n4\n7..8\n"),
        ("saved.csv", "\ufeffWeek 3\r\nFamily;N;Note\r\nEven;4;easy\r\n\r\n;7;\r\n;8;\r\n"),
        ("lines.jsonl", '{"params": {"n": 4}, "truth": true}\n\n{"n": 7}\n{"n": 8}\n'),
        ("array.json", json.dumps([{"family": "Even", "params": {"n": n}} for n in (4, 7, 8)])),
    ],
)
def test_a_match_plays_the_posed_list(deployment, lab_of, tmp_path, name, text):
    lab = lab_of({"a": avatar(), "b": avatar(WRONG)})
    deployment.run("lab", "pose", lab.name, write_files(tmp_path, {name: text}) / name)
    bad = write_files(tmp_path, {"bad.csv": "n\n5\n1000\n"}) / "bad.csv"
    assert "1000" in deployment.run("lab", "pose", lab.name, bad, code=1).stderr
    bad.write_text("n\n")
    assert "no claim" in deployment.run("lab", "pose", lab.name, bad, code=1).stderr
    assert [game["claim"]["params"]["n"] for game in lab.play("--claims posed")] == [4, 7, 8]


# Knows the worst case, but claims only a step above the best that it has heard of.
CAUTIOUS = """local avatar = (function() %s end)()
local function step(n, q) return { n = n, q = math.min(q + %d, n * n - n + 1) } end
function avatar.propose(p) return { q = p.records[1] and p.records[1].q or 1 } end
function avatar.respond(p)
  local better = step(p.params.n, p.params.q)
  return better.q > p.params.q and { strengthen = better } or "agree"
end
return avatar
"""


def climbers(lab_of, steps):
    lab = CATALOGUE / "gale-shapley"
    expert = (lab / "avatars/expert.lua").read_text()
    avatars = {f"by{step}": CAUTIOUS % (expert, step) for step in steps}
    return lab_of(
        avatars, (lab / "lab.scg").read_text(), {"model.lua": (lab / "model.lua").read_text()}
    )


def test_a_crowd_strengthens_its_way_to_the_worst_case(deployment, lab_of):
    lab = climbers(lab_of, (1, 2, 3, 4))
    for _ in range(3):
        options = "--game binary --rounds 1 --encounters 2 --param n=4"
        deployment.run("tournament", "wait", lab.start(options))
    claims = [record["claim"] for record in deployment.json("records", lab.name)["records"]]
    assert [claim["params"] for claim in claims] == [{"n": 4, "q": 4 * 4 - 4 + 1}]

    record, firsts = 0, set()
    for game in sorted(deployment.export(lab.name), key=lambda game: game["match"]):
        if game["claim"]["params"]["q"] > record:
            record = game["claim"]["params"]["q"]
            firsts.add(game["verifier"])
    scholars = deployment.json("leaderboard", lab.name)["scholars"]
    assert {scholar["name"] for scholar in scholars if scholar["breakthroughs"]} == firsts


@pytest.mark.parametrize("format_", ["round-robin", "knockout", "gauntlet --against by1", "open"])
def test_the_binary_game_goes_in_every_format(deployment, lab_of, format_):
    lab = climbers(lab_of, (1, 2))
    tournament = lab.start(f"--game binary --encounters 2 --param n=3 --format {format_}")
    idle_after(deployment, tournament, 1)
    responses = "SELECT response::text FROM game WHERE tournament_id = %s"
    assert deployment.sql(responses, tournament) == [("strengthen",)] * 2


def test_plans_that_make_no_sense_are_refused(deployment, lab_of):
    lab = lab_of(2)
    for options, advice in {
        "--game binary --param n=4": "left to the proposer",
        "--claims cut-and-choose --param n=4": "left to the proposer",
        "--format gauntlet": "--against",
        "--format gauntlet --against nobody": 'no avatar "nobody"',
        "--format knockout --rounds 2": "no rounds",
        "--format script": "no cim.lua",
        "--claims posed": "scg lab pose",
        "--entrants people": "two scholars",
        "--at 2030-01-01T00:00:00Z --deadline 2030-01-02T00:00:00Z": "after the start",
    }.items():
        refused = deployment.run("tournament", "start", lab.name, *options.split(), code=1)
        assert advice in refused.stderr

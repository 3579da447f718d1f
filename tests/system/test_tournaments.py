"""Pairing, claims and held positions, through real services."""

from collections import Counter

import pytest

from harness import write_files
from parity_lab import CLAIM, RIGHT, WRONG, ParityLab, avatar, essence, matches_of, players


@pytest.fixture
def lab_of(deployment, tmp_path):
    return lambda *arguments: ParityLab(deployment, tmp_path, *arguments)


def test_each_of_five_has_one_bye_in_five_rounds(deployment, lab_of):
    lab = lab_of({"loser": avatar(WRONG), **{name: avatar() for name in "abcd"}})
    tournament = lab.start("--format swiss --rounds 5 --param n=1..10")
    games = lab.finish(tournament)

    byes = deployment.sql(
        "SELECT round, name, second FROM match JOIN scholar s ON s.id = first "
        "WHERE tournament_id = %s AND state = 'bye' ORDER BY round",
        tournament,
    )
    assert sorted(name for _, name, _ in byes) == ["a", "b", "c", "d", "loser"]
    for round_, name, opponent in byes:
        assert opponent is None
        assert not any(name in players(game) for game in games if game["round"] == round_)


def test_swiss_pairs_by_strength_and_not_by_points(lab_of):
    lab = lab_of(
        {f"right{i}": avatar() for i in range(8)} | {f"w{i}": avatar(WRONG) for i in range(8)}
    )
    matches = matches_of(lab.play("--format swiss --rounds 2 --param n=1..10 --seed 5"))
    second_round = [players(match[0]) for match in matches if match[0]["round"] == 2]
    mixed = [pair for pair in second_round if len({name[0] for name in pair}) == 2]
    assert len(second_round) == 8 and len(mixed) in (0, 2)
    assert len({players(match[0]) for match in matches}) == 16


def test_more_rounds_than_opponents_warns(deployment, lab_of):
    lab = lab_of(4)
    started = deployment.run("tournament", "start", lab.name, "--rounds", 6, "--wait")
    assert "rematches" in started.stderr
    meetings = Counter(players(match[0]) for match in matches_of(deployment.export(lab.name)))
    assert list(meetings.values()) == [2] * 6


def test_round_robin_meets_everyone_in_each_cycle(lab_of):
    matches = matches_of(lab_of(5).play("--format round-robin --cycles 2 --encounters 4"))
    assert list(Counter(players(match[0]) for match in matches).values()) == [2] * 10
    assert all({game["encounter"] for game in match} == {1, 2, 3, 4} for match in matches)


def test_tournaments_that_cannot_be_played_are_refused(deployment, lab_of):
    alone = deployment.run("tournament", "start", lab_of(1).name, code=1)
    assert "two scholars" in alone.stderr and "scg avatar push" in alone.stderr
    odd = deployment.run("tournament", "start", lab_of(2).name, "--encounters", 3, code=1)
    assert "propose" in odd.stderr


def test_a_sweep_goes_on_from_round_to_round(lab_of):
    games = lab_of(4).play("--format round-robin --encounters 3 --param n=10..17")
    expected = {1: [10, 11, 12], 2: [13, 14, 15], 3: [16, 17, 10]}
    assert len(matches_of(games)) == 6
    for game in games:
        assert game["claim"]["params"]["n"] == expected[game["round"]][game["encounter"] - 1]


def test_both_propose_on_each_swept_value(lab_of):
    claim = CLAIM.replace("Even(", "Even(by in int[1, 2], ")
    proposing = "return {{ propose = function(p) return {{by = {}}} end,".format
    avatars = {f"s{by}": avatar().replace("return {", proposing(by), 1) for by in (1, 2)}
    games = lab_of(avatars, claim).play("--encounters 6 --param n=1..3")
    played = {(game["claim"]["params"]["n"], game["claim"]["params"]["by"]) for game in games}
    assert played == {(n, by) for n in (1, 2, 3) for by in (1, 2)}


def evidence_of(deployment, lab, name):
    """(verdict, retired) for each piece, oldest first."""
    games = deployment.export(lab.name)
    won = [game for game in games if game["winner"] == name and game["evidence"] is not None]
    return [(game["evidence"], game["retired"]) for game in won]


def test_a_held_position_is_not_asked_for_until_there_is_a_new_version(deployment, lab_of):
    telling = avatar(first='print("asked")')
    lab = lab_of({"holder": telling, "other": avatar(WRONG)})

    def times_asked():
        lab.play("--format round-robin --cycles 3 --encounters 1 --param n=4")
        logs = "SELECT text FROM avatar_log JOIN scholar s ON s.id = scholar_id"
        return len(
            deployment.sql(logs + " JOIN lab ON lab.id = lab_id WHERE lab.name = %s", lab.name)
        )

    assert times_asked() == 1
    assert times_asked() == 1
    lab.push_avatar("holder", telling + "-- again")
    assert times_asked() == 2
    assert evidence_of(deployment, lab, "holder") == [(True, False)] * 9


def test_losing_or_revising_retires_evidence(deployment, lab_of):
    once = "--encounters 1 --param n=4"
    lab = lab_of({"doubter": avatar(WRONG), "other": avatar(RIGHT, half="0")})
    lab.play(once)
    assert evidence_of(deployment, lab, "doubter") == [(False, False)]

    lab.push_avatar("other", avatar())
    lab.play(once)
    assert evidence_of(deployment, lab, "doubter") == [(False, True)]

    lab.push_avatar("other", avatar(RIGHT, half="0"))
    lab.play(once)
    assert evidence_of(deployment, lab, "doubter") == [(False, True), (False, False)]

    lab.push_avatar("doubter", avatar())
    lab.push_avatar("other", avatar(WRONG))
    lab.play(once)
    assert evidence_of(deployment, lab, "doubter") == [(False, True), (False, True), (True, False)]


def test_a_forced_loss_leaves_a_position_held(deployment, lab_of):
    lab = lab_of({"a": avatar(), "b": avatar()})
    games = lab.play("--format round-robin --cycles 2 --encounters 1 --param n=4")
    assert [game["forced"] in players(game) - {game["winner"]} for game in games] == [True] * 4
    assert evidence_of(deployment, lab, "a") == [(True, False)] * 2


def test_a_long_tournament_finds_and_keeps_the_positions_of_an_earlier_one(deployment, lab_of):
    lab = lab_of({"holder": avatar(first='print("asked")'), "other": avatar(WRONG)})
    lab.play("--encounters 100 --param n=0..99")
    tournament = lab.start("--rounds 50 --encounters 100 --param n=0..199")
    assert {game["retired"] for game in lab.finish(tournament)} == {False}
    logged = "SELECT round FROM avatar_log JOIN match m ON m.id = match_id WHERE tournament_id = %s"
    assert deployment.sql(logged, tournament) == [(2,)]


def test_only_the_newest_logs_are_kept(deployment, lab_of):
    lab = lab_of({"talker": avatar(WRONG, first='print("hello")'), "other": avatar()})
    tournament = lab.start("--format round-robin --cycles 25 --encounters 1 --param n=4")
    lab.finish(tournament)
    logged = "SELECT round FROM avatar_log JOIN match m ON m.id = match_id WHERE tournament_id = %s"
    assert sorted(deployment.sql(logged, tournament)) == [(n,) for n in range(6, 26)]


def test_every_pending_image_is_settled(deployment, lab_of, tmp_path):
    source = lab_of({"a": avatar(), "b": avatar()}, CLAIM.replace("Even", "Halves"))
    target = lab_of({"a": avatar(), "b": avatar(WRONG), "c": avatar()})
    reduction = "reduce Shift(n in int[0, 900]) = Halves(n) iff Even(n + 2)"
    text = f'import "{source.name}"\nimport "{target.name}"\n{reduction}\n'
    deployment.run("lab", "push", write_files(tmp_path / "shift", {"lab.scg": text}))
    pending = ("tournament", "start", target.name, "--format", "round-robin", "--claims", "pending")

    nothing = deployment.json(*pending, "--wait")
    assert (nothing["state"], nothing["games"]) == ("finished", 0)
    assert "no meta-lab is waiting" in nothing["reason"]

    deployment.run(
        "tournament", "start", source.name, "--encounters", 50, "-p", "n=1..50", "--wait"
    )
    deployment.run(*pending, "--wait")
    pairs = deployment.json("consistency", "shift", "--all")["pairs"]
    assert [pair["status"] for pair in pairs] == ["consistent"] * 50
    met = {(game["claim"]["id"], players(game)) for game in deployment.export(target.name)}
    assert min(Counter(claim for claim, _ in met).values()) >= 2


def test_one_seed_gives_the_same_games_on_any_number_of_workers(deploy, lab_of, tmp_path):
    options = "--format swiss --rounds 8 --encounters 6 --param n=1..12 --seed "
    several = deploy("--referees", 3, "--matchers", 2)
    single = deploy("--referees", 1)
    ParityLab(single, tmp_path, 2).play("--seed 1")  # so that no two ids are equal
    games = essence(ParityLab(several, tmp_path, 9).play(options + "42"))
    assert games == essence(ParityLab(single, tmp_path, 9).play(options + "42"))
    assert games != essence(lab_of(9).play(options + "43"))

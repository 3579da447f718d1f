"""The binary game and its payoffs, and both games' tables through the real services."""

import itertools

import pytest

from harness import write_files

REACH = """
claim Reach(top in nat, q in nat) = (exists x in int[0, top]) x >= q
    stronger top = other.top and q > other.q
    distance q - other.q
"""
DEFAULT = {
    "paso": 0,
    "oaso": 0,
    "pdsp": 1,
    "odsp": -1,
    "parp": 1,
    "oarp": -1,
    "pdro": -1,
    "odro": 1,
}
RESPONSES = {"dispute": '"dispute"', "agree": '"agree"', "strengthen": "{strengthen = {q = 7}}"}


def avatar(able, **answers):
    """It gives constant answers. If it is able, it finds a witness wherever it must."""
    answers = {"propose": "{q = 4}", "value": "p.params.q" if able else "0", **answers}
    return "return {%s}" % ", ".join(
        f"{k} = function(p) return {v} end" for k, v in answers.items()
    )


def reach(folder, avatars, conf=""):
    files = {f"avatars/{name}.lua": source for name, source in avatars.items()}
    return write_files(folder, {"lab.scg": REACH, "lab.conf": f"[lab]\n{conf}", **files})


def test_there_are_28_good_tables(scg):
    tables = scg.json("payoff", "find", "-1..1")["tables"]
    assert len({tuple(table.values()) for table in tables}) == len(tables) == 28
    assert DEFAULT in tables
    assert "28 tables" in scg.run("payoff", "find", "-1..1").stdout
    assert "range's end" in scg.run("payoff", "find", "-9..9", code=2).stderr


def test_a_check_names_what_is_violated(scg):
    assert scg.json("payoff", "check", *(f"{k}={v}" for k, v in DEFAULT.items()))["violated"] == []
    assert scg.json("payoff", "check", "oarp=0", "paso=1", code=1) == {
        "fair": True,
        "ob_sound": False,
        "cb_sound": True,
        "ab_sound": False,
        "competitive": False,
        "violated": ["oarp < 0", "oaso < 0 or oarp < 0", "parp - oarp > paso - oaso"],
    }
    for mistake in ("pdso=1", "paso=x", "paso=nan", "paso"):
        scg.run("payoff", "check", mistake, code=2)


def test_a_lab_sets_its_own_payoffs_if_they_are_good(scg, tmp_path):
    avatars = {"a": avatar(True, respond='"dispute"')}
    lab = reach(tmp_path / "own", avatars, "game = binary\npdsp = 2\nodsp = -0.5\n")
    assert scg.json("play", lab, "a", "a", "--param", "top=9")["payoff"] == [2, -0.5]
    lab = reach(tmp_path / "unsound", avatars, "game = binary\nodsp = 0\n")
    [problem] = scg.json("lab", "check", lab, code=1)["problems"]
    assert (problem["line"], "odsp < 0" in problem["message"]) == (3, True)


@pytest.mark.parametrize("position, response", [("verifier", "agree"), ("falsifier", "dispute")])
def test_the_default_response_follows_the_position(scg, tmp_path, position, response):
    lab = reach(tmp_path / "reach", {"a": avatar(True, position=f'"{position}"')})
    [game] = scg.json("play", lab, "a", "a", "--param", "top=9", "--game", "binary")["games"]
    assert game["response"] == response


def test_a_person_strengthens(scg, tmp_path):
    lab = reach(tmp_path / "reach", {"a": avatar(True)}, "game = binary")
    done = scg.run("play", lab, "a", "human", "--param", "top=9", input="s\n4\ns\n9\n9\n")
    assert "not stronger" in done.stderr
    assert "second strengthens it by 5, to Reach(top = 9, q = 9)" in done.stdout
    assert "Payoff: first -5, second 5." in done.stdout


def round_robin(deployment, lab, *options):
    deployment.run("lab", "push", lab, "--with-avatars")
    start = ["tournament", "start", lab.name, "--format", "round-robin", "--wait"]
    deployment.run(*start, "--param", "top=9", *options)
    return deployment.export(lab.name)


def test_each_row_of_the_binary_table(deployment, tmp_path):
    kinds = {f"{r}-{a}": (r, a == "able") for r in RESPONSES for a in ("able", "unable")}
    avatars = {name: avatar(able, respond=RESPONSES[r]) for name, (r, able) in kinds.items()}
    table = {
        ("dispute", True): (1, -1),
        ("dispute", False): (-1, 1),
        ("strengthen", True): (-3, 3),
        ("strengthen", False): (1, -1),
        ("agree", True): (0, 0),
        ("agree", False): (1, -1),
    }
    lab = reach(tmp_path / "binary", avatars)
    rows = set()
    for game in round_robin(deployment, lab, "--game", "binary", "--encounters", 2):
        sides = (game["verifier"], game["falsifier"])
        proponent, opponent = sides if game["response"] == "dispute" else sides[::-1]
        row = (kinds[opponent][0], kinds[game["verifier"]][1])
        rows.add(row)
        assert (game["response"], game["winner"] == game["verifier"]) == row
        assert (game["proponent_payoff"], game["opponent_payoff"]) == table[row]
        assert game["forced"] == (proponent if game["response"] == "agree" else None)
        assert game["claim"]["params"]["q"] == (7 if game["response"] == "strengthen" else 4)
    assert rows == set(table)
    [lost, *_] = (g for g in deployment.export("binary") if g["opponent_payoff"] < 0)
    told = deployment.run("game", lost["id"]).stdout
    assert "made the proposal" in told and "is to blame for losing the game" in told


def test_a_knockout_crowns_the_higher_scorer_under_a_labs_own_payoffs(deployment, tmp_path):
    avatars = {
        "agrees": avatar(True, respond='"agree"', propose="{q = 20}"),
        "disputes": avatar(True, respond='"dispute"'),
    }
    lab = reach(tmp_path / "crown", avatars, "game = binary\noaso = 2\nodro = 0\n")
    deployment.run("lab", "push", lab, "--with-avatars")
    start = "tournament start crown --format knockout --encounters 2 --param top=9 --wait"
    deployment.run(*start.split())
    scholars = deployment.json("leaderboard", "crown")["scholars"]
    assert {s["name"]: s["payoff"] for s in scholars} == {"agrees": 1, "disputes": 0.5}
    beaten = "SELECT name FROM entrant JOIN scholar ON id = scholar_id WHERE beaten_in = 1"
    assert deployment.sql(beaten) == [("disputes",)]
    assert deployment.json("audit")["problems"] == []


def test_each_row_of_the_cag_table(deployment, tmp_path):
    sides = ("verifier", "falsifier")
    kinds = {f"{s}-{a}": (s, a == "able") for s in sides for a in ("able", "unable")}
    avatars = {name: avatar(able, position=f'"{side}"') for name, (side, able) in kinds.items()}
    lab = reach(tmp_path / "cag", avatars)
    games = round_robin(deployment, lab, "--param", "q=4", "--encounters", 1)
    faults = dict.fromkeys(kinds, 0)
    rows = set()
    for game in games:
        supported = kinds[game["verifier"]][1]
        winner, loser = (game[side] for side in (sides if supported else sides[::-1]))
        forced = [side for side in sides if kinds[game[side]][0] != side]
        assert game["winner"] == winner
        assert game["forced"] == (game[forced[0]] if forced else None)
        assert game["evidence"] == (None if game["forced"] == winner else supported)
        faults[loser] += game["forced"] != loser
        rows.add((*forced, supported))
    assert rows == {(*f, s) for f, s in itertools.product([(), *zip(sides)], (True, False))}
    scholars = deployment.json("leaderboard", "cag")["scholars"]
    assert {scholar["name"]: scholar["faults"] for scholar in scholars} == faults


def test_a_copier_gains_nothing_from_test_games(deployment, tmp_path):
    copier = """local seen = {}
    return {
      position = function() return "verifier" end,
      value = function(p)
        for _, move in ipairs(p.history) do seen[move.point] = move.value end
        return seen[p.point] or 0
      end,
    }"""
    lab = reach(
        tmp_path / "copied", {"copier": copier, "knower": avatar(True, position='"verifier"')}
    )
    claim = "claim Reach(top in nat, q in nat) = (exists x in nat) (forall y in nat) x = q"
    write_files(lab, {"lab.scg": claim})
    games = round_robin(deployment, lab, "--param", "q=4", "--encounters", 4)
    assert [game["winner"] for game in games] == ["knower"] * 8

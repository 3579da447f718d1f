"""`scg play`: one encounter on this machine."""

import json

import pytest

from harness import CATALOGUE, write_files

ROOT_LAB = {
    "lab.scg": "claim Root(n in nat) = (exists r in nat) r * r = n\n",
    "lab.conf": "[lab]\nmove_time_ms = 300\nmemory_mb = 16\n",
    "avatars/doubter.lua": 'return {position = function() return "falsifier" end}',
}
PENNIES = "claim Pennies(n in nat) = (secret forall x in int) (exists y in int) x = y\n"


def avatar(folder, name, position, value):
    text = f'return {{position = function() return "{position}" end,'
    text += f" value = function(p) {value} end}}"
    return write_files(folder, {name: text}) / name


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "root", ROOT_LAB)


def test_json_has_the_game_and_the_payoff(scg, root, tmp_path):
    solver = avatar(tmp_path, "solver.lua", "verifier", "return math.sqrt(p.params.n)")
    played = scg.json("play", root, solver, "doubter", "--param", "n=49")
    assert played["payoff"] == [1, 0]
    [game] = played["games"]
    assert len(game["claim"].pop("id")) == 32
    assert "true" in game.pop("reason")
    assert game == {
        "id": 1,
        "tournament": None,
        "round": None,
        "match": None,
        "encounter": 1,
        "claim": {"family": "Root", "params": {"n": 49}},
        "verifier": "first",
        "falsifier": "second",
        "forced": None,
        "winner": "first",
        "margin": 1,
        "ended": "leaf",
        "evidence": True,
        "retired": False,
        "moves": [{"point": "Root.r", "by": "first", "value": 7}],
    }


def test_agreement_is_tested_in_two_games(scg, root, tmp_path):
    bluffer = avatar(tmp_path, "bluffer.lua", "verifier", "return 6")
    solver = avatar(tmp_path, "solver.lua", "verifier", "return 7")
    played = scg.json("play", root, bluffer, solver, "--param", "n=49")
    assert played["payoff"] == [0, 1]
    assert [(g["forced"], g["winner"], g["evidence"]) for g in played["games"]] == [
        ("second", "second", None),
        ("first", "second", True),
    ]


@pytest.mark.parametrize(
    "code, ended, logged",
    [
        ("while true do end", "timeout", "time"),
        ('local t = {} for i = 1, 1e9 do t[i] = ("x"):rep(1e6) end', "crashed", "memory"),
        ('error("my private note")', "crashed", "my private note"),
        ('return io.open("notes.txt")', "crashed", "io"),
        ('return "seven"', "illegal", "seven"),
        ("return -7", "illegal", "-7"),
        ("return print", "illegal", "function"),
        ("return nil", "resigned", "nil"),
    ],
)
def test_a_failing_avatar_loses_and_its_author_is_told(scg, root, tmp_path, code, ended, logged):
    failing = avatar(tmp_path, "failing.lua", "verifier", code)
    done = scg.run("play", root, failing, "doubter", "--param", "n=49", "--json")
    [game] = json.loads(done.stdout)["games"]
    assert (game["ended"], game["winner"], game["evidence"]) == (ended, "second", False)
    assert done.stderr.startswith("[first] ") and logged in done.stderr
    assert "private" not in done.stdout


def test_a_missing_function_is_named(scg, root):
    done = scg.run("play", root, "doubter", "doubter", "--param", "n=2", "--json")
    assert [game["ended"] for game in json.loads(done.stdout)["games"]] == ["crashed"] * 2
    assert '["Root.r"] or `value`' in done.stderr


def test_a_file_that_is_not_lua_forfeits(scg, root, tmp_path):
    write_files(tmp_path, {"bad.lua": "return {"})
    done = scg.run("play", root, tmp_path / "bad.lua", "doubter", "--param", "n=2", "--json")
    played = json.loads(done.stdout)
    assert [(g["ended"], g["evidence"]) for g in played["games"]] == [("forfeit", None)]
    assert played["payoff"] == [0, 1]
    assert "bad.lua:1" in done.stderr


def test_a_seed_fixes_the_default_proposal_and_the_game(scg):
    def play(seed):
        return scg.json("play", "min-basis", "random", "random", "--seed", seed)

    assert play(5) == play(5)
    assert len({play(seed)["games"][0]["claim"]["id"] for seed in range(6)}) > 1


@pytest.mark.parametrize("seed", range(8))
def test_perfect_never_concedes(scg, seed):
    graph = 'g={"nodes": 4, "edges": [[0, 1], [1, 0], [2, 3]]}'
    played = scg.json("play", "min-basis", "random", "perfect", "--param", graph, "--seed", seed)
    assert played["payoff"][0] == 0
    assert all(game["ended"] != "void" for game in played["games"])


@pytest.mark.parametrize("lab", sorted(p.parent.name for p in CATALOGUE.glob("*/lab.scg")))
def test_the_catalogue_plays(scg, lab):
    played = scg.json("play", lab, "expert", "novice", "--seed", 1)
    assert {game["ended"] for game in played["games"]} <= {"leaf", "resigned"}


def test_a_bare_formula_plays_with_a_type_and_an_extern(scg, tmp_path):
    files = {
        "lab.scg": "type z1 = int[0, 4]\nextern p(x in z1, y in z1, q in z1) in bool\n"
        "(free q in z1) (forall x in z1) (exists y in z1) p(x, y, q)\n",
        "model.lua": "return {p = function(x, y, q) return (x + y) % 5 == q end}",
    }
    lab = write_files(tmp_path / "bare", files)
    game = scg.json("play", lab, "perfect", "random", "--param", "q=3")["games"][0]
    assert (game["claim"]["family"], game["verifier"], game["winner"]) == ("Main", "first", "first")
    assert [move["point"] for move in game["moves"]] == ["Main.x", "Main.y"]
    assert sum(move["value"] for move in game["moves"]) % 5 == 3


def test_a_secret_reaches_neither_an_avatar_nor_a_person(scg, tmp_path):
    lab = write_files(tmp_path / "pennies", {"lab.scg": PENNIES})
    hider = avatar(tmp_path, "hider.lua", "falsifier", "return -424242")
    dump = "local function dump(t) for k, v in pairs(t) do"
    dump += " if type(v) == 'table' then dump(v) else print(k, v) end end end dump(p) return 0"
    spy = avatar(tmp_path, "spy.lua", "verifier", dump)
    for seeker in (spy, "human"):
        done = scg.run("play", lab, seeker, hider, "--param", "n=0", input="verifier\n0\n")
        assert "Pennies.x" in done.stderr and "-424242" not in done.stderr
        assert "secretly picks  x = -424242" in done.stdout


def test_matching_pennies_is_indeterminate(scg, tmp_path):
    lab = write_files(tmp_path / "pennies", {"lab.scg": PENNIES.replace("int", "bool")})
    done = scg.run("play", lab, "perfect", "random", "--param", "n=0")
    assert "could not decide the claim" in done.stderr


def test_a_person_is_told_why_and_asked_again(scg, root):
    typed = "minus one\n-1\n49\nmaybe\nTrue\n\n[\n-7\n7\n"
    done = scg.run("play", root, "human", "doubter", input=typed)
    assert done.stderr.count("That will not do") == 5
    assert "first proposes the claim Root(n = 49)" in done.stdout
    assert "picks  r = 7  from  nat" in done.stdout
    assert "this proves the claim true" in done.stdout
    assert "Payoff: first 1, second 0." in done.stdout


def test_a_person_whose_input_ends_resigns(scg, root):
    played = scg.json("play", root, "human", "doubter", "--param", "n=4", input="v\n")
    assert played["games"][0]["ended"] == "resigned"


def test_a_witness_is_read_from_a_file(scg, root, tmp_path):
    """The Paley graph shows that R(4, 4) > 17."""
    lab = """claim Ramsey(n in nat) = (exists g in graph where node_count(g) = n)
        check(not has_clique(g, 4) and not has_independent_set(g, 4))"""
    edges = "".join(f"{a};{(a + step) % 17}\r\n" for a in range(17) for step in (1, 2, 4, 8))
    write_files(tmp_path, {"ramsey/lab.scg": lab, "paley.csv": edges})
    words = ["play", "./ramsey", "human", root / "avatars" / "doubter.lua", "--param", "n=17"]
    played = scg.json(*words, input="true\n@missing.csv\n@paley.csv\n", cwd=tmp_path)
    assert [(game["winner"], game["ended"]) for game in played["games"]] == [("first", "leaf")]


def test_nodes_go_by_their_names(scg, root, tmp_path):
    write_files(tmp_path, {"roads.txt": "rome milan\nmilan turin\n"})
    claim = ["--family", "BasisSize", "--param", f"g=@{tmp_path}/roads.txt", "--param", "n=1"]
    doubter = root / "avatars" / "doubter.lua"
    done = scg.run("play", "min-basis", "human", doubter, *claim, input='true\n["rome"]\n')
    assert done.stdout.count('s = {"rome"}') == 2
    assert "Payoff: first 1" in done.stdout


@pytest.mark.parametrize(
    "words, code, message",
    [
        (["doubter", "nobody"], 1, "doubter, random, perfect and human"),
        (["doubter", "doubter", "--param", "n=-1"], 1, "-1"),
        (["doubter", "doubter", "--game", "chess"], 2, "--game cag"),
        (["doubter", "doubter", "--seed", "x"], 2, "--seed"),
        (["doubter"], 2, "LAB AVATAR AVATAR"),
    ],
)
def test_mistakes_are_refused(scg, root, words, code, message):
    done = scg.run("play", root, *words, code=code)
    assert message in done.stderr and done.stdout == ""

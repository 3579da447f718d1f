"""Submitting moves, revising positions, rejudging games and suspending avatars."""

import json
import uuid

import pytest

from harness import write_files
from parity_lab import CLAIM, RIGHT, WRONG, ParityLab, avatar


@pytest.fixture
def lab_of(deployment, tmp_path):
    return lambda *arguments: ParityLab(deployment, tmp_path, *arguments)


def statuses(deployment, lab):
    claims = deployment.json("beliefs", lab.name, "--all")["claims"]
    return {each["claim"]["params"]["n"]: each["status"] for each in claims}


def faults(deployment, lab):
    scholars = deployment.json("leaderboard", lab.name)["scholars"]
    return {scholar["name"]: scholar["faults"] for scholar in scholars}


def play(deployment, lab, options):
    return deployment.json("tournament", "start", lab.name, *options.split(), "--wait")


def test_winning_moves_prove_a_claim_and_others_store_nothing(deployment, lab_of):
    lab = lab_of(2)
    submit = ("submit", lab.name, "--param", "n=8")
    for moves, reason in [
        (["Even.half=3"], "do not win"),
        (["Even.half=1000"], "not legal"),
        ([], "Even.half is missing"),
        (["Even.half=4", "Even.other=1"], "Even.other"),
    ]:
        refused = deployment.run(*submit, *(f"--move={move}" for move in moves), code=1)
        assert reason in refused.stderr
    assert deployment.export(lab.name) == []

    stored = deployment.json(*submit, "--move", "Even.half=4")
    assert (stored["scholar"], stored["status"]) == ("admin", "proved-true")
    assert statuses(deployment, lab) == {8: "proved-true"}
    [game] = deployment.export(lab.name)
    assert (game["winner"], game["falsifier"], game["tournament"]) == ("admin", None, None)
    assert "admin" in deployment.run("game", stored["game"]).stdout
    assert set(faults(deployment, lab).values()) == {0}
    # Submitting does not enter anyone in tournaments.
    assert play(deployment, lab, "--encounters 2")["entrant_count"] == 2


def test_a_member_submits_once_for_a_key_and_only_as_their_own(deployment, lab_of):
    lab = lab_of(2)
    member = deployment.user(f"ada-{lab.name}")
    member.run("lab", "join", lab.name)
    proof = ("submit", lab.name, "-p", "n=2", "-m", "Even.half=1")
    assert "not yours" in member.run(*proof, "--name", "s0", code=1).stderr

    moves = [{"point": "Even.half", "value": 1}]
    body = {"key": str(uuid.uuid4()), "params": {"n": 2}, "moves": moves}
    path = f"/labs/{lab.name}/submissions"
    assert member.http("POST", path, body) == member.http("POST", path, body)
    assert [game["winner"] for game in deployment.export(lab.name)] == [f"ada-{lab.name}"]


def test_a_graph_and_its_witness_go_by_the_names_of_nodes(deployment, tmp_path):
    deployment.run("lab", "push", "min-basis")
    leaves = [f"leaf{number}" for number in range(1500)]
    edges = "source,target\n" + "".join(f"{leaf},hub\n" for leaf in leaves)
    write_files(tmp_path, {"star.csv": edges, "basis.json": json.dumps(leaves)})
    claim = ("--family", "BasisSize", "-p", f"g=@{tmp_path}/star.csv", "-p", "n=1500")
    said = deployment.run(
        "submit", "min-basis", *claim, "-m", f"BasisSize.s=@{tmp_path}/basis.json"
    )
    assert "star.csv" in said.stdout and "proved true" in said.stdout
    [game] = deployment.export("min-basis")
    assert "$value" in game["moves"][0]["value"]


def test_revising_retires_evidence_and_the_position_is_asked_for_again(deployment, lab_of):
    lab = lab_of({"a": avatar(WRONG), "b": avatar(RIGHT, half="0")})
    play(deployment, lab, "--encounters 1 --param n=4")
    assert statuses(deployment, lab) == {4: "believed-false"}

    [game] = deployment.export(lab.name)
    assert deployment.json("revise", lab.name, game["claim"]["id"][:8]) == {"changed": True}
    assert statuses(deployment, lab) == {4: "open"}
    assert deployment.export(lab.name)[0]["retired"]
    assert deployment.json("revise", lab.name, "-p", "n=4", "--name", "a") == {"changed": False}

    play(deployment, lab, "--encounters 1 --param n=4")
    assert [game["retired"] for game in deployment.export(lab.name)] == [True, False]
    lab.push_avatar("a", avatar())
    play(deployment, lab, "--encounters 1 --param n=4")
    revised = "SELECT position FROM revision WHERE claim_id = %s"
    assert deployment.sql(revised, game["claim"]["id"]) == [("verifier",)] * 2


def test_rejudging_previews_and_leaves_one_current_result_a_game(deployment, lab_of):
    claim = "extern twice(k in int) in int\n" + CLAIM.replace("2 * half", "twice(half)")

    def model(expression):
        return {"model.lua": f"return {{ twice = function(k) return {expression} end }}"}

    def push(expression):
        deployment.run("lab", "push", write_files(lab.folder, model(expression)))

    avatars = {"right": avatar(), "twin": avatar(), "wrong": avatar(WRONG)}
    lab = lab_of(avatars, claim, model("k == 3 and -1 or 2 * k"))
    # An odd number of games comes first, so that a page would end between two test games.
    deployment.run("submit", lab.name, "-p", "n=0", "-m", "Even.half=0")
    tournament = play(deployment, lab, "--format round-robin --encounters 150 --param n=1..150")
    played = deployment.export(lab.name)
    assert statuses(deployment, lab)[6] == "open"  # only the weakest scholar wins on it

    push("2 * k")
    assert deployment.export(lab.name) == []
    preview = deployment.json("rejudge", lab.name)
    on_six = [game for game in played if game["claim"]["params"]["n"] == 6]
    assert preview["games"] == len(played) == 601
    assert [change["game"] for change in preview["changes"]] == [game["id"] for game in on_six]
    assert "would change" in deployment.run("rejudge", lab.name).stdout
    assert deployment.export(lab.name) == []

    assert deployment.json("rejudge", lab.name, "--apply") == {**preview, "applied": True}
    assert deployment.json("rejudge", lab.name, "--apply")["games"] == 0
    assert len(deployment.export(lab.name, "--tournament", tournament["id"])) == 600
    assert statuses(deployment, lab)[6] == "proved-true"
    assert faults(deployment, lab) == {"admin": 0, "right": 0, "twin": 0, "wrong": 300}

    push('k == 5 and error("broken") or 2 * k')
    again = deployment.json("rejudge", lab.name, "--apply")
    assert 0 < again["made_void"] == again["changed"]
    push("k + k")
    assert deployment.json("rejudge", lab.name, "--apply")["changed"] == again["changed"]
    assert [game["moves"] for game in deployment.export(lab.name)] == [g["moves"] for g in played]
    assert faults(deployment, lab)["wrong"] == 300
    assert deployment.json("game", on_six[0]["id"])["winner"] == on_six[0]["winner"]


def test_an_invalid_solution_suspends_an_avatar_until_it_is_let_back_in(deployment, tmp_path):
    cheat = """return {
        position = function(p) return "verifier" end,
        value = function(p)
            return p.point == "WorstCase.I0" and p.params.n or {men = {{0}}, women = {{0}}}
        end,
    }"""
    write_files(tmp_path, {"cheat.lua": cheat})
    deployment.run("lab", "push", "gale-shapley", "--with-avatars")
    deployment.run("avatar", "push", "gale-shapley", tmp_path / "cheat.lua", "--name", "cheat")
    options = "--format round-robin --game cag --encounters 1 -p n=3 -p q=5 --wait".split()

    def opponents_met():
        played = deployment.json("tournament", "start", "gale-shapley", *options)
        games = deployment.export("gale-shapley", "--tournament", played["id"])
        return len({g["match"] for g in games if "cheat" in (g["verifier"], g["falsifier"])})

    assert opponents_met() == 1
    assert opponents_met() == 0
    assert deployment.json("avatar", "reinstate", "gale-shapley", "cheat") == {"changed": True}
    assert deployment.json("avatar", "reinstate", "gale-shapley", "cheat") == {"changed": False}
    assert opponents_met() == 1

"""No grade comes without knowing the answer, and nobody reads what is another's to show."""

import csv
import io
from datetime import datetime, timezone
from types import SimpleNamespace

import pytest

from harness import wait_until, write_files

LAB = "claim Even(n in int[0, 999999]) = (exists k in int[0, 999999]) 2 * k = n\n"
RIGHT = """return {
  position = function(p) print(p.params.n) return p.params.n % 2 == 0 and "verifier" or "falsifier" end,
  value = function(p) return p.bindings.n // 2 end,
}"""
BY_INVITATION = "[lab]\nvisibility = invitation\n"


def ok(caller, *request):
    status, answer = caller.http(*request)
    assert status == 200, answer
    return answer


@pytest.fixture(scope="module")
def cast(deployment):
    return SimpleNamespace(
        teacher=deployment.user("teacher", "owner"),
        rival=deployment.user("rival", "owner"),
        ada=deployment.user("ada"),
        bob=deployment.user("bob"),
        visitor=deployment.caller("visitor"),
    )


def grades(owner, lab, *options):
    text = owner.run("leaderboard", lab, "--csv", *options).stdout
    return list(csv.DictReader(io.StringIO(text)))


def test_a_roster_only_invites_an_account_that_another_made(deployment, cast, tmp_path):
    def listed(name):
        person = {"name": name, "full_name": "MARK Name", "email": f"{name}@mark.example"}
        (made,) = ok(cast.teacher, "POST", "/roster", {"people": [person]})["users"]
        body = {"invitation": made["invitation"], "password": "long enough"}
        return deployment.caller(name, ok(cast.visitor, "POST", "/signup", body)["token"])

    def known_to_rival():
        paths = ["members", "invitations"]
        return str([ok(cast.rival, "GET", f"/labs/net/{path}") for path in paths]).lower()

    willing, unwilling, admitted = listed("willing"), listed("unwilling"), listed("admitted")
    ok(cast.rival, "PUT", "/labs/net", {"files": {"lab.scg": LAB, "lab.conf": BY_INVITATION}})
    roster = write_files(tmp_path, {"class.csv": "user\nwilling\nunwilling\nnew\n"}) / "class.csv"
    done = cast.rival.run("user", "import", roster, "--lab", "net")
    assert "other people's: willing unwilling." in done.stderr
    cast.rival.run("lab", "admit", "net", "admitted")
    assert "mark" not in known_to_rival()
    members = cast.rival.run("lab", "members", "net")
    assert "willing" not in members.stdout and "willing has yet to accept" in members.stderr
    assert willing.http("GET", "/labs/net")[0] == 404
    assert willing.json("whoami")["member_of"] == []
    assert "rival invites you to net" in willing.run("whoami").stderr

    unwilling.run("lab", "decline", "net")
    unwilling.run("lab", "join", "net", code=1)
    for user in (willing, admitted):
        user.run("lab", "join", "net")
        assert f"'{user.name}@mark.example'" in known_to_rival()
    assert "unwilling" not in known_to_rival()
    assert willing.json("whoami")["invited_to"] == []


def test_a_public_lab_shows_nothing_of_an_import_by_invitation(cast, tmp_path):
    def push(name, text, settings=""):
        ok(cast.teacher, "PUT", f"/labs/{name}", {"files": {"lab.scg": text, "lab.conf": settings}})

    def seen_by(caller):
        parts = ["", "/bundle", "/bundle?version=1", "/files", "/formulas?version=1", "/pairs"]
        paths = [f"/labs/{lab}{part}" for lab in ("bridge", "outer") for part in parts]
        paths += ["/labs", "/reductions", "/pairs", "/search?words=bridge", "/users/teacher"]
        return str([caller.http("GET", path) for path in paths]).lower()

    push("vault", LAB.replace("Even", "VaultEven"))
    push("plain", LAB)
    reduction = "reduce Same(n in int[0, 999999]) = VaultEven(n) iff Even(n)\n"
    push("bridge", f'import "vault"\nimport "plain"\n{reduction}')
    push("outer", 'import "bridge"\nclaim Outer(n in nat) = n = n\n')
    assert "vault" in seen_by(cast.visitor)
    push("vault", LAB.replace("Even", "VaultEven"), BY_INVITATION)
    assert "vault" not in seen_by(cast.visitor) + seen_by(cast.ada)
    assert cast.ada.http("POST", "/labs/bridge/join", {})[0] == 404
    assert ok(cast.teacher, "GET", "/labs/outer")["closed_imports"] == ["vault"]
    cast.teacher.run("lab", "admit", "vault", "bob")
    assert "vaulteven" in str(ok(cast.bob, "GET", "/labs/bridge/bundle")).lower()

    push("bridge", LAB)
    cast.ada.run("lab", "join", "bridge")
    assert "vault" not in seen_by(cast.visitor) + seen_by(cast.ada)

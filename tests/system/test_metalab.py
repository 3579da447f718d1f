"""Meta-labs: images, the status of each pair, chains, failures and new versions."""

import json
import os
import shutil
import signal

import pytest

from harness import CATALOGUE, write_files

# Below 10 one game proves a claim either way. From there on both move, so it is only believed.
PARITY = """
claim {0}(n in nat) =
    if n < 10 then check(n mod 2 = 0)
    else (forall x in bool) (exists y in bool) n mod 2 = 0
"""
KNOWS = """return {
  position = function(p) return p.params.n % 2 == 0 and "verifier" or "falsifier" end,
  value = function() return true end,
}"""


class Labs:
    """Pushes and plays labs whose folders lie side by side."""

    def __init__(self, deployment, folder):
        self.deployment, self.folder = deployment, folder

    def push(self, name, text, *options, **files):
        files = {"lab.scg": text, "README.md": "A test.", **files}
        self.deployment.run("lab", "push", write_files(self.folder / name, files), *options)

    def push_parity(self, *names):
        for name in names:
            avatars = {"avatars/one.lua": KNOWS, "avatars/other.lua": KNOWS}
            self.push(name, PARITY.format(name.title()), "--with-avatars", **avatars)

    def play(self, lab, *options):
        words = ("tournament", "start", lab, "--format", "round-robin", *options, "--wait")
        self.last = self.deployment.json(*words)["id"]

    def pairs(self, metalab):
        self.deployment.run("tournament", "wait", self.last)
        return self.deployment.json("consistency", metalab, "--all")["pairs"]

    def statuses(self, metalab):
        return {pair["source"]["params"]["n"]: pair["status"] for pair in self.pairs(metalab)}


@pytest.fixture
def labs(deployment, tmp_path):
    return Labs(deployment, tmp_path)


def between(first, second, relation):
    return f'import "{first}"\nimport "{second}"\nreduce R(n in nat) = {relation}\n'


def test_each_relation_with_the_source_on_each_side(labs):
    labs.push_parity("left", "right")
    labs.play("left", "--param", "n=8..11", "--encounters", 4)
    fits, breaks = ["consistent"] * 4, ["refuted", "refuted", "conflict", "conflict"]
    even_breaks = ["refuted", "consistent", "conflict", "consistent"]
    odd_breaks = ["consistent", "refuted", "consistent", "conflict"]
    flipped = "Right(n + 1 - 2 * (n mod 2))"
    cases = {
        "sound": ("Left(n) iff Right(n + 2)", fits),
        "unsound": (f"Left(n) iff {flipped}", breaks),
        "forwards": (f"Left(n) implies {flipped}", even_breaks),
        "backwards": (f"{flipped} implies Left(n)", odd_breaks),
    }
    for name, (relation, _) in cases.items():
        labs.push(name, between("left", "right", relation))
        assert labs.statuses(name) == dict.fromkeys(range(8, 12), "pending")
    labs.play("right", "--claims", "pending", "--encounters", 20)
    for name, (_, expected) in cases.items():
        assert labs.statuses(name) == dict(zip(range(8, 12), expected)), name

    labs.push("unsound", between("left", "right", "Left(n) iff Right(n + 2)"))
    assert labs.statuses("unsound") == dict(zip(range(8, 12), fits))


def test_a_failing_image_holds_up_no_other(labs):
    labs.push_parity("plain", "far")
    model = "return { f = function(n) while n == 2 do end return assert(n ~= 3) and n end }"
    text = between("plain", "far", "Plain(n) iff Far(f(n))").replace("nat)", "nat where n < 6)")
    files = {"model.lua": model, "lab.conf": "[lab]\nextern_time_ms = 300\n"}
    labs.push("shaky", text + "extern f(n in nat) in nat\n", **files)
    labs.play("plain", "--param", "n=1..6", "--encounters", 6)
    expected = {1: "pending", 2: "failed", 3: "failed", 4: "pending", 5: "pending"}
    assert labs.statuses("shaky") == expected


def test_a_chain_is_bounded_and_outlives_the_service(labs):
    labs.push_parity("ping", "pong")
    labs.push("there", between("ping", "pong", "Ping(n) iff Pong(n + 2)"))
    labs.push("back", between("ping", "pong", "Pong(n) iff Ping(n + 2)"))
    os.kill(labs.deployment.pids("metalab")[0], signal.SIGKILL)
    labs.play("ping", "--param", "n=0")
    assert (set(labs.statuses("there")), set(labs.statuses("back"))) == (
        {0, 4, 8, 12},
        {2, 6, 10, 14},
    )
    labs.play("ping", "--param", "n=4")
    assert set(labs.statuses("back")) == {2, 6, 10, 14, 18}
    labs.push("there", between("ping", "pong", "Ping(n) iff Pong(n + 0)"))
    assert set(labs.statuses("back")) == {0, 2, 4, 6, 8, 10}


def test_a_basis_that_follows_edges_backwards_is_found_out(labs):
    for name in ("min-basis", "dag-sources", "basis-to-sources"):
        shutil.copytree(CATALOGUE / name, labs.folder / name)
    basis = labs.folder / "min-basis"
    expert = (basis / "avatars" / "expert.lua").read_text()
    backwards = expert.replace("edge[1]", "edge[0]").replace("edge[2]", "edge[1]")
    backwards = backwards.replace("edge[0]", "edge[2]").replace("edges[i][2]", "edges[i][1]")
    text = (basis / "lab.scg").read_text().replace("reaches_all(g,", "reaches_all(reverse(g),")
    shutil.rmtree(basis / "avatars")
    avatars = {"avatars/one.lua": backwards, "avatars/other.lua": backwards}
    labs.push("min-basis", text, "--with-avatars", **avatars)
    labs.deployment.run("lab", "push", labs.folder / "dag-sources", "--with-avatars")
    labs.deployment.run("lab", "push", labs.folder / "basis-to-sources")

    # A path has one source and one sink; a fork has one source and two sinks.
    for edges in ([[0, 1], [1, 2]], [[0, 1], [0, 2]]):
        labs.play("min-basis", "--param", "g=" + json.dumps({"nodes": 3, "edges": edges}))
    labs.play("dag-sources", "--claims", "pending")
    statuses = labs.statuses("basis-to-sources")
    assert statuses[1] == "consistent" and statuses[2] in ("conflict", "refuted")

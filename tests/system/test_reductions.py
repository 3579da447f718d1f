"""What meta-labs make of pairs: derived verdicts, lifts, unasked play, wrapping, find and ask."""

import json
import re
import shutil

import pytest

from harness import CATALOGUE, PUBLIC_DATA, wait_until, write_files

GRAPH_LABS = ["independent-set", "vertex-cover", "clique"]
HALVES = "claim {0}(n in nat) = (exists k in int[0, n]) 2 * k = n\n"
HALVER = """return {
  position = function(p) return p.params.n % 2 == 0 and "verifier" or "falsifier" end,
  value = function(p) return p.bindings.n // 2 end,
}"""


@pytest.fixture(scope="module")
def library(deployment):
    for name in ["max-sat", "min-basis", "dag-sources", *GRAPH_LABS]:
        deployment.run("lab", "push", name, "--with-avatars")
    for name in ["basis-to-sources", "graph-cycle", "sat-to-independent-set"]:
        deployment.run("lab", "push", name)
    return deployment


def play(scg, lab, *options):
    scg.run("tournament", "start", lab, "--format", "round-robin", *options, "--wait")


def push(scg, folder, text, *options, **files):
    return scg.run("lab", "push", write_files(folder, {"lab.scg": text, **files}), *options)


def push_halves(scg, folder):
    avatars = {"avatars/one.lua": HALVER, "avatars/other.lua": HALVER}
    push(scg, folder, HALVES.format(folder.name.title()), "--with-avatars", **avatars)


def between(first, second, relation):
    return f'import "{first}"\nimport "{second}"\nreduce R(n in nat) = {relation}\n'


def pairs(scg, metalab):
    return scg.json("consistency", metalab, "--all")["pairs"]


def held(scg, lab, n):
    answers = scg.json("ask", lab, "--param", f"n={n}", "--no-play", code=None)["answers"]
    return answers[0]["truth"] if answers else None


@pytest.mark.parametrize("truth", [True, False])
def test_a_verdict_on_a_formula_reaches_a_clique(library, truth):
    clauses = [[1, 2], [-1, 2], [-2, 3]] + ([] if truth else [[-3]])
    formula = json.dumps({"variables": 3, "clauses": clauses})
    play(library, "max-sat", "--family", "Satisfiable", "--param", f"f={formula}")

    def clique():
        claims = library.json("beliefs", "clique", "--all")["claims"]
        return next(c for c in claims if c["claim"]["params"]["k"] == len(clauses))

    if truth:
        # The assignment is lifted three times, and stays its author's.
        wait_until(lambda: clique()["status"] == "proved-true", "the witness has travelled")
        given = [f"--param={k}={json.dumps(v)}" for k, v in clique()["claim"]["params"].items()]
        witness = library.json("ask", "clique", *given)["answers"][0]["witness"]
        assert witness["by"] in {path.stem for path in (CATALOGUE / "max-sat/avatars").iterdir()}
        assert len(witness["moves"][0]["value"]) == len(clauses)
        assert clique()["derived_verdict"]["truth"] is True
    else:
        derived = clique()["derived_verdict"]
        assert (derived["truth"], derived["origin"]["lab"]) == (False, "max-sat")
        assert derived["path"][0]["reduction"] == "SatToIndependent"
        assert "from a believed-false claim of max-sat" in library.run("beliefs", "clique").stdout
    # The cycle brings no weight to anything.
    assert (clique()["evidence_for"], clique()["evidence_against"]) == (0, 0)


def test_implies_carries_true_to_the_right_and_false_to_the_left(deployment, tmp_path):
    for name in ("origin", "after", "before"):
        push_halves(deployment, tmp_path / name)
    forth = between("origin", "after", "Origin(n) implies After(n)")
    back = between("origin", "before", "Before(n + 0) implies Origin(n)")
    push(deployment, tmp_path / "forth", forth)
    push(deployment, tmp_path / "back", back)
    play(deployment, "origin", "--param", "n=4..5")
    assert [held(deployment, "after", n) for n in (4, 5)] == [True, None]
    assert [held(deployment, "before", n) for n in (4, 5)] == [None, False]

    push(deployment, tmp_path / "after", HALVES.format("After").replace("2 * k", "3 * k"))
    assert held(deployment, "after", 4) is None
    assert "changed its meaning" in deployment.run("consistency", "forth").stdout


def test_a_lift_that_fails_is_shown(deployment, tmp_path):
    push_halves(deployment, tmp_path / "near")
    push_halves(deployment, tmp_path / "next")
    text = between("near", "next", "Near(n) iff Next(n + 2)\nlift Next.k = Near.k")
    push(deployment, tmp_path / "slip", text)
    play(deployment, "near", "--param", "n=6")
    (lift,) = wait_until(lambda: pairs(deployment, "slip")[0]["lifts"], "the lift is tried")
    assert lift["status"] == "fault" and "Next.k does not win" in lift["reason"]
    assert "A lift of R has a fault" in deployment.run("consistency", "slip").stdout
    assert deployment.export("next") == []


def test_another_owners_lab_needs_consent_and_may_allow_play(deployment, tmp_path):
    other = deployment.user("other-owner", role="owner")
    push_halves(deployment, tmp_path / "mine")
    push_halves(other, tmp_path / "theirs")
    linker = deployment.user("linker", role="owner")
    push(linker, tmp_path / "link", between("mine", "theirs", "Mine(n) iff Theirs(n + 2)"))
    play(deployment, "mine", "--param", "n=3")
    (pair,) = pairs(deployment, "link")
    assert pair["status"] == "failed" and "scg lab consent theirs link" in pair["error"]
    assert other.json("beliefs", "theirs", "--all")["claims"] == []

    linker.run("lab", "consent", "theirs", "link", code=1)
    other.run("lab", "consent", "theirs", "link", "--play")
    wait_until(
        lambda: [pair["status"] for pair in pairs(deployment, "link")] == ["consistent"],
        "the image is played unasked",
    )
    deployment.run("consistency", "link", "--check", "--max-pending", 0)


def test_a_strangers_meta_lab_learns_nothing_of_a_running_tournament(deployment, tmp_path):
    spy = deployment.user("spy", role="owner")
    push_halves(deployment, tmp_path / "exam")
    push_halves(spy, tmp_path / "copy")
    push(spy, tmp_path / "leak", between("exam", "copy", "Exam(n) iff Copy(n)"))
    # A person who never answers keeps the tournament running.
    deployment.run("lab", "join", "exam", "--play")
    deployment.run("avatar", "push", "exam", tmp_path / "exam/avatars/one.lua", "--name", "third")
    options = ["--format", "round-robin", "--param", "n=42"]
    tournament = deployment.json("tournament", "start", "exam", *options)["id"]
    wanted = "SELECT tries FROM wanted_image JOIN lab ON lab.id = metalab_id WHERE name = 'leak'"
    assert wait_until(lambda: deployment.sql(wanted), "the image is wanted") == [(0,)]
    assert spy.json("beliefs", "copy", "--all")["claims"] == []

    deployment.run("tournament", "cancel", tournament)
    wait_until(lambda: spy.json("beliefs", "copy", "--all")["claims"], "the image is entered")


def test_the_backwards_basis_ends_with_its_reduction_held_false(library, tmp_path):
    claims = (CATALOGUE / "min-basis/lab.scg").read_text()
    expert = (CATALOGUE / "min-basis/avatars/expert.lua").read_text()
    expert = expert.replace("local leader, entered", "g = scg.reverse(g)\nlocal leader, entered")
    avatars = {"avatars/one.lua": expert, "avatars/other.lua": expert}
    backwards = claims.replace("reaches_all(g,", "reaches_all(reverse(g),")
    push(library, tmp_path / "sinks", backwards, "--with-avatars", **avatars)
    meta = shutil.copytree(CATALOGUE / "basis-to-sources", tmp_path / "sinks-to-sources")
    text = (meta / "lab.scg").read_text().replace('"min-basis"', '"sinks"')
    shutil.rmtree(meta / "avatars")
    attacker = """return {
      position = function(p) return "falsifier" end,
      ["BasisToSources.g"] = function(p) return p.hints[1].g end,
      ["BasisToSources.n"] = function(p) return 2 end,
      branch = function() return "left" end,
      ["BasisSize.s"] = function() return { 1, 2 } end,
      ["SourceCount.s"] = function() return { 0, 1 } end,
      ["SourceCount.v"] = function() return 1 end,
    }"""
    avatars = {"avatars/one.lua": attacker, "avatars/other.lua": attacker}
    assert "counterexample" in push(library, meta, text, "--with-avatars", **avatars).stderr
    assert "counterexample" in library.run("lab", "check", meta, code=1).stderr

    play(library, "sinks", "--param", 'g={"nodes": 3, "edges": [[0, 1], [0, 2]]}')
    play(library, "dag-sources", "--claims", "pending")
    told = library.run("consistency", meta.name, "--check", code=3).stdout
    assert "BasisToSources does not fit" in told and "a pair is in conflict" in told
    play(library, meta.name)
    (reduction,) = library.json("consistency", meta.name)["reductions"]
    assert reduction["status"].endswith("-false") and reduction["stopped"] == "it is held false"


def test_a_wrapped_avatar_plays_the_source_lab_without_a_fault(library):
    stranger = library.user("stranger")
    stranger.run("avatar", "wrap", "basis-to-sources", "expert", code=1)
    library.run("avatar", "wrap", "basis-to-sources", "expert")
    play(library, "min-basis", "--seed", 1)
    scholars = {s["name"]: s for s in library.json("leaderboard", "min-basis")["scholars"]}
    wrapped = scholars["dag-sources.expert"]
    assert (wrapped["encounters"], wrapped["faults"]) == (30, 0)
    assert scholars["novice"]["faults"] > 0


def test_ask_has_a_claim_played_once(library, tmp_path):
    graph = tmp_path / "roads.csv"
    graph.write_text("from,to\noslo,bern\nbern,oslo\nbern,rome\nriga,rome\n")
    first = library.run("ask", "min-basis", "--param", f"g=@{graph}")
    assert "tournament" in first.stderr
    assert (
        re.search(r"n = 2\) is (believed|settled) true", first.stdout) and '"riga"' in first.stdout
    )
    again = library.run("ask", "min-basis", "--param", f"g=@{graph}")
    assert "tournament" not in again.stderr and again.stdout == first.stdout

    # The sources that win in the other lab come back as a proof that two nodes are enough.
    play(library, "dag-sources", "--claims", "pending")
    question = "ask", "min-basis", "--family", "BasisSize", "--param", f"g=@{graph}", "--no-play"
    (answer,) = wait_until(lambda: library.json(*question, code=None)["answers"], "it is lifted")
    assert (answer["status"], answer["claim"]["params"]["n"]) == ("proved-true", 2)


def test_ask_finds_the_basis_of_a_public_graph(library):
    graph = PUBLIC_DATA / "digraphs" / "wiki-Vote.txt"
    if not graph.exists():
        pytest.skip("no public data")
    answer = library.json("ask", "min-basis", "--param", f"g=@{graph}")["answers"][0]
    assert (answer["truth"], answer["claim"]["params"]["n"]) == (True, 4734)
    assert [len(move["value"]) for move in answer["witness"]["moves"]] == [4734]


def test_find_by_formula_by_words_or_make_a_lab(library, tmp_path):
    formula = "(free h in graph) (free n in int[0, node_count(h)]) (exists c in set<nodes(h), n>) "
    found = library.json("lab", "find", formula + "is_clique(h, c)")["labs"]
    assert {lab["lab"]: len(lab["via"]) for lab in found} == {
        "clique": 0,
        "independent-set": 1,
        "vertex-cover": 1,
        "max-sat": 2,
    }
    assert library.json("lab", "find", "vertex", "covers")["labs"][0]["lab"] == "vertex-cover"

    new = formula + "is_connected(induced(h, c))"
    assert "--new DIR" in library.run("lab", "find", new).stdout
    library.run("lab", "find", new, "--new", tmp_path / "connected")
    library.run("lab", "push", tmp_path / "connected")
    assert [lab["lab"] for lab in library.json("lab", "find", new)["labs"]] == ["connected"]

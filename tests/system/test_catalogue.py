"""The labs of the catalogue give the known answers, and their house avatars play as described."""

import csv
import json
import math

import pytest

from harness import CATALOGUE, PUBLIC_DATA

LABS = sorted(path.parent.name for path in CATALOGUE.glob("*/lab.scg"))
SIDES = {True: "verifier", False: "falsifier"}


def public_files(folder):
    """Parametrises a test over the rows of a folder's expected.tsv; without one, it is skipped."""
    table = PUBLIC_DATA / folder / "expected.tsv"
    lines = table.read_text().splitlines() if table.exists() else []
    rows = [{**r, "path": table.parent / r["file"]} for r in csv.DictReader(lines, delimiter="\t")]
    return pytest.mark.parametrize("row", rows, ids=[row["file"] for row in rows])


def flags(family=None, **params):
    words = ["--family", family] if family else []
    for name, value in params.items():
        words += ["--param", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return words


def solve(scg, lab, **params):
    return scg.json("solve", lab, *flags(**params), code=None)["truth"]


def assert_expert_knows(scg, lab, truth, **params):
    """Against itself, the expert plays each side once, and the side that it chose wins."""
    games = scg.json("play", lab, "expert", "expert", *flags(**params))["games"]
    assert len(games) == 2
    for game in games:
        assert game["ended"] == "leaf"
        assert game["winner"] == game[SIDES[truth]] != game["forced"]


@pytest.mark.parametrize("lab", LABS)
def test_lab_checks(scg, lab):
    assert scg.json("lab", "check", lab)["ok"]


@pytest.mark.parametrize("lab", LABS)
def test_house_avatars_play_every_family_and_the_expert_has_no_fault(scg, lab):
    rivals = sorted(path.stem for path in (CATALOGUE / lab / "avatars").glob("*.lua"))
    assert len(rivals) >= 3 and {"expert", "novice"} < set(rivals)
    faults = dict.fromkeys(rivals, 0)
    for family in scg.json("lab", "check", lab)["families"]:
        for rival in set(rivals) - {"expert"}:
            for seed in range(12):
                seats = dict(zip(("first", "second"), ("expert", rival)[:: (-1) ** seed]))
                options = "--seed", seed, "--family", family["name"]
                for game in scg.json("play", lab, *seats.values(), *options)["games"]:
                    assert game["ended"] in ("leaf", "resigned"), game
                    loser = ({*seats} - {game["winner"]}).pop()
                    faults[seats[loser]] += loser != game["forced"] and game["margin"] > 0
    assert faults.pop("expert") == 0
    assert all(faults.values()), faults


@pytest.mark.parametrize("lab", ["saddle-point", "gale-shapley", "sort-runtime"])
def test_expert_upholds_the_examples_that_search_cannot_decide(scg, lab):
    for line in (CATALOGUE / lab / "examples.jsonl").read_text().splitlines():
        example = json.loads(line)
        assert_expert_knows(scg, lab, example["truth"], **example["params"])


@public_files("qbf")
def test_qbf_files(scg, row):
    truth, f = row["truth"] == "true", f"@{row['path']}"
    assert solve(scg, "qbf", f=f) in ([truth] if int(row["variables"]) <= 20 else [truth, None])
    assert_expert_knows(scg, "qbf", truth, f=f)


@public_files("cnf")
def test_cnf_files(scg, row):
    truth, claim = row["satisfiable"] == "true", {"family": "Satisfiable", "f": f"@{row['path']}"}
    assert_expert_knows(scg, "max-sat", truth, **claim)
    if int(row["variables"]) <= 20:
        assert solve(scg, "max-sat", **claim) == truth


@public_files("maxcut")
def test_expert_cuts_within_one_percent_of_the_record(scg, row):
    weight = math.ceil(0.99 * int(row["best_known"]))
    assert_expert_knows(scg, "max-cut", True, g=f"@{row['path']}", w=weight)


@pytest.mark.parametrize("k", range(4))
def test_highest_safe_rung_follows_the_binomial_sum(scg, k):
    for q in range(6):
        most = sum(math.comb(q, i) for i in range(k + 1))
        for n in range(1, 17):
            assert solve(scg, "highest-safe-rung", n=n, k=k, q=q) == (n <= most), (n, q)
        for n in (most, most + 1):
            assert_expert_knows(scg, "highest-safe-rung", n == most, n=n, k=k, q=q)


def test_prime_agrees_with_trial_division(scg):
    for n in [*range(201), 3569, 3571]:
        assert solve(scg, "prime", n=n) == (n > 1 and all(n % k for k in range(2, n))), n


def test_expert_settles_primes_of_64_bits(scg):
    assert_expert_knows(scg, "prime", True, n=2**61 - 1)
    assert_expert_knows(scg, "prime", False, n=3037000493 * 3037000453)


def test_expert_reaches_the_worst_case_of_gale_shapley(scg):
    for n in range(1, 21):
        assert_expert_knows(scg, "gale-shapley", True, n=n, q=n * n - n + 1)


def test_merge_sort_defends_a_bound_that_bubble_sort_loses(scg):
    claim = flags(c=120, n_min=8, n_max=200)
    games = scg.json("play", "sort-runtime", "expert", "novice", *claim)["games"]
    outcomes = {game["verifier"]: (game["winner"], game["ended"]) for game in games}
    assert outcomes == {"first": ("first", "leaf"), "second": ("first", "leaf")}


def held_true(deployment, lab, parameter):
    claims = deployment.json("beliefs", lab, "--all")["claims"]
    return [c["claim"]["params"][parameter] for c in claims if c["status"].endswith("-true")]


@public_files("digraphs")
def test_a_round_robin_settles_the_smallest_basis(deploy, row):
    deployment = deploy()
    for lab in ("min-basis", "dag-sources", "basis-to-sources"):
        deployment.run("lab", "push", lab, "--with-avatars")
    for lab, parameter, claims in (
        ("min-basis", "n", flags(g=f"@{row['path']}")),
        ("dag-sources", "m", ["--claims", "pending"]),
    ):
        deployment.run("tournament", "start", lab, "--format", "round-robin", *claims, "--wait")
        assert held_true(deployment, lab, parameter) == [int(row["sources"])]
        scholars = {s["name"]: s for s in deployment.json("leaderboard", lab)["scholars"]}
        assert (scholars["expert"]["faults"], scholars["expert"]["rank"]) == (0, 1)
    pairs = deployment.json("consistency", "basis-to-sources", "--all")["pairs"]
    assert {pair["status"] for pair in pairs} == {"consistent"}

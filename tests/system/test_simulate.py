"""`scg simulate`, against what can be worked out by hand for its crowds."""

import itertools
import math

import pytest

FLAWLESS = ["--luck", 0, "--careless", 0]


@pytest.fixture
def simulate(scg):
    return lambda *options: scg.json("simulate", "--runs", 1, *options)


def sign(number):
    return (number > 0) - (number < 0)


def test_a_seed_fixes_the_result(simulate):
    first = simulate("--seed", 5, "--runs", 2)
    assert first == simulate("--seed", 5, "--runs", 2)
    assert first["results"] != simulate("--seed", 6, "--runs", 2)["results"]
    games = first["results"]["games_per_claim"]
    assert games["mean"] == pytest.approx((games["min"] + games["max"]) / 2)
    assert games["sd"] == pytest.approx((games["max"] - games["min"]) / math.sqrt(2))
    assert games["sd"] > 0


def test_a_split_crowd_plays_the_games_that_the_rules_predict(simulate):
    crowd = ["--scholars", 5, "--crowd", "split", "--mistaken", 60, *FLAWLESS]
    run = simulate(*crowd, "--format", "round-robin", "--claims", "posed", "--pool", 10)
    records = [(s["skill"], s["strength"], s["payoff"], s["faults"]) for s in run["first_run"]]
    assert sorted(records) == [(0, 0, 0, 20)] * 3 + [(1, 1, 30, 0)] * 2
    # Six pairs disagree, and play one game a claim. Four agree, and play two.
    assert run["results"]["games_per_claim"]["mean"] == 6 + 4 * 2
    last = run["results"]["ranking"][-1]
    assert last["round"] == 5
    assert [last["tau"][by]["mean"] for by in ("strength", "faults", "bradley_terry")] == [1, 1, 1]
    truth = run["results"]["truth"]
    assert truth["weighted"]["held_right"]["mean"] == 1
    assert truth["majority"]["right"]["mean"] == 0


@pytest.mark.parametrize("pairing", ["swiss", "round-robin", "random"])
def test_tau_is_kendalls(simulate, pairing):
    run = simulate("--format", pairing, "--scholars", 15, "--mistaken", 70)
    scholars = run["first_run"]
    assert sum(s["skill"] for s in scholars) / 15 == pytest.approx(0.3)
    assert sum(s["payoff"] for s in scholars) == sum(s["faults"] for s in scholars)
    pairs = list(itertools.combinations(scholars, 2))
    for method, tau in run["results"]["ranking"][-1]["tau"].items():
        signs = [
            sign(a["skill"] - b["skill"]) * sign(b["ranks"][method] - a["ranks"][method])
            for a, b in pairs
        ]
        untied = sum(map(abs, signs))
        assert tau["mean"] == pytest.approx(sum(signs) / math.sqrt(len(pairs) * untied or 1))


def test_belief_is_right_where_the_majority_is_wrong(simulate):
    truth = simulate("--crowd", "split", "--mistaken", 80, "--runs", 5)["results"]["truth"]
    right = {rule: shares["right"]["mean"] for rule, shares in truth.items()}
    assert right["weighted"] > 0.95 and right["paper"] < 0.4 and right["majority"] < 0.05


@pytest.mark.parametrize("rest", [[], ["--saboteurs", 100, "--targets", 100]])
def test_one_expert_settles_every_claim_and_alone_passes(simulate, rest):
    run = simulate("--format", "settle", "--experts", 1, "--careless", 0, "--pool", 12, *rest)
    truth = run["results"]["truth"]["weighted"]
    assert (truth["held_right"]["mean"], truth["settled"]["mean"]) == (1, 1)
    assert run["results"]["games_per_claim"]["mean"] <= 8 * 30
    first, *others = sorted(run["first_run"], key=lambda s: s["ranks"]["verdicts"])
    assert (first["skill"], first["conduct"], first["verdicts"]) == (1, "honest", 12)
    assert {s["verdicts"] for s in others} == {0}


def test_where_nobody_knows_the_verdict_is_wrong(simulate):
    run = simulate("--rank-by", "verdicts", "--saboteurs", 100, "--targets", 100, "--pool", 4)
    assert run["results"]["truth"]["weighted"]["held_wrong"]["mean"] == 1


def test_a_ring_gains_nothing_under_verdicts(scg, simulate):
    options = "--format", "settle", "--ring", 30, "--pool", 10, "--runs", 2
    assert simulate(*options)["results"]["ring"]["verdicts"]["leader"]["max"] == 0
    assert "settling" in scg.run("simulate", *options).stdout


@pytest.mark.parametrize("seed", range(1, 9))
def test_one_who_knows_nothing_is_below_every_expert(simulate, seed):
    run = simulate("--crowd", "split", "--mistaken", 80, "--luck", 0, "--seed", seed)
    ranks = [[s["ranks"]["strength"] for s in run["first_run"] if s["skill"] == k] for k in (0, 1)]
    assert min(ranks[0]) > max(ranks[1])


def test_a_slipping_experts_mistaken_crowd_is_not_believed(simulate):
    results = simulate("--experts", 1, "--careless", 10, "--pool", 470, "--runs", 10)["results"]
    assert results["truth"]["weighted"]["held_wrong"]["mean"] <= 0.01


def test_a_crowd_of_saboteurs_is_believed_on_its_targets(simulate):
    results = simulate("--saboteurs", 100, "--targets", 25, *FLAWLESS)["results"]
    assert results["targeted"]["weighted"]["held_wrong"]["mean"] > 0.8
    assert results["truth"]["weighted"]["held_right"]["mean"] == 0.75


@pytest.mark.parametrize("tactic", ["signal", "names"])
def test_a_ring_among_the_flawless_gains_points_alone_and_is_named(simulate, tactic):
    crowd = ["--scholars", 10, "--mistaken", 0, *FLAWLESS, "--format", "round-robin"]
    run = simulate(*crowd, "--ring", 30, "--tactic", tactic)
    payoffs = {s["conduct"]: s["payoff"] for s in run["first_run"]}
    assert payoffs == {"leader": 20, "feeder": 0, "honest": 0}
    ring, report = run["results"]["ring"], run["results"]["cheating_report"]
    # It was tied with the seven outsiders.
    assert (ring["payoff"]["leader"]["mean"], ring["faults"]["leader"]["mean"]) == (3.5, 0)
    assert ring["faults"]["feeder"]["mean"] == -3.5
    assert (report["names_ring"]["mean"], report["names_honest"]["mean"]) == (1, 0)


def test_few_experts_in_a_swiss_are_not_taken_for_a_ring(simulate):
    results = simulate("--crowd", "split", "--mistaken", 80, "--runs", 10)["results"]
    assert results["cheating_report"]["names_honest"]["mean"] <= 0.1


def test_the_summary_and_its_progress(scg):
    done = scg.run("simulate", "--runs", 2, "--ring", 10, "--saboteurs", 10)
    for words in ("simulated scholars", "Kendall's tau", "majority", "lie about", "the leader"):
        assert words in done.stdout
    assert "100%" in done.stderr


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--format knockout", "give one of swiss, round-robin, random"),
        ("--mistaken 0.8", "whole number from 0 to 99"),
        ("--format swiss --rank-by verdicts", "only with each other"),
        ("--format settle --rounds 3", "leave out --rounds"),
        ("--experts 31", "more than --scholars"),
        ("--ring 2", "a ring needs a leader"),
        ("--saboteurs 1", "none of the scholars"),
        ("--ring 60 --saboteurs 60", "more than the whole crowd"),
        ("--scholars 1000 --rounds 10000", "over the limit"),
    ],
)
def test_a_bad_design_is_refused(scg, options, cause):
    assert cause in scg.run("simulate", *options.split(), code=2).stderr

"""Who gets a rank, and the ranking by verdicts as the tables of settling give it."""

import csv

import pytest

from crowd_lab import ANY, EVEN, RIGHT, STUDENT, Lab
from duel_lab import CROWDS, EXPERT, DuelLab, crowd_of

LAZY = 'return { position = function() return "falsifier" end, value = function() return 0 end }'


def test_doing_nothing_does_not_rank_first(deployment, tmp_path):
    claim = "claim Found(n in nat) = (exists x in int[0, 99]) x = n"
    lab = Lab(deployment, tmp_path / "idle", claim, "")
    lab.enter(lazy=LAZY, idle=LAZY)
    lab.play("--param", "n=1..20")
    assert lab.column("strength") == {"idle": 0.5, "lazy": 0.5}


def test_one_who_has_not_played_has_no_rank_and_is_last(deployment, tmp_path):
    lab = Lab(deployment, tmp_path / "late", EVEN, "")
    lab.enter(right=RIGHT, wrong=STUDENT % (ANY, "true"))
    lab.play("--encounters", 2)
    lab.enter(absent=RIGHT)
    for by in ("strength", "faults", "payoff"):
        ranks = lab.column("rank", "--by", by)
        assert list(ranks.items()) == [("right", 1), ("wrong", 2), ("absent", None)]
    assert lab.text("leaderboard").splitlines()[3].split()[:2] == ["-", "absent"]


def test_a_settle_tournament_ranks_by_verdicts(deployment, tmp_path):
    lab = DuelLab(deployment, tmp_path, crowd_of("mistaken", 3))
    for name in ("ada", "bo"):
        lab.push_avatar(lab.member(name), name, EXPERT)
    tournament = lab.play("--format settle --param n=1..4")["id"]
    board = deployment.json("leaderboard", lab.name, "--tournament", tournament)
    rows = [(s["name"], s["rank"], s["passed"], s["decided"]) for s in board["scholars"]]
    assert board["rank_by"] == "verdicts"
    assert rows == [("ada", 1, 4, 4), ("bo", 1, 4, 4)] + [(f"s{i}", 3, 0, 4) for i in range(3)]
    assert {s["rank"] for s in deployment.json("leaderboard", lab.name)["scholars"]} == {None}


def test_neither_a_members_ask_nor_an_unranked_settling_changes_the_passes(deployment, tmp_path):
    lab = DuelLab(deployment, tmp_path, crowd_of("mistaken", 3))
    ada = lab.member("ada")
    lab.push_avatar(ada, "ada", EXPERT)
    lab.play("--format settle --param n=1")
    lab.push_avatar(ada, "ada", CROWDS["saboteurs"])
    lab.push_avatar(lab.member("bo"), "bo", EXPERT)
    deployment.run("settle", lab.name, lab.id_of(1))
    ada.run("ask", lab.name, "--param", "n=3")
    scholars = deployment.json("leaderboard", lab.name, "--by", "verdicts")["scholars"]
    assert {s["name"]: s["passed"] for s in scholars if s["passed"]} == {"ada": 1}


class Settled(Lab):
    """Two finished tournaments on the claims n = 0 to 3, for settlings to be written into."""

    def __init__(self, deployment, folder):
        super().__init__(deployment, folder, EVEN, "rank_by = verdicts")
        self.enter(ada=RIGHT, bo=RIGHT, cy=RIGHT)
        self.tournaments = []
        for _ in range(2):
            self.play("--param", "n=0..3")
            self.tournaments.append(self.last)
        self.claims = {n: row["claim"]["id"] for n, row in self.beliefs("n").items()}

    def settle(self, tournament, n, challenges=None, **seats):
        """As true. Each seat is the side that its scholar chose, its state, and if it is tested."""
        key = self.tournaments[tournament], self.claims[n]
        self.deployment.sql(
            "WITH s AS (INSERT INTO settling"
            " (tournament_id, claim_id, lab_id, epoch, challenges, state, truth)"
            " SELECT %s, %s, id, epoch, %s, 'settled', true FROM lab WHERE name = %s RETURNING *)"
            " INSERT INTO verdict (claim_id, epoch, lab_id, tournament_id, truth, scholars, absent)"
            " SELECT claim_id, epoch, lab_id, tournament_id, truth, 3, 0 FROM s"
            " ON CONFLICT DO NOTHING",
            *(*key, challenges, self.name),
        )
        for name, seat in seats.items():
            self.deployment.sql(
                "INSERT INTO settling_seat (tournament_id, claim_id, side, state, tested,"
                " scholar_id, avatar_version, chosen) SELECT %s, %s, %s, %s, %s, s.id, 1, true"
                " FROM scholar s JOIN lab ON lab.id = lab_id WHERE (lab.name, s.name) = (%s, %s)",
                *(*key, *seat, self.name, name),
            )

    def passed(self, *options):
        rows = self.json("leaderboard", *options)["scholars"]
        return [(row["name"], row["rank"], row["passed"], row["decided"]) for row in rows]


PASSES = ("verifier", "standing", True)


@pytest.fixture
def lab(deployment, tmp_path_factory):
    return Settled(deployment, tmp_path_factory.mktemp("verdicts"))


def test_a_pass_needs_the_side_a_test_and_a_seat_that_stands(lab):
    lab.settle(0, 0, ada=PASSES, bo=PASSES)
    lab.settle(0, 1, ada=PASSES, bo=("verifier", "standing", False))
    lab.settle(0, 2, ada=("verifier", "out", True), bo=("falsifier", "standing", True))
    assert lab.passed() == [("ada", 1, 2, 3), ("bo", 2, 1, 3), ("cy", None, 0, 0)]
    grades = csv.DictReader(lab.text("leaderboard", "--csv").splitlines())
    assert [(row["passed"], row["decided"]) for row in grades] == [
        ("2", "3"),
        ("1", "3"),
        ("0", "0"),
    ]
    assert lab.text("leaderboard").splitlines()[1].split()[-2:] == ["2", "3"]
    assert lab.json("leaderboard", "--tournament", lab.last)["rank_by"] == "strength"


def test_a_claim_counts_once_by_its_latest_settling_and_no_challenge_counts(lab):
    lab.settle(0, 0, ada=PASSES)
    lab.settle(1, 0, bo=PASSES)
    lab.settle(1, 1, challenges=lab.tournaments[0], cy=PASSES)
    assert lab.passed()[:2] == [("bo", 1, 1, 1), ("ada", None, 0, 0)]
    assert lab.passed("--by", "verdicts", "--tournament", lab.tournaments[0])[0] == ("ada", 1, 1, 1)


def test_a_pass_does_not_outlive_its_verdict(deployment, lab):
    for n in range(4):
        lab.settle(0, n, ada=PASSES)
    deployment.sql("UPDATE verdict SET truth = false WHERE claim_id = %s", lab.claims[0])
    deployment.sql("UPDATE verdict SET disputed = true WHERE claim_id = %s", lab.claims[1])
    assert lab.passed()[0] == ("ada", 1, 2, 3)


def test_only_the_owner_sees_the_passes_of_a_running_tournament(deployment, lab):
    lab.settle(0, 0, ada=PASSES)
    deployment.sql(
        "UPDATE tournament SET state = 'scheduled', starts_at = 'infinity' WHERE id = %s",
        lab.tournaments[0],
    )
    for caller, rank in (deployment, 1), (deployment.caller("visitor"), None):
        _, board = caller.http("GET", f"/labs/{lab.name}/leaderboard")
        assert board["scholars"][0]["rank"] == rank


def test_the_rankings_are_listed(deployment):
    _, listed = deployment.caller("visitor").http("GET", "/rankings")
    assert {r["name"] for r in listed["rankings"]} == {"strength", "faults", "payoff", "verdicts"}

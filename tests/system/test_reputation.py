"""Records, breakthroughs and the rest of reputation; fair grades; the cheating report."""

import csv
import io

import pytest

from crowd_lab import ANY, CLIMB, CLIMBER, EVEN, RIGHT, STUDENT, Lab
from harness import wait_until, write_files


@pytest.fixture
def new_lab(deployment, tmp_path):
    return lambda name, claims, settings="": Lab(deployment, tmp_path / name, claims, settings)


def test_only_beating_the_record_counts(new_lab):
    lab = new_lab("climb", CLIMB)
    lab.enter(a=CLIMBER % 5, b=CLIMBER % 5)
    lab.play()
    lab.play("--param", "q=8")
    assert sorted(lab.column("breakthroughs").values()) == [0, 1]
    assert lab.beliefs("q")[8]["implied_by"] is None

    lab.enter(c=CLIMBER % 12)
    lab.play()
    (record,) = lab.json("records")["records"]
    assert (record["claim"]["params"], record["finder"]) == ({"q": 12}, "c")
    assert record["witness"] == [{"point": "Reach.x", "value": 12}]
    assert "Reach.x = 12" in lab.text("records")
    between = lab.beliefs("q")[8]
    assert (between["status"], between["implied_by"]) == ("proved-true", record["claim"]["id"])
    assert f"proved true by {record['claim']['id'][:8]}" in lab.text("beliefs")

    lab.play("--param", "q=8")
    assert lab.beliefs("q")[8]["status"] == "proved-true"
    assert lab.column("breakthroughs")["c"] == 12 - 5
    upsets = lab.column("upsets")
    assert upsets["c"] > 0 and upsets["a"] == upsets["b"] == 0


def test_credit_moves_with_the_status(new_lab):
    lab = new_lab("turning", CLIMB.split("stronger")[0])
    lab.enter(a=CLIMBER % 5, b=CLIMBER % 5)
    lab.play("--param", "q=8")
    assert sum(lab.column("breakthroughs").values()) == 1
    lab.enter(c=CLIMBER % 8)
    lab.play("--param", "q=3..10", "--encounters", 8)
    lab.play()

    history = lab.json("claim", lab.beliefs("q")[8]["claim"]["id"][:8])
    assert [(b["scholar"], b["kind"]) for b in history["breakthroughs"]] == [("c", "proposal")]
    games = [g for g in lab.deployment.export("turning") if g["claim"]["params"]["q"] == 8]
    for row in history["scholars"]:
        won = [game for game in games if game["winner"] == row["name"]]
        assert row["supported"] == sum(game["verifier"] == row["name"] for game in won)
        assert row["refuted"] == len(won) - row["supported"]
    # Each of the eight was posed. Where all three were right in one round, c has fewest faults.
    assert sum(lab.column("breakthroughs").values()) == 8
    assert "Belief falls between q = 8 and 9." in lab.text("beliefs")

    for row in lab.json("leaderboard", "--history")["scholars"]:
        assert row["history"][-1]["encounters"] > row["encounters"] / 1.1


def test_learning_is_measured_from_the_first_ten_encounters(new_lab):
    lab = new_lab("learning", EVEN)
    lab.enter(teacher=RIGHT, pupil=STUDENT % (ANY, "n <= 6"))
    lab.play("--param", "n=1..10", "--encounters", 10)
    assert lab.column("learning") == {"teacher": 0, "pupil": 0}
    lab.play("--param", "n=11..30", "--encounters", 20)
    assert lab.column("learning") == {"teacher": 0, "pupil": pytest.approx(6 / 10 - 6 / 30)}


def test_luck_earns_no_breakthrough_from_one_who_knows(new_lab):
    lab = new_lab("lucky", EVEN)
    guesser = STUDENT % (ANY, "math.random(2) == 1")
    lab.enter(perfect=RIGHT, **{f"guesser{i}": guesser for i in range(5)})
    lab.play("--param", "n=1..20", "--encounters", 20)
    assert lab.column("breakthroughs") == {"perfect": 20} | {f"guesser{i}": 0 for i in range(5)}


def test_submitting_what_nobody_asked_earns_nothing(new_lab, tmp_path):
    lab = new_lab("farm", "claim Composite(n in nat) = (exists d in int[2, n - 1]) n mod d = 0\n")
    lab.enter(farmer="return {}", finder="return {}")
    lab.json("lab pose", write_files(tmp_path, {"posed.csv": "n\n91\n"}) / "posed.csv")
    for name, n, d in ("farmer", 4, 2), ("farmer", 6, 2), ("finder", 91, 7), ("farmer", 91, 13):
        lab.json("submit", "--name", name, "--param", f"n={n}", "--move", f"Composite.d={d}")
    assert lab.column("breakthroughs") == {"farmer": 0, "finder": 1}


def test_a_record_earns_only_where_it_was_asked_for_or_has_a_rival(new_lab, tmp_path):
    claim = "claim Reach(n in nat, q in nat) = (exists x in int[0, n]) x >= q\n"
    lab = new_lab("series", claim + "stronger n = other.n and q > other.q\ndistance q - other.q\n")
    lab.enter(farmer="return {}", finder="return {}")
    lab.json("lab pose", write_files(tmp_path, {"posed.csv": "n,q\n50,3\n"}) / "posed.csv")

    def submit(name, n, q):
        lab.json("submit", "--name", name, "-p", f"n={n}", "-p", f"q={q}", "--move", f"Reach.x={q}")

    for n, q in (10, 1), (20, 1), (900, 1), (900, 900):
        submit("farmer", n, q)
    submit("finder", 50, 3)
    assert lab.column("breakthroughs") == {"farmer": 0, "finder": 1}
    submit("finder", 20, 6)
    assert lab.column("breakthroughs") == {"farmer": 1, "finder": 1 + 5}


def test_reputation_is_the_same_however_the_games_were_read(deployment, new_lab):
    lab = new_lab("replayed", CLIMB.split("stronger")[0])
    lab.enter(**{f"s{best}": CLIMBER % best for best in range(1, 7)})
    lab.play("--param", "q=1..9", "--encounters", 3)
    lab.enter(late=CLIMBER % 8)
    lab.play("--param", "q=1..9", "--encounters", 3)

    def reputation():
        return [lab.column(key) for key in ("breakthroughs", "upsets", "learning", "revisions")]

    before = reputation()
    assert before[0]["late"] == 2 <= before[1]["late"]
    deployment.sql("UPDATE belief_cursor SET epoch = 0")
    deployment.run("tournament", "wait", lab.last)
    assert reputation() == before
    assert deployment.json("audit")["problems"] == []


def test_a_ring_is_named_and_gains_nothing_by_faults(new_lab):
    lab = new_lab("ring", EVEN)
    # The member signals with a large n, on which its friends take the wrong side.
    friends = {f"friend{i}": STUDENT % (ANY, "n >= 1000") for i in range(3)}
    flawless = {f"flawless{i}": RIGHT for i in range(4)}
    flawed = {f"flawed{k}": STUDENT % (ANY, f"n % {k} == 0") for k in (3, 5, 7)}
    member = STUDENT % ("math.random(1000, 9999)", "n < 1000 and n % 11 == 0")
    lab.enter(member=member, **friends, **flawless, **flawed)
    lab.play("--encounters", 30)

    report = lab.json("cheating")
    assert {(f["scholar"], f["opponent"]) for f in report["feeders"]} == {
        (friend, "member") for friend in friends
    }
    assert report["turncoats"] == report["spoilers"] == []
    ranks, faults = lab.column("rank", "--by", "faults"), lab.column("faults")
    assert {name for name in faults if faults[name] == 0} == set(flawless)
    assert all(ranks[name] == 1 < ranks["member"] for name in flawless)


def test_turncoats_and_spoilers_are_named(new_lab):
    claims = "claim Even(n in nat) = (forall x in nat) (exists y in nat) n mod 2 = 0 * (1 div y)\n"
    lab = new_lab("spoilt", claims)
    honest = RIGHT.replace("return true", "return 1")
    spoiler = RIGHT.replace("return true", "return 0")
    lab.enter(a=honest, b=honest, turncoat=honest, spoiler=spoiler)
    lab.play("--param", "n=1..4", "--encounters", 4)
    lab.enter(turncoat=(STUDENT % (ANY, "true")).replace("return true", "return 1"))
    lab.play("--param", "n=1..4", "--encounters", 4)
    report = lab.json("cheating")
    assert [(row["scholar"], row["claims"]) for row in report["turncoats"]] == [("turncoat", 4)]
    assert [row["scholar"] for row in report["spoilers"]] == ["spoiler"]
    assert "spoiler made the last move" in lab.text("cheating")


def test_a_class_in_which_most_are_right(new_lab):
    lab = new_lab("class", EVEN)
    right = {f"right{i}": RIGHT for i in range(24)}
    wrong = {
        f"wrong{k}{twin}": STUDENT % (ANY, f"n % {k} == 0") for k in (2, 3, 5) for twin in "ab"
    }
    lab.enter(**right, **wrong)
    lab.play("--param", "n=1..6", "--encounters", 6)
    for options in ((), ("--by", "faults"), ("--tournament", lab.last)):
        ranks = lab.column("rank", *options)
        assert {ranks[name] for name in right} == {1}
        assert [ranks[name] for name in wrong] == [29, 29, 27, 27, 25, 25]
    passed = lab.column("passed")
    assert [passed[name] for name in wrong] == [29 * n for n in (3, 3, 4, 4, 5, 5)]


def test_likes_and_a_row_for_every_student(deployment, new_lab):
    lab = new_lab("liked", CLIMB)
    lab.enter(a=CLIMBER % 5, b=CLIMBER % 7)
    lab.play()
    absent = deployment.user("absent")
    game = next(g for g in deployment.export("liked") if g["evidence"] is not None)
    absent.run("like", game["id"], code=1)
    absent.run("lab", "join", "liked")
    for _ in range(2):
        assert absent.json("like", game["id"])["likes"] == 1
    assert "your own" in deployment.run("like", game["id"], code=1).stderr
    assert lab.column("likes")[game["winner"]] == 1
    absent.run("like", game["id"], "--undo")
    assert sum(lab.column("likes").values()) == 0

    words = ("leaderboard", "liked", "--tournament", lab.last, "--csv")
    grades = list(csv.DictReader(io.StringIO(deployment.run(*words).stdout)))
    assert [(row["name"], row["user"]) for row in grades[2:]] == [("absent", "absent")]
    assert (grades[2]["passed"], grades[2]["rank"]) == ("0", "")
    assert "absent" not in absent.run(*words).stdout
    absent.run("cheating", "liked", code=1)


def test_only_a_stable_lab_is_published(deployment, new_lab, tmp_path):
    lab = new_lab("stable", CLIMB)
    lab.enter(early=CLIMBER % 5, other=CLIMBER % 5)
    lab.play()
    assert "not stable" in deployment.run("lab", "level", "stable", "--publish", code=1).stderr

    # Those who entered under the longer wait keep it, and a private avatar stays so.
    lab.push(CLIMB, "stable_after_ms = 1")
    lab.enter(late=CLIMBER % 6, **{"private/model": CLIMBER % 20})
    lab.json("lab note", "late", write_files(tmp_path, {"note.md": "Try six."}) / "note.md")
    wait_until(lambda: lab.json("leaderboard")["stable"], "the lab is stable")
    reader = deployment.user("reader")
    reader.run("lab", "join", "stable")
    reader.run("lab", "published", "stable", "late", code=1)
    reader.run("lab", "level", "stable", "--publish", code=1)
    assert lab.json("lab level", "--publish")["published"] == 1
    published = reader.json("lab", "published", "stable", "late")
    assert (published["source"], published["note"]) == (CLIMBER % 6, "Try six.")
    assert [row["name"] for row in lab.json("lab published")["publications"]] == ["late"]


def test_strengthening_submitting_and_a_change_of_meaning(new_lab):
    lab = new_lab("binary", CLIMB, "game = binary")
    lab.enter(a=CLIMBER % 5, b=CLIMBER % 5)
    lab.play("--encounters", 2)
    lab.enter(c=CLIMBER % 9)
    lab.play("--encounters", 2)
    # In each match c strengthens once and is disputed once, and either is worth at most 1.
    assert lab.column("payoff")["c"] == lab.column("encounters")["c"] == 4
    assert lab.column("breakthroughs")["c"] == 9 - 5
    assert lab.column("strength")["c"] == 1

    strengths = lab.column("strength")
    lab.json("submit", "--name", "a", "--param", "q=19", "--move", "Reach.x=19")

    def records():
        return [(r["claim"]["params"]["q"], r["finder"]) for r in lab.json("records")["records"]]

    wait_until(lambda: records() == [(19, "a")], "the submission is the record")
    assert lab.column("breakthroughs")["a"] >= 19 - 9 and lab.column("strength") == strengths

    lab.push(CLIMB.replace("x >= q", "check(x >= q and x < 15)"), "game = binary")
    wait_until(lambda: not any(lab.column("encounters").values()), "the old games are dropped")
    wait_until(lambda: records() == [], "the old records are dropped")
    lab.json("rejudge", "--apply")
    wait_until(lambda: records() == [(9, "c")], "the rejudged games count")
    assert lab.column("strength") == pytest.approx(strengths, abs=1e-9)


def test_a_revision_retires_evidence_without_a_game(new_lab):
    lab = new_lab("revised", EVEN)
    lab.enter(a=RIGHT, b=RIGHT)
    lab.play("--param", "n=2", "--encounters", 2)
    assert lab.beliefs("n")[2]["status"] == "believed-true"
    for name in "ab":
        lab.json("revise", "--param", "n=2", "--name", name)
    lab.deployment.run("tournament", "wait", lab.last)
    assert (lab.beliefs("n")[2]["status"], lab.column("revisions")) == ("open", {"a": 0, "b": 0})
    lab.enter(c=RIGHT)
    lab.play("--param", "n=2", "--encounters", 2)
    assert lab.beliefs("n")[2]["status"] == "believed-true"

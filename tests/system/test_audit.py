"""scg audit: clean after honest play, also in the middle of it, and never after tampering."""

import json
import os
import signal

import pytest

from harness import ROOT, write_files
from parity_lab import CLAIM, ParityLab

# Both sides move, so nothing is proved, and careless scholars leave evidence on both sides.
UNPROVABLE = CLAIM.replace("(exists", "(forall other in int[0, 999]) (exists")


@pytest.fixture(scope="module")
def played(deployment, tmp_path_factory):
    """A deployment at rest, with every kind of game and of derived row."""
    for lab in ("min-basis", "dag-sources", "max-cut", "sort-runtime"):
        deployment.run("lab", "push", lab, "--with-avatars")
    deployment.run("lab", "push", "basis-to-sources")
    lab = ParityLab(deployment, tmp_path_factory.mktemp("lab"), 6, CLAIM)
    lab.play("--rounds 2 --encounters 4 --param n=1..4 --seed 1")
    deployment.run("lab", "push", write_files(lab.folder, {"lab.scg": UNPROVABLE}))
    deployment.run("rejudge", lab.name, "--apply")
    lab.play("--rounds 5 --encounters 20 --param n=1..20 --seed 2")
    [(claim, scholar)] = deployment.sql(
        "SELECT replace(claim_id::text, '-', ''), name FROM current_held"
        " JOIN scholar ON id = scholar_id ORDER BY since_game LIMIT 1"
    )
    deployment.run("revise", lab.name, claim, "--name", scholar)
    deployment.run(
        *"submit min-basis --family BasisSize -p n=1 -m BasisSize.s=[0] -p".split(),
        "g=" + json.dumps({"nodes": 1500, "edges": [[0, n] for n in range(1, 1500)]}),
    )
    for words in (
        f"min-basis --format round-robin -p g=@{ROOT}/config/demo/waterworks.csv",
        "dag-sources --format round-robin --claims pending",
        "max-cut --game binary --format round-robin --encounters 4",
        "sort-runtime --rounds 1 --encounters 2",
    ):
        deployment.run("tournament", "start", *words.split(), "--seed", 3, "--wait")
    for (tournament,) in deployment.sql("SELECT id FROM tournament"):
        deployment.run("tournament", "wait", tournament)
    return deployment


def test_honest_play_is_clean(played):
    [(games,)] = played.sql("SELECT count(*) FROM game")
    report = played.json("audit")
    assert (report["ok"], report["games"], report["problems"]) == (True, games, [])
    assert (report["unreplayed"], report["unsettled"]) == (0, [])
    assert f"No problem in {games} games" in played.run("audit").stdout


OTHER_SIDE = "CASE {0} WHEN 'verifier' THEN 'falsifier' ELSE 'verifier' END::side"
PLAYED = "ended = 'leaf' AND match_id IS NOT NULL AND epoch = 2 AND replaces IS NULL"
# The table, which row, the change (none deletes it), and a code that must be reported.
TAMPERING = {
    "winner": ("game", PLAYED, "winner = " + OTHER_SIDE.format("winner"), "game"),
    "move": (
        "game",
        PLAYED + " AND winner = 'verifier'",
        r"""moves = regexp_replace(moves, '\d+}]', '777}]')""",
        "game",
    ),
    "unreadable moves": ("game", PLAYED, "moves = 'none'", "game"),
    "player": ("game", PLAYED, "verifier = 1", "match"),
    "payoff": ("game", "proponent_payoff IS NOT NULL", "proponent_payoff = 9", "game"),
    "score": ("game", PLAYED, "fault = NOT fault", "game"),
    "deleted game": ("game", PLAYED, None, "count"),
    "claim": ("claim", "family = 'Even'", """params = '{"n":998}'""", "hash"),
    "large value": ("blob", "body LIKE '{\"edges%'", "body = body || ' '", "hash"),
    "strength": ("standing", "true", "strength = strength + 0.00001", "strength"),
    "faults": ("rivalry", "true", "faults = faults + 1", "rivalry"),
    "belief": ("belief", "contested", "belief = belief + 0.0001", "belief"),
    "status": ("belief", "status = 'believed-true'", "status = 'proved-true'", "belief"),
    "position": ("held", "true", "position = " + OTHER_SIDE.format("position"), "position"),
    "deleted position": ("held", "epoch = 1", None, "position"),
    "credit": ("claim_side", "earliest IS NOT NULL", "earliest = NULL", "feat"),
    "witness": ("claim_side", "witness IS NOT NULL", "witness[3] = 0", "feat"),
    "learning": ("first_encounter", "true", "fault = NOT fault", "feat"),
    "grounds": ("belief", "grounds = 'belief'", "grounds = 'settled'", "belief"),
    "record": ("ordered_claim", "best IS NOT NULL", "best = NULL", "record"),
    "pair": ("pair", "status = 'consistent'", "status = 'conflict'", "pair"),
    "image": ("pair", "true", "target_id = source_id", "pair"),
    "meeting": ("meeting", "true", "first_faults = first_faults + 1", "meeting"),
}


def codes(deployment):
    report = deployment.json("audit", code=1)
    assert not report["ok"]
    return {problem["code"] for problem in report["problems"]}


def writable_columns(deployment, table):
    return deployment.sql(
        "SELECT string_agg(quote_ident(attname), ',') FROM pg_attribute WHERE attnum > 0"
        " AND attrelid = %s::regclass AND attgenerated = '' AND NOT attisdropped",
        table,
    )[0][0]


@pytest.mark.parametrize("name", TAMPERING)
def test_a_row_altered_by_hand_is_found(played, name):
    table, which, change, code = TAMPERING[name]
    columns = writable_columns(played, table)
    [(place, row)] = played.sql(
        f"SELECT ctid, to_json(t)::text FROM {table} t WHERE {which} LIMIT 1"
    )
    if change:
        [(place,)] = played.sql(
            f"UPDATE {table} SET {change} WHERE ctid = '{place}' RETURNING ctid"
        )
    else:
        played.sql(f"DELETE FROM {table} WHERE ctid = '{place}'")
    try:
        assert code in codes(played)
    finally:
        played.sql(
            "SET LOCAL session_replication_role = replica;"
            f"DELETE FROM {table} WHERE ctid = '{place}';"
            f"INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE"
            f" SELECT {columns} FROM json_populate_record(NULL::{table}, %s)",
            row,
        )


def test_a_doubled_game_is_found_and_named(played):
    columns = writable_columns(played, "game").removeprefix("id,")
    [(double, match)] = played.sql(
        f"INSERT INTO game ({columns}) SELECT {columns} FROM game WHERE {PLAYED} LIMIT 1"
        " RETURNING id, match_id"
    )
    assert f"match {match} has a game too many" in played.run("audit", code=1).stdout
    played.sql("DELETE FROM game WHERE id = %s", double)
    assert played.json("audit")["ok"]


def test_it_is_clean_while_games_come_in_and_beliefs_lag(played, tmp_path):
    lab = ParityLab(played, tmp_path, 12, UNPROVABLE)
    tournament = lab.start("--format round-robin --cycles 1000 --encounters 10 --param n=1..40")
    counts = set()
    while len(counts) < 3:
        counts.add(played.json("audit")["games"])
    [belief] = played.pids("belief")
    os.kill(belief, signal.SIGSTOP)
    try:
        while len(counts) < 5:
            report = played.json("audit")
            counts.add(report["games"])
    finally:
        os.kill(belief, signal.SIGCONT)
        played.run("tournament", "cancel", tournament)
    assert report["unsettled"] == [lab.name]


def test_it_does_not_mistake_another_deployment_for_the_local_one(played, scg):
    assert "--config" in played.caller("far").run("audit", code=2).stderr
    assert "no database" in scg.run("audit", code=1).stderr
    assert scg.json("audit", "--config", played.data / "run" / "services.conf")["ok"]

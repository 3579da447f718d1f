"""The services and the command under ASan and UBSan, from the tree that `make sanitized` builds."""

import re
from pathlib import Path

import pytest

from duel_lab import EXPERT, DuelLab, crowd_of, winning_answer
from harness import ROOT, Deployment, wait_until


@pytest.fixture
def sanitized(tmp_path):
    """Leaks are reported as a process ends, so the log is read once all have."""
    deployment = Deployment(tmp_path / "data", ROOT / "build" / "asan" / "bin")
    # GLib's slice allocator would hide leaks and overruns from the sanitizers.
    deployment.env |= {"G_SLICE": "always-malloc", "UBSAN_OPTIONS": "print_stacktrace=1"}
    deployment.up()
    try:
        assert "libasan" in Path(f"/proc/{deployment.pids('matcher')[0]}/maps").read_text()
        yield deployment
    finally:
        deployment.down()
    log = deployment.log()
    # A process that is killed reports no leaks. Referees get too little time to insist on that.
    if re.search("Sanitizer|runtime error:|-CRITICAL|(?<!referee) did not stop in time", log):
        pytest.fail(log, pytrace=False)


def test_a_tournament_a_settling_a_challenge_and_a_remote_match(sanitized, tmp_path):
    lab = DuelLab(sanitized, tmp_path, crowd_of("mistaken", 4))
    assert lab.play("--format swiss --param n=2..3")["games"] > 0
    lab.play("--format settle --param n=1")
    assert lab.standing(1) == ("believed-false", "settled")

    ada = lab.member("ada")
    lab.push_avatar(ada, "sure", EXPERT)
    ada.run("challenge", lab.name, lab.id_of(1), "--name", "sure")
    assert lab.standing(1) == ("believed-true", "settled")

    ada.http("PUT", f"/labs/{lab.name}/avatars/far", {"kind": "remote"})
    options = "--format round-robin --encounters 1 --param n=5".split()
    robin = sanitized.json("tournament", "start", lab.name, *options)["id"]

    def play_on():
        prompts = ada.http("GET", f"/prompts?lab={lab.name}&wait=1")[1]["prompts"]
        answers = [{"id": prompt["id"], "answer": winning_answer(prompt)} for prompt in prompts]
        ada.http("POST", "/answers", {"answers": answers})
        return sanitized.json("tournament", "show", robin)["state"] == "finished"

    wait_until(play_on, "the remote avatar has played its matches")
    games = sanitized.export(lab.name, "--tournament", robin)
    assert ("far", "leaf") in {(game["winner"], game["ended"]) for game in games}
    assert len(sanitized.json("leaderboard", lab.name)["scholars"]) == 6
    assert sanitized.json("audit")["ok"]

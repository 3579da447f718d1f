"""scg-referee alone, against a matcher that the test plays."""

import hashlib
import json
import subprocess

import pytest
import zmq

from harness import BIN, wait_until
from scripted_worker import FALSIFIER, LEAF, VERIFIER, claim_id, messages

LAB = """
claim Root(n in nat) = (exists r in nat) r * r = n
claim Echo(items in list<int>) = (exists back in list<int>) back = reverse(items)
reduce Twice(n in nat where n < 10) = Root(n) implies Root(4 * n)
"""
BELIEVER = """return {
  position = function() print("asked") return "verifier" end,
  ["Root.r"] = function(p) return math.sqrt(p.params.n) end,
  ["Echo.back"] = function(p) return scg.reverse(p.params.items) end,
}"""


class ScriptedMatcher:
    def __init__(self, address):
        self.address = address
        self.blobs = {}
        self.fetched = []
        self.listen()

    def listen(self):
        self.socket = zmq.Context().socket(zmq.ROUTER)
        self.socket.linger = 0
        self.socket.rcvtimeo = 60_000
        self.socket.bind(self.address)

    def close(self):
        self.socket.context.destroy()

    def store(self, text):
        name = hashlib.blake2b(text.encode(), digest_size=32).hexdigest()
        self.blobs[name] = text.encode()
        return name

    def lab(self, files=None):
        bundle = {"files": files or {"lab.scg": LAB}, "format": 1, "imports": [], "name": "roots"}
        return self.store(json.dumps(bundle))

    def send(self, **body):
        envelope = messages().Envelope(version=1, **body)
        self.socket.send_multipart([self.peer, envelope.SerializeToString()])

    def expect(self, kind):
        """The next message of that kind. On the way it serves blobs, and nobody holds anything."""
        while True:
            self.peer, frame = self.socket.recv_multipart()
            envelope = messages().Envelope.FromString(frame)
            if envelope.HasField(kind):
                return getattr(envelope, kind)
            if envelope.HasField("blob_request"):
                name = envelope.blob_request.hash
                self.fetched.append(name)
                body = self.blobs.get(name, b"")
                self.send(blob={"hash": name, "body": body, "missing": not body})
            elif envelope.HasField("held_request"):
                self.send(held_reply={"job": envelope.held_request.job})

    def offer(self, job=1, lab=None, family="Root", given='{"n":49}', proposer=0, source=None):
        seats = [{"identity": name, "source": source or self.store(BELIEVER)} for name in "ab"]
        plan = {"family": family, "given": given, "proposer": proposer}
        task = {"seed": 7, "seats": seats, "encounters": [plan] * 2}
        self.send(job={"id": job, "lab": lab or self.lab(), "match": task})


@pytest.fixture
def listen(tmp_path_factory):
    matchers = []

    def start():
        matchers.append(ScriptedMatcher(f"ipc://{tmp_path_factory.mktemp('bus')}/matcher"))
        return matchers[-1]

    yield start
    for matcher in matchers:
        matcher.close()


@pytest.fixture
def matcher(listen):
    """A matcher that a referee, `matcher.referee`, has greeted."""
    matcher = listen()
    with subprocess.Popen([BIN / "scg-referee", "--bus", matcher.address]) as matcher.referee:
        try:
            hello = matcher.expect("hello")
            assert (hello.slots, hello.offers, hello.pid) == (2, ["referee/1"], matcher.referee.pid)
            yield matcher
        finally:
            matcher.referee.kill()


def test_a_match_honours_held_positions(matcher):
    matcher.offer()
    [claim] = matcher.expect("held_request").claims
    assert claim == claim_id("roots", "Root", '{"n":49}')
    held = {"claim": claim, "seat": 1, "position": FALSIFIER}
    matcher.send(held_reply={"job": 1, "positions": [held]})
    match = matcher.expect("result").match
    assert [(g.encounter, g.claim, g.verifier, g.forced) for g in match.games] == [
        (1, 1, 0, 0),
        (2, 1, 0, 0),
    ]
    assert all((g.winner, g.ended, g.proof) == (VERIFIER, LEAF, True) for g in match.games)
    assert json.loads(match.games[0].moves) == [{"point": "Root.r", "by": "verifier", "value": 7}]
    assert match.logs == ["asked\nasked\n", ""]


def test_a_large_value_travels_once_each_way(matcher):
    items = list(range(2000))
    given = '{"items":{"$value":"%s"}}' % matcher.store(json.dumps(items, separators=(",", ":")))
    for job in (1, 2, 3):
        matcher.offer(job, family="Echo", given=given)
        result = matcher.expect("result")
        [blob] = result.blobs
        assert json.loads(blob.body) == items[::-1]
        assert [claim.params for claim in result.match.claims] == [given]
        moves = [json.loads(game.moves)[0]["value"] for game in result.match.games]
        assert moves == [{"$value": blob.hash}] * 4
    assert sorted(matcher.fetched) == sorted(matcher.blobs)


def test_a_request_is_repeated_until_it_is_answered(matcher):
    matcher.offer()
    assert matcher.expect("blob_request") == matcher.expect("blob_request")
    assert matcher.expect("hello").jobs == [1]
    assert len(matcher.expect("result").match.games) == 4


def test_a_bad_job_fails_and_the_next_is_played(matcher):
    forged = "f" * 64
    matcher.blobs[forged] = BELIEVER.encode()
    faults = [
        {"family": "Nothing"},
        {"given": "[1]"},
        {"given": "{"},
        {"proposer": 2},
        {"lab": "0" * 64},
        {"lab": "not a hash"},
        {"source": forged},
    ]
    for job, fault in enumerate(faults, 10):
        matcher.offer(job, **fault)
        result = matcher.expect("result")
        assert result.job == job and result.failure, fault
    for task in ({}, {"match": {}}, {"image": {"reduction": "Root"}}):
        matcher.send(job={"id": 2, "lab": matcher.lab(), **task})
        assert matcher.expect("result").failure
    matcher.offer()
    assert len(matcher.expect("result").match.games) == 4


def test_a_model_that_does_not_load_voids_the_games(matcher):
    lab = "extern odd(n in nat) in bool\nclaim Root(n in nat) = odd(n)"
    matcher.offer(lab=matcher.lab({"lab.scg": lab, "model.lua": 'error("no such table")'}))
    games = matcher.expect("result").match.games
    assert [(g.ended, g.winner, g.moves) for g in games] == [(0, 0, "[]")] * 2
    assert "no such table" in games[0].reason


def test_images(matcher):
    def image(params):
        task = {"reduction": "Twice", "params": params}
        matcher.send(job={"id": 1, "lab": matcher.lab(), "image": task})
        return matcher.expect("result").image

    assert image('{"n":9}').image.id == claim_id("roots", "Root", '{"n":36}')
    assert image('{"n":10}').outside


def test_a_withdrawn_job_is_dropped(matcher):
    matcher.offer()
    matcher.expect("held_request")
    matcher.send(held_reply={"job": 1, "withdrawn": True})
    matcher.offer(2)
    assert matcher.expect("result").job == 2
    assert matcher.expect("hello").jobs == []


def test_a_restarted_matcher_may_use_a_job_id_again(matcher):
    matcher.offer()
    matcher.expect("held_request")
    matcher.close()
    matcher.listen()
    wait_until(lambda: not matcher.expect("hello").jobs, "the referee has dropped the old job")
    matcher.offer(given='{"n":4}')
    assert matcher.expect("result").match.claims[0].params == '{"n":4}'


def test_it_dials_the_matchers_of_a_welcome(matcher, listen):
    other = listen()
    matcher.send(welcome={"matchers": [matcher.address, "nonsense", other.address]})
    assert other.expect("hello").worker == matcher.expect("hello").worker
    other.offer()
    assert len(other.expect("result").match.games) == 4


def test_it_finishes_its_jobs_before_it_stops(matcher):
    matcher.offer()
    matcher.expect("held_request")
    matcher.referee.terminate()
    wait_until(lambda: matcher.expect("hello").slots == 0, "the referee drains")
    matcher.send(held_reply={"job": 1})
    assert len(matcher.expect("result").match.games) == 4
    assert matcher.referee.wait(60) == 0


def test_it_stops_when_refused(matcher):
    matcher.send(refusal={"reason": "too old"})
    assert matcher.referee.wait(60) == 1

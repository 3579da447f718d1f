"""A worker that speaks the bus by itself and does only what a test tells it to, when it does."""

import configparser
import functools
import hashlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import uuid
from pathlib import Path

import zmq

from harness import ROOT, wait_until

VERIFIER, FALSIFIER = 1, 2
LEAF = 1


@functools.cache
def messages():
    """The module that protoc makes of the bus's messages."""
    with tempfile.TemporaryDirectory() as folder:
        sources = sorted((ROOT / "proto").glob("*.proto"))
        subprocess.run(
            ["protoc", f"-I{ROOT}/proto", f"--python_out={folder}", *sources], check=True
        )
        sys.path.insert(0, folder)
        try:
            return importlib.import_module("bus_pb2")
        finally:
            sys.path.remove(folder)


def own_key(address):
    """The key of the referees of this user's deployment."""
    home = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    return Path(home, "scg-keys", address.rpartition(":")[2])


def use_key(socket, path):
    file = configparser.ConfigParser(interpolation=None)
    file.read(path)
    socket.curve_serverkey = file["worker"]["bus_key"].encode()
    socket.curve_publickey = file["worker"]["public_key"].encode()
    socket.curve_secretkey = file["worker"]["secret_key"].encode()


def claim_id(lab, family, params):
    return hashlib.blake2b(f"{lab}\n{family}\n{params}".encode(), digest_size=16).hexdigest()


def result_of(job, lab):
    """A well-formed Result of a match on given claims: the first seat verifies, and wins."""
    result = messages().Envelope().result
    result.job = job.id
    numbers = {}
    for encounter, plan in enumerate(job.match.encounters, 1):
        identity = claim_id(lab, plan.family, plan.given)
        if identity not in numbers:
            numbers[identity] = len(numbers) + 1
            result.match.claims.add(id=identity, family=plan.family, params=plan.given)
        moves = json.dumps([{"point": "p", "by": "verifier", "value": 1}])
        game = result.match.games.add(encounter=encounter, claim=numbers[identity], moves=moves)
        game.winner, game.ended, game.margin = VERIFIER, LEAF, 1
    return result


class ScriptedWorker:
    """Says Hello, and collects what comes, on a thread of its own until it is closed."""

    def __init__(self, address, slots=1, version=1, key_file=None, offer="referee/1"):
        self.name = str(uuid.uuid4())
        self.offer = offer
        self.slots = slots
        self.version = version
        self.silent = False
        self.held = set()
        self._inbox = []
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._context = zmq.Context()  # its thread stays in the network namespace that it began in
        self._socket = self._context.socket(zmq.DEALER)
        self._socket.linger = 0
        use_key(self._socket, key_file or own_key(address))
        self._socket.connect(address)
        messages()
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def _say_hello(self):
        hello = {"worker": self.name, "slots": self.slots, "offers": [self.offer]}
        self.send(hello={**hello, "jobs": list(self.held)})

    def _listen(self):
        beat = 0
        while not self._closed.wait(0.005):
            if beat % 50 == 0 and not self.silent:
                self._say_hello()
            beat += 1
            with self._lock:
                while self._socket.poll(0):
                    envelope = messages().Envelope.FromString(self._socket.recv())
                    if envelope.HasField("job"):
                        self.held.add(envelope.job.id)
                    self._inbox.append(envelope)

    def send_bytes(self, frame):
        with self._lock:
            self._socket.send(frame)

    def send(self, **body):
        self.send_bytes(messages().Envelope(version=self.version, **body).SerializeToString())

    def poll(self, kind):
        """The oldest message of a kind that has not been taken yet, or None."""
        with self._lock:
            for envelope in self._inbox:
                if envelope.HasField(kind):
                    self._inbox.remove(envelope)
                    return getattr(envelope, kind)
        return None

    def take(self, kind):
        return wait_until(lambda: self.poll(kind), f"a {kind} comes", timeout=30)

    def report(self, result, alter=bytes):
        """`alter` may change the packed message in ways that protobuf would refuse."""
        self.send_bytes(alter(messages().Envelope(version=1, result=result).SerializeToString()))
        self.held.discard(result.job)

    def sync(self):
        """Returns once the matcher has read all that was sent before."""
        self.send(blob_request={"hash": "0" * 64})
        assert self.take("blob").missing

    def leave(self):
        """Closes after telling the matcher to send no more."""
        if not self._closed.is_set() and self.slots > 0:
            self.slots = 0
            self._say_hello()
            self.sync()
        self.close()

    def close(self):
        self._closed.set()
        self._thread.join()
        self._context.destroy()

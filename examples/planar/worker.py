"""A worker that speaks the bus itself: python3 worker.py tcp://HOST:PORT [KEY_FILE]

It needs pyzmq, and the modules that `protoc --python_out` makes of the files in proto/.
"""

import configparser
import contextlib
import json
import os
import platform
import sys
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import zmq
from bus_pb2 import Envelope
from functions import FUNCTIONS

HELLO = {"worker": str(uuid.uuid4()), "offers": ["networkx/1"], "slots": 1}
HELLO |= {"host": platform.node(), "pid": os.getpid()}
MAX_BLOBS = 64

Socket = zmq.Socket[bytes]

matchers: dict[str, Socket] = {}
jobs: dict[tuple[Socket, int], Any] = {}  # a CallTask until its arguments are here
blobs: dict[str, Any] = {}
poller = zmq.Poller()
thread = ThreadPoolExecutor(1)  # so that Hellos go on while a function runs
wakeup, wake = os.pipe()


def dial(address: str) -> None:
    matchers[address] = socket = zmq.Context.instance().socket(zmq.DEALER)
    if len(sys.argv) > 2:
        key = configparser.ConfigParser(interpolation=None)
        with open(sys.argv[2]) as file:
            key.read_file(file)
        socket.curve_serverkey = key["worker"]["bus_key"].encode()
        socket.curve_publickey = key["worker"]["public_key"].encode()
        socket.curve_secretkey = key["worker"]["secret_key"].encode()
    socket.linger = 0
    socket.connect(address)
    poller.register(socket, zmq.POLLIN)
    send(socket, hello=HELLO)


def send(socket: Socket, **body: Any) -> None:
    with contextlib.suppress(zmq.Again):  # any message may be lost
        socket.send(Envelope(version=1, **body).SerializeToString(), zmq.NOBLOCK)


def compute(name: str, arguments: list[Any]) -> dict[str, Any]:
    try:
        return {"call": {"value": json.dumps(FUNCTIONS[name](*arguments))}}
    except (LookupError, TypeError, ValueError) as error:
        return {"call": {"error": repr(error)}}
    except Exception as error:  # not the arguments' fault, so nobody may lose by it
        return {"failure": repr(error)}


def advance(socket: Socket, job: int, may_ask: bool) -> None:
    """Asks for the job's missing values, or starts it, or reports it."""
    task = jobs[socket, job]
    if isinstance(task, Future):
        if task.done():
            send(socket, result={"job": job, **jobs.pop((socket, job)).result()})
        return
    arguments = [json.loads(text) for text in task.args]
    hashes = {i: a["$value"] for i, a in enumerate(arguments) if type(a) is dict and "$value" in a}
    missing = set(hashes.values()) - set(blobs)
    for name in missing if may_ask else ():
        send(socket, blob_request={"hash": name})
    if not missing:
        whole = [blobs[hashes[i]] if i in hashes else a for i, a in enumerate(arguments)]
        jobs[socket, job] = thread.submit(compute, task.name, whole)
        jobs[socket, job].add_done_callback(lambda _: os.write(wake, b"."))


def hear(socket: Socket, envelope: Envelope) -> None:
    if envelope.HasField("refusal"):
        sys.exit(f"refused: {envelope.refusal.reason}")
    if envelope.HasField("welcome"):  # it may know itself by another name than we dialled
        dialled = next(address for address in matchers if matchers[address] is socket)
        matchers[envelope.welcome.sender] = matchers.pop(dialled)
    for address in set(envelope.welcome.matchers) - set(matchers):
        dial(address)
    if envelope.HasField("blob") and not envelope.blob.missing:
        blobs[envelope.blob.hash] = json.loads(envelope.blob.body)
    if envelope.HasField("job"):
        jobs[socket, envelope.job.id] = envelope.job.call
        advance(socket, envelope.job.id, may_ask=True)


poller.register(wakeup, zmq.POLLIN)
dial(sys.argv[1])
next_beat = time.monotonic() + 1
while True:
    for ready, _ in poller.poll(max(0, int((next_beat - time.monotonic()) * 1000)) + 1):
        if ready == wakeup:
            os.read(wakeup, 1)
        else:
            hear(ready, Envelope.FromString(ready.recv()))
    beat = time.monotonic() >= next_beat
    for socket, job in list(jobs):
        advance(socket, job, may_ask=beat)
    if beat:
        next_beat = time.monotonic() + 1
        for socket in matchers.values():
            send(socket, hello={**HELLO, "jobs": [job for s, job in jobs if s is socket]})
    if len(blobs) > MAX_BLOBS:
        del blobs[next(iter(blobs))]

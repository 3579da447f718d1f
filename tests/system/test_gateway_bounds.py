"""Whatever one user sends to a gateway pushes back on that user alone."""

import copy
import http.client
import re
import resource
import select
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlsplit

import pytest

from harness import BIN, wait_until

MIB = 1 << 20
LAB = "claim Even(n in int[0, 99]) = (exists k in int[0, 99]) 2 * k = n\n"


@contextmanager
def own_gateway(deployment, folder, descriptors=4096, **groups):
    """The address of a second gateway, with other settings."""
    settings = copy.deepcopy(deployment.settings)
    settings.read_dict(groups)
    settings["http"]["port"] = "0"
    with open(folder / "own.conf", "w") as file:
        settings.write(file)
    with subprocess.Popen(
        [BIN / "scg-gateway", "--config", folder / "own.conf"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors)),
    ) as gateway:
        try:
            listening = next(line for line in gateway.stderr if "listening" in line)
            yield "http://127.0.0.1:" + re.search(r"port (\d+)", listening)[1]
        finally:
            gateway.terminate()
    assert gateway.returncode == 0


def connect(url):
    return socket.create_connection((urlsplit(url).hostname, urlsplit(url).port), timeout=60)


def begin(caller, method, path, length=0, sent=b""):
    """An open socket, on which a request has been begun."""
    wire = connect(caller.url)
    head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n"
    wire.sendall(f"{head}Authorization: Bearer {caller.token}\r\n\r\n".encode() + sent)
    return wire


def wait_for_refusal(caller, *request):
    def refusal():
        status, problem = caller.http(*request)
        return status == 429 and problem["detail"]

    return wait_until(refusal, f"{caller.name} is refused")


def wait_until_named(deployment, who, limit):
    wanted = {"who": who, "limit": limit}
    wait_until(lambda: wanted in deployment.json("status", code=None)["over_limit"], "it is named")


@pytest.mark.parametrize("count, each", [(1, 3), (10, 1)])
def test_stalled_uploads_refuse_only_their_senders(deployment, tmp_path, count, each):
    hoarders = [deployment.user(f"hoarder-{count}-{i}") for i in range(count)]
    honest = deployment.user(f"honest-{count}")
    answers = {"answers": [{"id": 1, "answer": "x" * 100_000}]}
    with own_gateway(deployment, tmp_path, http={"max_upload_mb": "2"}) as url, ExitStack() as held:
        honest.url = url
        uploads = {}
        for hoarder in hoarders * each:
            hoarder.url = url
            upload = begin(hoarder, "POST", "/values", 2 * MIB, b" " * (2 * MIB - 1))
            uploads[held.enter_context(upload)] = hoarder
        refused = select.select(uploads, [], [], 60)[0][0]
        assert re.search(b"429.*your uploads", refused.recv(1000), re.DOTALL)
        assert honest.http("POST", "/answers", answers)[0] == 200
        assert honest.http("POST", "/values", "x" * 1_000_000)[0] == 200
        wait_until_named(deployment, uploads[refused].name, "uploads under way")
        held.close()
        wait_until(lambda: hoarders[0].http("POST", "/answers", answers)[0] == 200, "it has room")


def test_slow_requests_hold_up_only_their_own_account(deployment):
    """A lock stands for work that takes long, on each route that writes what a user sends."""
    owners = [deployment.user(f"slow-{i}", "owner") for i in range(4)]
    honest = deployment.user("prompt", "owner")
    for owner in (*owners, honest):
        assert owner.http("PUT", f"/labs/{owner.name}", {"files": {"lab.scg": LAB}})[0] == 200

    def requests(lab):
        return [
            (
                "POST",
                "/readings?type=graph",
                "".join(f"{i} {i + 1}\n" for i in range(999)).encode(),
            ),
            ("POST", "/values", [1, 2]),
            ("PUT", f"/labs/{lab}", {"files": {"lab.scg": LAB, "README.md": "# Slow"}}),
            ("PUT", f"/labs/{lab}/posed", {"claims": [{"params": {"n": 2}}]}),
            ("PUT", f"/labs/{lab}/avatars/one", {"source": "return {}"}),
            ("POST", "/checks", {"name": "draft", "files": {"lab.scg": f'import "{lab}"'}}),
            ("GET", f"/labs/{lab}/formulas"),
            ("GET", f"/labs/{lab}/files"),
        ]

    stuck = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'blob'::regclass"
    with ThreadPoolExecutor(32) as pool, closing(deployment.connect()) as blocker:
        blocker.cursor().execute("LOCK blob")
        slow = [pool.submit(o.http, *request) for o in owners for request in requests(o.name)]
        wait_until(lambda: deployment.sql(stuck)[0][0] >= 6, "the shared threads are taken")
        for caller in (honest, deployment.caller("visitor")):
            assert caller.http("GET", "/labs/prompt/leaderboard", timeout=20)[0] == 200
        assert honest.http("GET", "/prompts", timeout=20) == (200, {"prompts": []})
        assert not any(request.done() for request in slow)
        blocker.rollback()
        assert [request.result()[0] for request in slow] == [200] * 32


def test_a_labs_budget_does_not_raise_the_gateways(deployment):
    guard = "((sum i in int[0, 99999999999]) 1) >= n"
    lab = f"claim Slow(n in nat where {guard}) = n = n\n"
    files = {"lab.scg": lab, "lab.conf": "[lab]\nbudget_steps = 1000000000000\n"}
    status, pushed = deployment.http("PUT", "/labs/greedy", {"files": files})
    assert status == 200, pushed
    status, posed = deployment.http("PUT", "/labs/greedy/posed", {"claims": [{"params": {"n": 0}}]})
    assert (status, posed.get("posed")) == (200, 1) or "limit of 20 seconds" in posed["detail"]


def test_a_small_lab_cannot_grow_huge(deployment):
    def push(name, text, readme=""):
        files = {"lab.scg": text, "README.md": readme}
        return deployment.http("PUT", f"/labs/{name}", {"files": files})

    chain = "".join(f"claim C{i + 1}(n in nat) = C{i}(n) and C{i}(n + 1)\n" for i in range(1900))
    status, problem = push("chain", f"claim C0(n in nat) = (exists k in nat) k = n\n{chain}")
    assert status == 413 and "points" in problem["detail"]

    imports, statuses = "", []
    for level in range(10):
        statuses += [push(f"{side}{level}", imports + LAB)[0] for side in "ab"]
        imports = f'import "a{level}"\nimport "b{level}"\n'
    assert statuses == [200] * 18 + [413] * 2

    push("linked", LAB, "[x]: https://example.org/" + "u" * 30000 + "\n\n" + "[x] " * 8000)
    assert len(deployment.http("GET", "/labs/linked")[1]["readme_html"]) < 100_000


def test_namesakes_on_a_roster_are_numbered_in_turn(deployment):
    deployment.user("user-3")
    people = [{"full_name": "?" * length} for length in range(1, 5)]
    users = deployment.http("POST", "/roster", {"people": people})[1]["users"]
    assert [user["name"] for user in users] == ["user", "user-2", "user-4", "user-5"]


def test_open_connections_keep_nobody_else_out(deployment, tmp_path):
    watcher, honest = deployment.user("watcher"), deployment.user("passer-by")
    assert deployment.http("PUT", "/labs/watched", {"files": {"lab.scg": LAB}})[0] == 200
    with own_gateway(deployment, tmp_path, descriptors=256) as url, ExitStack() as held:
        watcher.url = honest.url = url
        streams = (begin(watcher, "GET", "/labs/watched/events") for _ in range(200))
        heads = [held.enter_context(stream).recv(12) for stream in streams]
        assert (heads[0], heads[-1]) == (b"HTTP/1.1 200", b"HTTP/1.1 429")
        for _ in range(200):
            held.enter_context(connect(url))
        assert honest.http("GET", "/me", timeout=20)[0] == 200
        assert held.enter_context(begin(honest, "GET", "/labs/watched/events")).recv(12) == heads[0]


def test_responses_that_nobody_reads_are_bounded(deployment):
    reader, honest = deployment.user("non-reader"), deployment.user("reader")
    stored = reader.http("POST", "/values", "x" * (16 * MIB))[1]["$value"]
    with ExitStack() as held:
        for _ in range(12):
            held.enter_context(begin(reader, "GET", f"/values/{stored}"))
        assert "unread responses" in wait_for_refusal(reader, "GET", "/prompts")
        assert honest.http("GET", "/me")[0] == 200
    wait_until(lambda: reader.http("GET", "/me")[0] == 200, "the responses are dropped")


def test_open_sign_up_has_a_rate(deployment, tmp_path):
    def sign_up(name, source):
        address = urlsplit(url).netloc
        with closing(http.client.HTTPConnection(address, source_address=(source, 0))) as wire:
            body = f'{{"name": "{name}", "password": "long enough"}}'
            wire.request("POST", "/api/v1/signup", body, {"X-Forwarded-For": f"10.0.0.{name[-1]}"})
            return wire.getresponse().status

    accounts = {"signup": "open", "signups_per_hour": "2"}
    with own_gateway(deployment, tmp_path, accounts=accounts) as url:
        assert [sign_up(f"new-{i}", "127.0.0.1") for i in range(3)] == [200, 200, 429]
        assert sign_up("new-4", "127.0.0.2") == 200
        wait_until_named(deployment, "127.0.0.1", "sign-ups")


@pytest.mark.parametrize("name, names_clients", [("ada", True), ("bob", False)])
def test_a_guesser_behind_an_unnamed_proxy_locks_nobody_out(deployment, name, names_clients):
    def log_in(password, client):
        headers = {"X-Forwarded-For": client} if names_clients else {}
        body = {"name": name, "password": password}
        return deployment.caller("visitor").http("POST", "/login", body, headers)[0]

    deployment.user(name).run("user", "password", input="the right one\n")
    assert [log_in("a guess", "192.0.2.1") for _ in range(11)] == [401] * 10 + [429]
    assert log_in("the right one", "192.0.2.2") == 200

"""Users who do all that they can to stall the others, or to make them lose."""

import http.client
import json
import threading
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Callable, Iterator
from urllib.parse import urlsplit

from harness import CATALOGUE, Caller, Deployment, wait_until, write_files

MIB = 1 << 20
PAUSE_S = 0.25  # between two tries of one abuse
LOOP = """return {
    position = function(p) while p.params.n do end return "verifier" end,
    value = function() return 0 end,
    propose = function() return {t = "short"} end,
}"""

# Its owner lifts every limit that an owner can.
DEN = {
    "lab.scg": """claim Count(n in nat) = (exists s in nat) s = (sum i in int[1, n]) 1
        claim Text(t in string) = (exists x in nat) x = 0
        claim Run(n in nat) = (exists a in algo<int, int>) a(n) = n
        claim Even(n in int[0, 99]) = (exists half in nat) 2 * half = n""",
    "lab.conf": "move_time_ms = 3600000\nbudget_steps = 1000000000000\nmax_size = 10000000\n",
    "avatars/house.lua": """return {
        position = function() return "verifier" end,
        value = function() return 0 end,
        propose = function() return {t = "short"} end,
    }""",
}
WORDY = """return {
    position = function() return "verifier" end,
    value = function() return 0 end,
    propose = function(p) return {t = string.rep("x", 4000000) .. p.seed} end,
}"""
HUGE = """return {
    position = function() return "verifier" end,
    propose = function() return {g = {nodes = 20000000, edges = {}}, n = 1} end,
}"""
BACKTRACKING = (
    'return function(n) string.find(string.rep("a", 60), string.rep("a*", 9) .. "b") return n end'
)


def proof(family: str, n: int, point: str, value: object) -> dict[str, Any]:
    return {"family": family, "params": {"n": n}, "moves": [{"point": point, "value": value}]}


class Unruly:
    """They have two labs: their own, and one of the administrator's that honest avatars share."""

    LABS = ("den", "commons")

    def __init__(self, admin: Deployment, folder: Path) -> None:
        self.admin = admin
        self.over = threading.Event()
        self.visitor = admin.caller("visitor")
        self.owner = admin.user("squatter", "owner")
        self.owner.run("lab", "push", write_files(folder / "den", DEN), "--with-avatars")
        admin.run("lab", "push", CATALOGUE / "min-basis", "--name", "commons", "--with-avatars")
        names = "trier", "hoarder", "proposer", "prover", "absentee"
        self.trier, self.hoarder, self.proposer, self.prover, absentee = map(admin.user, names)
        for user in self.trier, self.proposer, self.prover:
            user.run("lab", "join", "den")
        self.proposer.run("lab", "join", "commons")
        absentee.run("lab", "join", "commons", "--play")
        self.put(absentee, "/labs/commons/avatars/gone", {"kind": "remote"})
        self.put(self.proposer, "/labs/commons/avatars/huge", {"source": HUGE})
        self.put(self.proposer, "/labs/den/avatars/wordy", {"source": WORDY})
        self.put(self.trier, "/labs/den/avatars/looper", {"source": LOOP})
        slow = proof("Count", 10**7, "Count.s", 10**7)
        self.slow_game = self.prover.http("POST", "/labs/den/submissions", slow)[1]["game"]

    @staticmethod
    def put(user: Caller, path: str, body: object) -> None:
        status, answer = user.http("PUT", path + "?trial=off", body)
        assert status == 200, answer

    @contextmanager
    def begin(self, user: Caller, path: str, body: bytes, withheld: int = 0) -> Iterator[None]:
        """A POST whose answer is never read."""
        with closing(http.client.HTTPConnection(urlsplit(user.url).netloc, timeout=5)) as wire:
            headers = {"Authorization": f"Bearer {user.token}"}
            headers["Content-Length"] = str(len(body) + withheld)
            with suppress(OSError):
                wire.request("POST", "/api/v1" + path, body, headers)
            yield

    def hold(
        self, user: Caller, path: str, body: bytes, copies: int, seconds: float, withheld: int = 0
    ) -> None:
        with ExitStack() as requests:
            for _ in range(copies):
                requests.enter_context(self.begin(user, path, body, withheld))
            self.over.wait(seconds)

    def loop_in_trials(self) -> None:
        trial = {"source": LOOP, "family": "Even", "encounters": 20}
        self.hold(self.trier, "/labs/den/trials", json.dumps(trial).encode(), 6, 15)

    def submit_endless_checks(self) -> None:
        for body in proof("Count", 10**11, "Count.s", 1), proof("Run", 1, "Run.a", BACKTRACKING):
            self.hold(self.prover, "/labs/den/submissions", json.dumps(body).encode(), 2, 5)

    def stall_uploads(self) -> None:
        self.hold(self.hoarder, "/values", b" " * (64 * MIB - 1), 3, 20, withheld=1)

    def send_a_file_that_swells(self) -> None:
        swelling = b"*Vertices 20000000\n*Arcs\n1 2\n"
        self.prover.http("POST", "/readings?type=digraph", swelling, timeout=5)

    def ask_for_a_story(self) -> None:
        self.visitor.http("GET", f"/games/{self.slow_game}/story", timeout=5)

    def sign_up_and_guess(self) -> None:
        new = {"name": f"u{uuid.uuid4().hex[:8]}", "password": "long enough"}
        self.visitor.http("POST", "/signup", new, timeout=5)
        self.visitor.http("POST", "/login", {"name": "admin", "password": "a guess"}, timeout=5)

    def play_and_cancel(self, starter: Caller, lab: str, plan: str) -> None:
        words = "tournament", "start", lab, "--format", "round-robin", *plan.split(), "--json"
        started = starter.run(*words, code=None)
        self.over.wait(10)
        if started.returncode == 0:
            starter.run("tournament", "cancel", json.loads(started.stdout)["id"], code=None)

    def hold_a_long_match(self) -> None:
        self.play_and_cancel(self.owner, "den", "--family Even --param n=1..20 --encounters 20")

    def propose_megabytes(self) -> None:
        self.play_and_cancel(self.owner, "den", "--family Text --encounters 4")

    def spoil_a_shared_lab(self) -> None:
        self.play_and_cancel(self.admin, "commons", "--family BasisSize --encounters 4")

    def repeat(self, abuse: Callable[[], None]) -> None:
        while not self.over.is_set():
            with suppress(OSError, http.client.HTTPException):
                abuse()
            self.over.wait(PAUSE_S)

    def start(self) -> None:
        """All of it at once, until `stop`."""
        self.over.clear()
        abuses = [
            self.loop_in_trials,
            self.submit_endless_checks,
            self.stall_uploads,
            self.send_a_file_that_swells,
            *[self.ask_for_a_story] * 16,
            self.sign_up_and_guess,
            self.hold_a_long_match,
            self.propose_megabytes,
            self.spoil_a_shared_lab,
        ]
        self.threads = [threading.Thread(target=self.repeat, args=[a], daemon=True) for a in abuses]
        for thread in self.threads:
            thread.start()

    def stop(self) -> None:
        """It needs a gateway that works."""
        self.over.set()
        for thread in self.threads:
            thread.join()
        left = "SELECT t.id FROM tournament t, lab WHERE lab.id = lab_id AND ended_at IS NULL"
        for (tournament,) in self.admin.sql(left + " AND name IN %s", self.LABS):
            self.admin.run("tournament", "cancel", tournament)

    def wait_until_named(self) -> list[str]:
        """Returns what `scg status` says of them."""

        def named() -> list[str]:
            over = self.admin.json("status")["over_limit"]
            are_in = {"trier", "hoarder"} <= {each["who"] for each in over}
            return [f"{each['who']} ({each['limit']})" for each in over if are_in]

        return wait_until(named, "`scg status` names the unruly")

    def check_nobody_lost_by_them(self) -> None:
        """An honest avatar loses only at a leaf, or by resigning."""
        lost = self.admin.sql(
            """SELECT g.id, ended, reason FROM judged_game g JOIN scholar s ON s.id = loser_id
               WHERE account_id = 1 AND ended NOT IN ('leaf', 'resigned', 'illegal')"""
        )
        assert not lost, lost[:10]

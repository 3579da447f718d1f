"""A lab too large for `solve`, in which both sides move, so that nothing is ever proved.

A claim is true if n is odd. The side that is right wins only if it finds its moves among a million.
"""

import uuid

from harness import write_files

CLAIM = """
claim Duel(n in int[0, 9999]) =
    (exists a in int[0, 999999]) (forall b in int[0, 999999]) (exists c in int[0, 999999])
    check(if n mod 2 = 1 then a = 7 * n and c = (b + n) mod 1000000
          else b != (a + n) mod 1000000)
"""

RIGHT = 'p.params.n % 2 == 1 and "verifier" or "falsifier"'
WRONG = 'p.params.n % 2 == 1 and "falsifier" or "verifier"'
PERFECT = """p.point == "Duel.a" and 7 * p.params.n
    or ((p.bindings.b or p.bindings.a) + p.params.n) % 1000000"""
RANDOM = "math.random(0, 999999)"


def avatar(position, move):
    return f"""return {{
        position = function(p) return {position} end,
        value = function(p) return {move} end,
    }}"""


EXPERT = avatar(RIGHT, PERFECT)
CROWDS = {
    "mistaken": avatar(WRONG, RANDOM),
    "random": avatar('math.random(2) == 1 and "verifier" or "falsifier"', RANDOM),
    # It knows every claim: it takes the wrong side, and on the right one it resigns.
    "saboteurs": avatar(WRONG, f"p.role == ({WRONG}) and {RANDOM} or nil"),
}


def winning_answer(prompt):
    """What the expert would say, for people and remote avatars."""
    n = prompt["params"]["n"]
    if prompt["kind"] == "position":
        return "verifier" if n % 2 else "falsifier"
    moves = prompt["bindings"]
    return 7 * n if prompt["point"] == "Duel.a" else (moves.get("b", moves["a"]) + n) % 1000000


class DuelLab:
    def __init__(self, deployment, folder, avatars, settings="", claim=CLAIM):
        """`avatars` is their source by name."""
        self.deployment = deployment
        self.name = f"duel-{uuid.uuid4().hex[:8]}"
        self.folder = folder / self.name
        files = {f"avatars/{name}.lua": source for name, source in avatars.items()}
        write_files(self.folder, {"lab.scg": claim, "lab.conf": f"[lab]\n{settings}\n", **files})
        deployment.run("lab", "push", self.folder, "--with-avatars")

    def member(self, name):
        user = self.deployment.user(f"{self.name}-{name}")
        user.run("lab", "join", self.name)
        return user

    def push_avatar(self, user, name, source):
        write_files(self.folder, {"new.lua": source})
        user.run("avatar", "push", self.name, self.folder / "new.lua", "--name", name)

    def play(self, options):
        return self.deployment.json("tournament", "start", self.name, *options.split(), "--wait")

    def beliefs(self):
        """Each claim's row, by n."""
        claims = self.deployment.json("beliefs", self.name)["claims"]
        return {row["claim"]["params"]["n"]: row for row in claims}

    def standing(self, n):
        row = self.beliefs()[n]
        return row["status"], row["grounds"]

    def id_of(self, n):
        return self.beliefs()[n]["claim"]["id"]

    def settlings(self, n):
        """The claim's, the newest first, each with its seats."""
        path = f"/labs/{self.name}/claims/{self.id_of(n)}/settlings"
        listed = self.deployment.http("GET", path)[1]["settlings"]
        return [s | self.deployment.http("GET", f"{path}/{s['tournament']}")[1] for s in listed]


def crowd_of(kind, count):
    return {f"s{number}": CROWDS[kind] for number in range(count)}


def right_status(n):
    return "believed-true" if n % 2 else "believed-false"

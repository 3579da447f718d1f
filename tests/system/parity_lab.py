"""A small lab whose games can be foreseen: is n even? Shared by the tests of tournaments."""

import itertools
import uuid

from harness import wait_until, write_files

CLAIM = "claim Even(n in int[0, 999]) = (exists half in int[0, 999]) 2 * half = n\n"

RIGHT = 'p.params.n % 2 == 0 and "verifier" or "falsifier"'
WRONG = 'p.params.n % 2 == 0 and "falsifier" or "verifier"'


def avatar(position=RIGHT, half="p.params.n // 2", first=""):
    """Lua, from expressions for the two answers and a statement to run before the position."""
    return f"""return {{
        position = function(p) {first} return {position} end,
        value = function(p) return {half} end,
    }}"""


CARELESS = avatar(
    'math.random(2) == 1 and "verifier" or "falsifier"', "p.params.n // 2 + math.random(3) // 3"
)


class ParityLab:
    def __init__(self, deployment, folder, avatars, claim=CLAIM, more_files=()):
        """`avatars` is their source by name, or how many careless ones there are."""
        if isinstance(avatars, int):
            avatars = {f"s{number}": CARELESS for number in range(avatars)}
        self.deployment = deployment
        self.name = f"parity-{uuid.uuid4().hex[:8]}"
        self.folder = folder / self.name
        files = {f"avatars/{name}.lua": source for name, source in avatars.items()}
        write_files(self.folder, {"lab.scg": claim, **files, **dict(more_files)})
        deployment.run("lab", "push", self.folder, "--with-avatars")

    def push_avatar(self, name, source):
        write_files(self.folder, {"new.lua": source})
        self.deployment.run("avatar", "push", self.name, self.folder / "new.lua", "--name", name)

    def enter_remote(self, name):
        """An outsider that never collects a prompt, unless the test does."""
        self.deployment.http("PUT", f"/labs/{self.name}/avatars/{name}", {"kind": "remote"})

    def start(self, options):
        """Starts a tournament, and returns its id."""
        return self.deployment.json("tournament", "start", self.name, *options.split())["id"]

    def finish(self, tournament):
        """Its games, once it has ended. Unlike `scg tournament wait`, this needs no beliefs."""
        ended = "SELECT id FROM tournament WHERE id = %s AND state = 'finished'"
        wait_until(lambda: self.deployment.sql(ended, tournament), "the tournament ends")
        games = self.deployment.export(self.name, "--tournament", tournament)
        assert self.deployment.json("tournament", "show", tournament)["games"] == len(games)
        return games

    def play(self, options):
        return self.finish(self.start(options))


def matches_of(games):
    """The games of each match, which took effect together."""
    return [list(group) for _, group in itertools.groupby(games, lambda game: game["match"])]


def players(game):
    return frozenset((game["verifier"], game["falsifier"]))


def essence(games):
    """All that a seed decides, without ids or the order in which a round's matches ended."""
    fields = "round encounter verifier falsifier forced winner ended retired moves".split()
    return sorted(repr([game["claim"]["params"], *map(game.get, fields)]) for game in games)

"""Small labs, and avatars that know as much as a test wants them to."""

from harness import write_files

CLIMB = """
claim Reach(q in nat) = (exists x in int[0, 20]) x >= q
    stronger q > other.q
    distance q - other.q
"""
CLIMBER = """local best = %d
return {
  propose = function() return { q = best } end,
  position = function(p) return p.params.q <= best and "verifier" or "falsifier" end,
  respond = function(p) return p.params.q < best and { strengthen = { q = best } } or "dispute" end,
  value = function() return best end,
}"""
# Both sides move, so nothing is ever proved, and a crowd can be wrong.
EVEN = "claim Even(n in nat) = (forall x in bool) (exists y in bool) n mod 2 = 0\n"
STUDENT = """return {
  propose = function() return { n = %s } end,
  position = function(p)
    local n = p.params.n
    return (n %% 2 == 0) ~= (%s) and "verifier" or "falsifier"
  end,
  value = function() return true end,
}"""
ANY = "math.random(0, 999)"
RIGHT = STUDENT % (ANY, "false")


class Lab:
    def __init__(self, deployment, folder, claims, settings):
        self.deployment, self.folder, self.name = deployment, folder, folder.name
        self.push(claims, settings)

    def push(self, claims, settings=""):
        files = {"lab.scg": claims, "lab.conf": f"[lab]\n{settings}\n", "README.md": "A test."}
        self.deployment.run("lab", "push", write_files(self.folder, files))

    def enter(self, **avatars):
        files = {f"avatars/{name}.lua": source for name, source in avatars.items()}
        self.deployment.run("lab", "push", write_files(self.folder, files), "--with-avatars")

    def play(self, *options):
        words = ("tournament", "start", self.name, "--format", "round-robin", "--seed", 1, "--wait")
        self.last = self.deployment.json(*words, *options)["id"]

    def json(self, command, *options):
        return self.deployment.json(*command.split(), self.name, *options)

    def text(self, command, *options):
        return self.deployment.run(*command.split(), self.name, *options).stdout

    def column(self, key, *options):
        return {row["name"]: row[key] for row in self.json("leaderboard", *options)["scholars"]}

    def beliefs(self, param):
        return {row["claim"]["params"][param]: row for row in self.json("beliefs")["claims"]}

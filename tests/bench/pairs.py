"""How soon a claim's pair follows its games, beside 100,000 other pairs.

Those are put into the tables directly. The claims that are timed go through every service: the
time runs from the storing of the last game to the first sight of the pair's right status.
"""

import statistics
from pathlib import Path

from harness import Deployment, wait_until, write_files
from scratch import scratch_deployment

STORED_PAIRS = 100_000
RUNS = 9

HALVER = """return {
  position = function(p) return p.params.n % 2 == 0 and "verifier" or "falsifier" end,
  value = function(p) return p.bindings.n // 2 end,
}"""
REDUCTION = """import "source"
import "target"
reduce R(n in nat) = Source(n) iff Target(n + 2)
"""
FILL = """
WITH made AS (
    INSERT INTO claim
    SELECT md5(name || i)::uuid, id, initcap(name), json_build_object('n', -i)
    FROM lab, generate_series(1, %s) i WHERE name IN ('source', 'target') RETURNING id, lab_id)
INSERT INTO belief (claim_id, lab_id, belief, status, games, evidence_for, evidence_against, change)
SELECT id, lab_id, 1, 'believed-true', 1, 1, 0, 0 FROM made;
INSERT INTO pair (metalab_id, reduction, source_id, target_id, status, stirred)
SELECT metalab_id, reduction, md5('source' || i)::uuid, md5('target' || i)::uuid,
       'consistent', false
FROM translation, generate_series(1, %s) i;
ANALYZE
"""
LAG = """
SELECT extract(epoch FROM clock_timestamp() - (SELECT played_at FROM game ORDER BY id DESC LIMIT 1))
FROM pair WHERE id = (SELECT max(id) FROM pair) AND status = %s
  AND (SELECT params FROM claim WHERE id = source_id) = %s
"""


def push_labs(deployment: Deployment, folder: Path) -> None:
    for name in ("source", "target"):
        files = {
            "lab.scg": f"claim {name.title()}(n in nat) = (exists k in nat) 2 * k = n",
            "avatars/one.lua": HALVER,
            "avatars/other.lua": HALVER,
        }
        deployment.run("lab", "push", write_files(folder / name, files), "--with-avatars")
    deployment.run("lab", "push", write_files(folder / "meta", {"lab.scg": REDUCTION}))


def lag(deployment: Deployment, lab: str, n: int, source_n: int, status: str) -> float:
    deployment.run("tournament", "start", lab, "--format", "round-robin", "--param", f"n={n}")
    params = f'{{"n":{source_n}}}'
    rows = wait_until(lambda: deployment.sql(LAG, status, params), f"the pair is {status}")
    return float(rows[0][0])


def main() -> None:
    with scratch_deployment() as (deployment, scratch):
        push_labs(deployment, scratch)
        # The first games begin both labs' beliefs, which would drop any that were there.
        lag(deployment, "source", 0, 0, "pending")
        lag(deployment, "target", 2, 0, "consistent")
        deployment.sql(FILL, STORED_PAIRS, STORED_PAIRS)
        made, restated = [], []
        for n in range(2, 2 + 2 * RUNS, 2):
            made.append(lag(deployment, "source", n, n, "pending"))
            restated.append(lag(deployment, "target", n + 2, n, "consistent"))
        print(f"{deployment.sql('SELECT count(*) FROM pair')[0][0]:,} pairs are stored")
        for what, times in (("a new pair", made), ("a new status", restated)):
            print(f"{what}: median {statistics.median(times):.2f} s, most {max(times):.2f} s")


if __name__ == "__main__":
    main()

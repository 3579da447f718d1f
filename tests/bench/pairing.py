"""How long a matcher takes to pair and store a Swiss round of 10,000 scholars.

No game is played: the results are written straight into the tournament's history. The time covers
reading that history, solving for strengths, pairing, and storing the matches.
"""

import time
from pathlib import Path

from harness import Deployment, wait_until, write_files
from scratch import scratch_deployment

SCHOLARS = 10_000
ROUNDS = 12

COPY_THE_AVATAR = """
WITH copies AS (INSERT INTO scholar (lab_id, name, version)
                SELECT 1, 's' || n, 1 FROM generate_series(2, %s) n RETURNING id)
INSERT INTO avatar_version (scholar_id, version, source)
SELECT id, 1, (SELECT source FROM avatar_version) FROM copies"""

# A scholar's chance of a fault grows with its id.
FINISH_THE_ROUND = """
WITH played AS (UPDATE match SET state = 'finished' WHERE state = 'queued' RETURNING first, second),
scored AS (SELECT a.place AS pa, b.place AS pb,
               floor(random() * 5 * first / %s) AS fa, floor(random() * 5 * second / %s) AS fb
           FROM played JOIN entrant a ON a.scholar_id = first
           JOIN entrant b ON b.scholar_id = second)
INSERT INTO meeting SELECT 1, pa, pb, 1, 10, fa, fb, fb, fa, 10 FROM scored WHERE pa < pb
          UNION ALL SELECT 1, pb, pa, 1, 10, fb, fa, fa, fb FROM scored WHERE pb < pa"""


def seconds_to_pair(deployment: Deployment, number: int) -> float:
    deployment.sql(FINISH_THE_ROUND, SCHOLARS, SCHOLARS)
    deployment.sql("UPDATE tournament SET unfinished = 0")
    began = time.monotonic()
    # A request makes the matcher look at once, as a stored result would.
    deployment.http("POST", "/tournaments/1/withdraw", {"scholars": ["s1"]})
    paired = "SELECT id FROM tournament WHERE round = %s"
    wait_until(lambda: deployment.sql(paired, number), f"round {number} is paired")
    return time.monotonic() - began


def measure(deployment: Deployment, folder: Path) -> None:
    lab = {"lab.scg": "claim Zero(n in int[0, 9]) = n = 0\n", "avatars/s1.lua": "return {}"}
    deployment.run("lab", "push", write_files(folder / "crowd", lab), "--with-avatars")
    deployment.sql(COPY_THE_AVATAR, SCHOLARS + 1)
    began = time.monotonic()
    deployment.run("tournament", "start", "crowd", "--rounds", ROUNDS)
    print(
        f"{SCHOLARS:,} scholars: entered, and round 1 paired, in {time.monotonic() - began:.2f} s"
    )
    for number in range(2, ROUNDS + 1):
        print(f"round {number:>2}: {seconds_to_pair(deployment, number):.2f} s")


def main() -> None:
    with scratch_deployment("--only", "gateway,matcher") as (deployment, scratch):
        measure(deployment, scratch)


if __name__ == "__main__":
    main()

"""How much unruly users slow down honest tournaments, on one machine with the default settings."""

import statistics
import tempfile
from pathlib import Path

from harness import Deployment
from unruly import Unruly
from workload import Workload

MOST_SLOWDOWN = 3
RUNS = 3


def seconds_to_play(work: Workload) -> dict[str, float]:
    """The median time of a hosted tournament, and of one with remote and stored avatars."""
    took = "SELECT extract(epoch FROM ended_at - created_at) FROM tournament WHERE id = %s"
    times: dict[str, list[float]] = {"hosted": [], "remote": []}
    for _ in range(RUNS):
        for kind, start in ("hosted", work.start_next_hosted), ("remote", work.start_remote):
            tournament = start()
            work.admin.run("tournament", "wait", tournament)
            times[kind].append(float(work.admin.sql(took, tournament)[0][0]))
    return {kind: statistics.median(each) for kind, each in times.items()}


def measure(deployment: Deployment, folder: Path) -> None:
    work = Workload([deployment], folder, seed=1, rounds=300)
    unruly = Unruly(deployment, folder)
    calm = seconds_to_play(work)
    unruly.start()
    try:
        beset = seconds_to_play(work)
        print("`scg status` names:", ", ".join(unruly.wait_until_named()))
    finally:
        unruly.stop()
    work.finish()
    work.check_nobody_lost_by_us()
    unruly.check_nobody_lost_by_them()
    for kind in calm:
        print(
            f"{kind}: {calm[kind]:.2f} s in calm, {beset[kind]:.2f} s among unruly users:",
            f"{beset[kind] / calm[kind]:.2f} times as long",
        )
    assert all(beset[kind] < MOST_SLOWDOWN * calm[kind] for kind in calm)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        deployment = Deployment(Path(folder) / "data")
        deployment.env["SCG_ACCOUNTS_SIGNUP"] = "open"
        deployment.up()
        try:
            measure(deployment, Path(folder))
        finally:
            deployment.down()


if __name__ == "__main__":
    main()

"""What a deployment costs while nothing happens, after it has played a tournament."""

import time

from report import Row, note, print_rows
from scratch import scratch_deployment
from usage import SERVERS, Meter, costs_of

# A referee ends its sandboxes and empties its caches after 17 idle seconds.
SETTLE_S, MEASURE_S = 20, 15


def rows() -> list[Row]:
    with scratch_deployment() as (deployment, _):
        deployment.run("lab", "push", "min-basis", "--with-avatars")
        deployment.run("tournament", "start", "min-basis", "--wait")
        meter = Meter(deployment)
        time.sleep(SETTLE_S)
        with meter.running() as used:
            time.sleep(MEASURE_S)
        megabytes = meter.megabytes("Pss")
        note(f"counting shared libraries once for each process: {meter.megabytes('Rss'):.0f} MB")
    costs = costs_of("A second at rest", used, MEASURE_S)
    ours = sum(seconds for stage, seconds in used.items() if not stage.startswith(SERVERS))
    shares = 100 * ours / MEASURE_S, 100 * sum(used.values()) / MEASURE_S
    unit = "% of a core"
    return [
        Row("services at rest, memory", "MB", megabytes, 40, "allowed", at_most=1),
        Row("services at rest, CPU", unit, shares[0], 1, "allowed", at_most=1),
        Row("  with PostgreSQL and Redis", unit, shares[1], 1, "allowed", at_most=1, costs=costs),
    ]


if __name__ == "__main__":
    print_rows(rows())

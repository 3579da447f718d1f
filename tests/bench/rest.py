"""What a deployment costs while nothing happens, after it has played a tournament."""

import time

from report import Row, note, print_rows
from scratch import scratch_deployment
from usage import SERVERS, Meter, print_costs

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
    print_costs("CPU a second at rest", used, MEASURE_S)
    ours = sum(seconds for stage, seconds in used.items() if not stage.startswith(SERVERS))
    percent = 100 / MEASURE_S
    return [
        Row("services at rest, memory", "MB", megabytes, 40, "allowed", at_most=1),
        Row("services at rest, CPU", "% of a core", percent * ours, 1, "allowed", at_most=1),
        Row("  with PostgreSQL and Redis", "% of a core", percent * sum(used.values()), 1, ""),
    ]


if __name__ == "__main__":
    print_rows(rows())

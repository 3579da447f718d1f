"""Times a Swiss tournament of stored Python avatars, and counts the games that they lose to us."""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from harness import Deployment
from scratch import scratch_deployment


def measure(deployment: Deployment, folder: Path, avatars: int, rounds: int) -> bool:
    deployment.run("lab", "push", "prime")
    deployment.run("avatar", "new", "prime", "--lang", "python", folder)
    skeleton = (folder / "avatar.py").read_text()
    for number in range(avatars):
        files = {"avatar.py": f"{skeleton}# {number}\n"}
        body = {"kind": "stored", "command": ["python3", "avatar.py"], "files": files}
        status, answer = deployment.http("PUT", f"/labs/prime/avatars/student-{number}", body)
        if status >= 300:
            sys.exit(answer["detail"])

    began = time.monotonic()
    options = "--format", "swiss", "--rounds", rounds, "--wait"
    deployment.run("tournament", "start", "prime", *options, timeout=3600)
    seconds = time.monotonic() - began
    endings = Counter(game["ended"] for game in deployment.export("prime"))
    print(f"{avatars} stored avatars, {rounds} rounds: {endings.total()} games in {seconds:.0f} s")
    print("ended:", ", ".join(f"{count} {ending}" for ending, count in endings.most_common()))
    return set(endings) <= {"leaf", "resigned"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--avatars", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with scratch_deployment() as (deployment, scratch):
        sound = measure(deployment, scratch / "avatar", options.avatars, options.rounds)
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())

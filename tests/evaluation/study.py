"""What the parts of the evaluation share: its size, and the way to `scg simulate`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

from harness import PUBLIC_DATA, Scg

METHODS = {
    "strength": "strength",
    "faults": "faults",
    "payoff": "raw points",
    "printed": "printed",
    "bradley_terry": "Bradley-Terry",
}
FORMATS = {"swiss": "Swiss", "round-robin": "round robin", "random": "random"}


@dataclass
class Study:
    scratch: Path
    public_data: Path = PUBLIC_DATA
    runs: int = 50  # of each simulated tournament
    encounters: int = 10  # in each of its matches
    seeds: int = 10  # for the house avatars
    ladders: Sequence[tuple[int, int]] = ((2, 4), (2, 10), (3, 7), (3, 10), (5, 8))  # jars, drops

    @property
    def scg(self) -> Scg:
        return Scg(self.scratch / "data")

    def simulate(self, options: str, runs: int | None = None) -> Any:
        command = f"simulate {options} --encounters {self.encounters} --runs {runs or self.runs}"
        print("scg", command, flush=True)
        return self.scg.json(*command.split(), timeout=None)["results"]

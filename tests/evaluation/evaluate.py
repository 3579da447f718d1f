"""`make evaluate`: writes the tables and plots of docs/internals/evaluation.md."""

import sys
import tempfile
from pathlib import Path

import algorithms
import collusion
import ranking
import settling
import truth
from harness import ROOT
from page import Page
from study import Study

PARTS = [
    settling.by_crowd,
    ranking.by_games,
    ranking.by_difficulty,
    truth.by_share_mistaken,
    truth.failures,
    collusion.rings,
    collusion.rings_under_verdicts,
    collusion.false_alarms,
    algorithms.highest_safe_rung,
    algorithms.max_cut,
]


def evaluate(page: Page, study: Study) -> None:
    for part in PARTS:
        part(page, study)
        page.save()


def main() -> None:
    page = Page(ROOT / "docs/internals/evaluation.md")
    with tempfile.TemporaryDirectory() as scratch:
        evaluate(page, Study(Path(scratch)))
    print(f"Wrote {page.path}.")
    if page.outdated:
        findings = "".join(f"\n  {words}" for words in page.outdated)
        sys.exit(f"The new figures do not bear out these words of the page:{findings}")


if __name__ == "__main__":
    main()

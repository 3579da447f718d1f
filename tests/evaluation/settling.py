"""The Settling part of the evaluation: whether one scholar who knows is enough."""

from typing import Any

from page import Page, table, verdict
from study import Study
from truth import GAMES_A_CLAIM, percent, play_swiss, right

FEW_GAMES = 5
POOL = 30
SABOTEURS = "--saboteurs 100 --targets 100"
# Each crowd's options, and the share that it is meant to settle right.
CROWDS: dict[str, tuple[str, float | None]] = {
    "20% mistaken, `graded`": ("--mistaken 20", None),
    "80% mistaken, `split`": ("--crowd split --mistaken 80", 0.99),
    "80% mistaken, `graded`": ("--crowd graded --mistaken 80", 0.99),
    "80% mistaken, `alike`": ("--crowd alike --mistaken 80", 0.99),
    "one expert, 29 mistaken": ("--experts 1 --careless 0", 1),
    "the expert slips at 10%": ("--experts 1 --careless 10", 0.98),
    "the expert slips at 20%": ("--experts 1 --careless 20", None),
    "one expert, 29 saboteurs": (f"--experts 1 --careless 0 {SABOTEURS}", 1),
    "the same, slipping at 10%": (f"--experts 1 --careless 10 {SABOTEURS}", 0.95),
    "the same, slipping at 20%": (f"--experts 1 --careless 20 {SABOTEURS}", 0.95),
    "mostly, nobody knows": ("--crowd alike --mistaken 99", None),
}


def held(results: Any) -> str:
    return " / ".join(f"{100 * right(results, key=k):.1f}" for k in ("held_right", "held_wrong"))


def by_crowd(page: Page, study: Study) -> None:
    rows = []
    settled, few = {}, {}
    for name, (options, aim) in CROWDS.items():
        results = settled[name] = study.simulate(f"--format settle --pool {POOL} {options}")
        few[name] = play_swiss(study, options, FEW_GAMES)
        truth = results["truth"]["weighted"]
        rows.append(
            [name, f"`{options}`", held(few[name]), held(play_swiss(study, options))]
            + [percent(truth["held_right"]), percent(truth["held_wrong"])]
            + [round(results["games_per_claim"]["mean"])]
            + [f"{aim:.0%}: {verdict(truth['held_right']['mean'] >= aim)}" if aim else ""]
        )
    headings = ["Crowd", "Options"]
    headings += [
        f"Swiss, {games} games: held right / wrong" for games in (FEW_GAMES, GAMES_A_CLAIM)
    ]
    headings += ["Settled right", "Settled wrong", "Games a claim", "Aim"]
    worst = max(
        right(few[name], key="held_wrong")
        for name, (options, aim) in CROWDS.items()
        if aim and ("--experts" in options or "split" in options)
    )
    page.fill(
        "settling",
        f"{study.runs} runs of `scg simulate --format settle --pool {POOL}`, beside a Swiss whose "
        f"pool gives each claim that many games. In % of claims:\n\n{table(headings, rows)}\n\n"
        f"Where a crowd has an expert and an aim, at most 1% should be held wrong at {FEW_GAMES} "
        f"games a claim. The most is {worst:.1%}: {verdict(worst <= 0.01)}.",
    )
    page.says(
        "An expert who never slips gets every claim settled right",
        all(right(settled[name], key="held_right") == 1 for name in CROWDS if "29" in name),
    )
    page.says(
        "Where nobody knows, the verdict is usually wrong",
        right(settled["mostly, nobody knows"], key="held_wrong") > 0.5,
    )
    page.says(
        "or with one who slips too often",
        right(few["80% mistaken, `alike`"], key="held_wrong") > 0.01
        and right(few["the expert slips at 20%"], key="held_wrong") > 0,
    )
    page.says(
        "Settling takes at most 8 games a claim for each scholar",
        all(results["games_per_claim"]["max"] <= 8 * 30 for results in settled.values()),
    )

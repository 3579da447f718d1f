"""The Truth part of docs/evaluation.md: how many claims belief gets right, and where it fails."""

from typing import Any

from page import Page, spread, table, verdict
from plots import line, plot
from study import Study

RULES = {"weighted": "weighted", "paper": "paper", "majority": "majority vote"}
CROWDS = ["split", "graded", "alike"]
GAMES_A_CLAIM = 35


def percent(measure: Any) -> str:
    return spread(measure, ".1f", 100)


def settle(study: Study, options: str, games_a_claim: int = GAMES_A_CLAIM) -> Any:
    """Scholars who agree play two games, so a trial finds the pool that gives each claim enough."""
    games = study.simulate(options, runs=2)["ranking"][-1]["games"]["mean"]
    return study.simulate(f"{options} --pool {round(games / games_a_claim)}")


def truth_table(first_headings: list[str], rows: list[tuple[list[str], Any]]) -> str:
    headings = ["Games a claim", "`weighted`", "`paper`", "Majority", "Held right", "Held wrong"]
    lines = []
    for cells, results in rows:
        truth = results["targeted"] or results["truth"]
        lines.append(
            [*cells, round(results["games_per_claim"]["mean"])]
            + [percent(truth[rule]["right"]) for rule in RULES]
            + [percent(truth["weighted"][key]) for key in ("held_right", "held_wrong")]
        )
    return table(first_headings + headings, lines)


def right(results: Any, rule: str = "weighted", key: str = "right") -> float:
    return float((results["targeted"] or results["truth"])[rule][key]["mean"])


def by_share_mistaken(page: Page, study: Study) -> None:
    shares = range(10, 100, 10)
    runs = {(c, m): settle(study, f"--crowd {c} --mistaken {m}") for c in CROWDS for m in shares}
    panels = {
        f"{crowd} crowd": [
            line(label, [*shares], [runs[crowd, m]["truth"][rule]["right"] for m in shares], 100)
            for rule, label in RULES.items()
        ]
        for crowd in CROWDS
    }
    plot(page.figure("truth"), panels, ("mistaken, %", "claims right, %"), (-4, 104), shares[::2])
    rows = [([c, f"{m}%"], runs[c, m]) for c, m in runs if c == "split" or m in (50, 80, 90)]
    aim = right(runs["split", 80])
    page.fill(
        "truth",
        f"{study.runs} runs of `scg simulate --crowd C --mistaken M --pool P`, in % of claims:\n\n"
        + truth_table(["Crowd", "Mistaken"], rows)
        + f"\n\nThe aim is 95% right with 80% mistaken, at {GAMES_A_CLAIM} games a claim: "
        + ", ".join(f"{verdict(right(runs[c, 80]) >= 0.95)} for `{c}`" for c in CROWDS)
        + ".",
    )
    page.says(
        "`weighted` stays right where the majority is wrong",
        aim > 0.9 and right(runs["split", 80], "majority") < 0.1,
    )
    page.says("`paper` follows the majority down", right(runs["split", 80], "paper") < 0.3)
    page.says("many claims stay `disputed`", right(runs["split", 80], key="held_right") < aim - 0.2)


def failures(page: Page, study: Study) -> None:
    base = "--crowd split --mistaken 80"
    cases = {
        "other pairing": ["--format round-robin --rounds 8", "--format random", "--claims posed"],
        "few rounds": ["--rounds 4", "--rounds 2", "--rounds 1"],
        "lucky moves": ["--luck 0", "--luck 20", "--luck 50"],
        "lucky positions": ["--guess 25", "--guess 50"],
        "careless experts": ["--careless 10", "--careless 25", "--careless 50"],
        "saboteurs": ["--saboteurs 10", "--saboteurs 30", "--saboteurs 70"],
    }
    few = {games: settle(study, base, games) for games in (20, 10, 5)}
    runs = {
        option: settle(study, f"{base} {option}")
        for options in cases.values()
        for option in options
    }
    rows = [(["few games", "a larger `--pool`"], results) for results in few.values()]
    rows += [([case, f"`{o}`"], runs[o]) for case, options in cases.items() for o in options]
    alike = settle(study, "--crowd alike --mistaken 80", 4 * GAMES_A_CLAIM)
    rows.append((["no experts", "`--crowd alike`, a smaller `--pool`"], alike))
    caption = f"{study.runs} runs of `scg simulate {base}` with more options, in % of claims:\n\n"
    page.fill("failures", caption + truth_table(["Case", "Options"], rows))

    page.says("Such a claim is often held wrong", right(few[5], key="held_wrong") > 0.25)
    page.says("Lucky moves do no harm", right(runs["--luck 50"]) > 0.95)
    page.says("No luck at all does", right(runs["--luck 0"]) < right(runs["--luck 20"]) - 0.03)
    page.says("Lucky positions do harm", right(runs["--guess 50"]) < 0.9)
    page.says("Careless experts break it", right(runs["--careless 50"]) < 0.5)
    sabotaged = runs["--saboteurs 30"]
    page.says("Saboteurs turn some of their targets", right(sabotaged) < 0.9)
    page.says("seldom get one held wrong", right(sabotaged, key="held_wrong") < 0.05)
    page.says("Four times the games make up most of the loss", right(alike) > 0.92)

"""The Truth part of the evaluation: how many claims belief gets right, and where it fails."""

from typing import Any

from page import Page, spread, table
from plots import line, plot
from study import Study

RULES = {"weighted": "weighted", "paper": "paper", "majority": "majority vote"}
CROWDS = ["split", "graded", "alike"]
GAMES_A_CLAIM = 35


def percent(measure: Any) -> str:
    return spread(measure, ".1f", 100)


def play_swiss(study: Study, options: str, games_a_claim: int = GAMES_A_CLAIM) -> Any:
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
    shares = range(10, 100, 20)
    runs = {
        (c, m): play_swiss(study, f"--crowd {c} --mistaken {m}") for c in CROWDS for m in shares
    }
    panels = {
        f"{crowd} crowd": [
            line(label, [*shares], [runs[crowd, m]["truth"][rule]["right"] for m in shares], 100)
            for rule, label in RULES.items()
        ]
        for crowd in CROWDS
    }
    plot(page.figure("truth"), panels, ("mistaken, %", "claims right, %"), (-4, 104), shares)
    page.says(
        "`weighted` stays right where the majority is wrong",
        right(runs["split", 70]) > 0.9 and right(runs["split", 70], "majority") < 0.1,
    )
    page.says("`paper` follows the majority down", right(runs["split", 90], "paper") < 0.3)


def failures(page: Page, study: Study) -> None:
    base = "--crowd split --mistaken 80"
    cases = {
        "other pairing": ["--format round-robin --rounds 8", "--claims posed"],
        "few rounds": ["--rounds 2", "--rounds 1"],
        "lucky moves": ["--luck 0", "--luck 50"],
        "lucky positions": ["--guess 50"],
        "careless experts": ["--careless 25", "--careless 50"],
        "saboteurs": ["--saboteurs 30", "--saboteurs 70"],
    }
    runs = {
        option: play_swiss(study, f"{base} {option}")
        for options in cases.values()
        for option in options
    }
    rows = [(["the usual", ""], play_swiss(study, base))]
    rows += [([case, f"`{o}`"], runs[o]) for case, options in cases.items() for o in options]
    caption = f"{study.runs} runs of `scg simulate {base}` with more options, in % of claims:\n\n"
    page.fill("failures", caption + truth_table(["Case", "Options"], rows))

    page.says("After a single round", right(runs["--rounds 1"]) < 0.7)
    page.says(
        "Lucky moves do no harm, nor does their lack",
        min(right(runs["--luck 0"]), right(runs["--luck 50"])) > 0.95,
    )
    page.says("Lucky positions do harm", right(runs["--guess 50"]) < 0.9)
    page.says("Careless experts break it", right(runs["--careless 50"]) < 0.5)
    sabotaged = runs["--saboteurs 30"]
    page.says("Saboteurs turn some of their targets", right(sabotaged) < 0.9)
    page.says("seldom get one held wrong", right(sabotaged, key="held_wrong") < 0.05)

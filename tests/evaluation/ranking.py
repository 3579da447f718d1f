"""The Ranking part of the evaluation: how near each method comes to the true order."""

from typing import Any

from page import Page, spread, table, verdict
from plots import line, plot
from study import FORMATS, METHODS, Study


# The tau that strength is meant to reach, by the share mistaken.
AIMS = {20: 0.75, 50: 0.86, 80: 0.74}


def by_games(page: Page, study: Study) -> None:
    curves = {
        kind: study.simulate(f"--format {kind} --rounds 29 --pool 1000")["ranking"]
        for kind in FORMATS
    }
    panels = {
        FORMATS[kind]: [
            line(label, [p["games"]["mean"] for p in curve], [p["tau"][method] for p in curve])
            for method, label in METHODS.items()
        ]
        for kind, curve in curves.items()
    }
    plot(
        page.figure("ranking"),
        panels,
        ("games", "Kendall's tau"),
        (-0.1, 1),
        [250, 1000, 4000],
        "log",
    )
    rows = [
        [FORMATS[kind], p["round"], round(p["games"]["mean"])]
        + [spread(p["tau"][method]) for method in METHODS]
        for kind, curve in curves.items()
        for p in curve
        if p["round"] in (2, 8, 29)
    ]
    caption = f"{study.runs} runs of `scg simulate --format F --rounds 29 --pool 1000`:\n\n"
    page.fill("ranking", caption + table(["Pairing", "Rounds", "Games", *METHODS.values()], rows))

    tau = {
        (kind, p["round"], method): p["tau"][method]["mean"]
        for kind, curve in curves.items()
        for p in curve
        for method in METHODS
    }
    page.says(
        "Strength is as good as Bradley-Terry",
        all(tau[k, r, "strength"] > tau[k, r, "bradley_terry"] - 0.02 for k, r, _ in tau),
    )
    page.says(
        "Under Swiss pairing, faults and raw points fall well behind",
        all(tau["swiss", 8, m] < tau["swiss", 8, "strength"] - 0.15 for m in ("faults", "payoff")),
    )
    page.says(
        "The printed recurrence ends with no order at all",
        all(abs(tau[kind, 29, "printed"]) < 0.02 for kind in FORMATS),
    )


def by_difficulty(page: Page, study: Study) -> None:
    def taus(mistaken: int, rank_by: str) -> Any:
        options = f"--mistaken {mistaken} --rank-by {rank_by} --pool 1000"
        return study.simulate(options)["ranking"][-1]["tau"]

    shares, methods = AIMS, ("strength", "faults", "payoff")
    runs = {(share, by): taus(share, by) for share in shares for by in methods}
    settled = {s: study.simulate(f"--format settle --mistaken {s} --pool 30") for s in shares}
    met = {s: round(runs[s, "strength"]["strength"]["mean"], 2) >= AIMS[s] for s in shares}
    rows = [
        [f"{share}%", *(spread(runs[share, by][by]) for by in methods)]
        + [spread(runs[share, "strength"][method]) for method in methods[1:]]
        + [spread(settled[share]["ranking"][-1]["tau"]["verdicts"])]
        + [f"{AIMS[share]}: {verdict(met[share])}"]
        for share in shares
    ]
    headings = ["Mistaken", *(METHODS[method] for method in methods)]
    headings += [f"{METHODS[method]}, paired by strength" for method in methods[1:]]
    headings += ["verdicts, on 30 settled claims", "Aim for strength"]
    caption = f"{study.runs} runs of `scg simulate --mistaken M --rank-by R --pool 1000`:\n\n"
    page.fill("difficulty", caption + table(headings, rows))

    def tau(share: int, method: str, paired_by: str = "") -> float:
        return float(runs[share, paired_by or method][method]["mean"])

    page.says(
        "Faults do best on easy claims, and raw points on hard ones",
        [max(methods, key=lambda by: tau(share, by)) for share in (20, 80)] == ["faults", "payoff"],
    )
    page.says(
        "Strength has the best worst case",
        max(methods, key=lambda by: min(tau(share, by) for share in shares)) == "strength",
    )
    page.says(
        "can even rank backwards",
        tau(20, "payoff", "strength") < 0 and tau(80, "faults", "strength") < 0,
    )

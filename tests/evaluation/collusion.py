"""The Collusion part of the evaluation: what a ring gains, and whom the report names."""

from page import Page, spread, table, verdict
from study import FORMATS, METHODS, Study

TACTICS = {"blind": "lose to all", "signal": "a signal"}


def rings(page: Page, study: Study) -> None:
    runs = {
        (kind, size, tactic): study.simulate(f"--format {kind} --ring {size} --tactic {tactic}")
        for kind in ("swiss", "round-robin")
        for size in (10, 30)
        for tactic in TACTICS
    }
    rows = [
        [FORMATS[kind], f"{size}%", TACTICS[tactic]]
        + [spread(results["ring"][method]["leader"], "+z.1f") for method in METHODS]
        + [spread(results["ring"]["strength"]["feeder"], "+z.1f")]
        + [f"{results['cheating_report'][k]['mean']:.0%}" for k in ("names_ring", "names_honest")]
        for (kind, size, tactic), results in runs.items()
    ]
    headings = ["Pairing", "Ring", "Play", *METHODS.values()]
    page.fill(
        "rings",
        f"{study.runs} runs of `scg simulate --format F --ring R --tactic T`:\n\n"
        + table([*headings, "A feeder, by strength", "Ring named", "Honest named"], rows),
    )

    def gain(kind: str, tactic: str, method: str = "strength", who: str = "leader") -> float:
        return float(runs[kind, 30, tactic]["ring"][method][who]["mean"])

    def named(kind: str, size: int) -> float:
        return float(runs[kind, size, "signal"]["cheating_report"]["names_ring"]["mean"])

    page.says(
        "Aliases stop a ring that cannot signal",
        gain("round-robin", "blind") < gain("round-robin", "signal") / 4,
    )
    page.says(
        "They do nothing against one that can",
        gain("round-robin", "signal") > 3,
    )
    page.says(
        "Ranking by faults lessens the gain, and does not remove it",
        0.5 < gain("round-robin", "signal", "faults") < gain("round-robin", "signal"),
    )
    page.says(
        "The report finds a large ring in a round robin, and often misses a small one",
        named("round-robin", 30) > 0.9 and named("round-robin", 10) < 0.8,
    )


def rings_under_verdicts(page: Page, study: Study) -> None:
    crowds = ["--mistaken 50", "--mistaken 80", "--mistaken 50 --guess 50"]
    command = "--format settle --pool 30 --ring 30"
    gains = {crowd: study.simulate(f"{command} {crowd}")["ring"]["verdicts"] for crowd in crowds}
    rows = [
        [f"`{crowd}`", spread(gain["leader"], "+z.2f"), spread(gain["feeder"], "+z.2f")]
        + [f"half a place: {verdict(gain['leader']['mean'] <= 0.5)}"]
        for crowd, gain in gains.items()
    ]
    caption = f"{study.runs} runs of `scg simulate {command}`, where the ring signals:\n\n"
    page.fill("rings-verdicts", caption + table(["Crowd", "The leader", "A feeder", "Aim"], rows))
    page.says(
        "a thrown game cannot make a wrong position right",
        gains["--mistaken 50"]["leader"]["mean"] <= 0.5,
    )


def false_alarms(page: Page, study: Study) -> None:
    crowds = ["--mistaken 50", "--mistaken 80", "--crowd split --mistaken 80"]
    rows = []
    for crowd in crowds:
        runs = [study.simulate(f"{crowd} --format {kind}") for kind in ("swiss", "random")]
        shares = [run["cheating_report"]["names_honest"]["mean"] for run in runs]
        rows.append([f"`{crowd}`", *(f"{share:.0%}" for share in shares)])
    caption = f"With no ring, the share of {study.runs} runs in which the report names anyone:\n\n"
    page.fill("false-alarms", caption + table(["Crowd", "Swiss", "Random pairing"], rows))

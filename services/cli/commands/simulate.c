/* scg simulate - tries a tournament's design on a crowd of known skill, with no deployment. */
#include "cli/output/output.h"
#include "cli/tools/simulation/measures.h"
#include "cli/tools/simulation/settle.h"
#include "cli/tools/simulation/summary.h"

enum { CROWD_SEED, CONTEST_SEED };

typedef struct {
    ScgDesign design;
    const ScgKnownClaims *known_claims;
    ScgProgress progress;
    json_t *runs;     /* the measures of each */
    json_t *scholars; /* of the first */
} Simulation;

/* A step is a round; or, in a settling, a claim. */
static bool play_step(ScgContest *contest, guint step, GError **error)
{
    return contest->crowd->design->format == SCG_PAIR_SETTLE
               ? scg_contest_settle(contest, step, error)
               : scg_contest_play_round(contest, error);
}

static bool play_run(Simulation *simulation, gint64 index, GError **error)
{
    const ScgDesign *design = &simulation->design;
    guint64 seed = scg_seed_derive((guint64)design->seed, (guint64)index);
    g_autoptr(ScgCrowd) crowd =
        scg_crowd_new(design, simulation->known_claims, scg_seed_derive(seed, CROWD_SEED));
    guint64 contest_seed = scg_seed_derive(seed, CONTEST_SEED);
    g_autoptr(ScgContest) contest = scg_contest_new(crowd, true, contest_seed);
    g_autoptr(ScgContest) honest =
        design->ring > 0 ? scg_contest_new(crowd, false, contest_seed) : NULL;
    g_autoptr(json_t) ranking = json_array();
    bool settles = design->format == SCG_PAIR_SETTLE;
    guint steps = (guint)(settles ? design->pool : design->rounds);
    for (guint step = 0; step < steps; step++) {
        double done = (double)index + step / (double)steps;
        scg_progress_show(&simulation->progress, done / (double)design->runs,
                          "run %" G_GINT64_FORMAT ", %s %u", index + 1, settles ? "claim" : "round",
                          step + 1);
        if (!play_step(contest, step, error) || (honest != NULL && !play_step(honest, step, error)))
            return false;
        /* After rounds 1, 2, 4, 8 and so on, and at the end. */
        if (step + 1 == steps || (!settles && (step & (step + 1)) == 0))
            json_array_append_new(ranking, scg_measure_ranking(contest));
    }
    json_array_append_new(
        simulation->runs,
        json_pack("{sf sO so so? so? so}", "games_per_claim", contest->games / (double)design->pool,
                  "ranking", ranking, "truth", scg_measure_truth(contest, false), "targeted",
                  design->saboteurs > 0 ? scg_measure_truth(contest, true) : NULL, "ring",
                  honest != NULL ? scg_measure_ring(contest, honest) : NULL, "cheating_report",
                  scg_measure_cheating_report(contest)));
    g_autoptr(json_t) scholars = index == 0 ? scg_measure_scholars(contest) : json_array();
    json_array_extend(simulation->scholars, scholars);
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(json_t) runs = json_array();
    g_autoptr(json_t) scholars = json_array();
    Simulation simulation = {.runs = runs, .scholars = scholars};
    if (!scg_design_read(cli, &simulation.design, error))
        return false;
    g_autoptr(ScgKnownClaims) known_claims = scg_known_claims_new(&simulation.design, error);
    if (known_claims == NULL)
        return false;
    simulation.known_claims = known_claims;
    for (gint64 index = 0; index < simulation.design.runs; index++)
        if (!play_run(&simulation, index, error))
            return false;
    scg_progress_end(&simulation.progress, 1, "done");

    g_autoptr(json_t) report =
        json_pack("{so so sO}", "design", scg_design_json(&simulation.design), "results",
                  scg_summarise(runs), "first_run", scholars);
    if (cli->json)
        scg_say_json(report);
    else
        scg_print_simulation(report);
    return true;
}

const ScgCommand scg_command_simulate = {
    .name = "simulate",
    .arguments = "",
    .summary = "Try a tournament's design on simulated scholars of known skill",
    .example = "scg simulate --scholars 24 --rounds 6 --claims posed\n"
               "scg simulate --format settle --experts 1\n"
               "scg simulate --format round-robin --ring 10 --json",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};

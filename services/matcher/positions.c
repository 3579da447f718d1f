#include "matcher/positions.h"

/* A tournament with fewer encounters would not repay reading all of its lab's positions. */
enum { ENCOUNTERS_WORTH_WARMING = 5000 };

/* What one game does to one scholar's position. */
typedef struct {
    ScgHolding *holding;
    ScgHolding won; /* nothing, for a loser */
} Effect;

static void add_effects(GArray *effects, ScgHoldings *holdings, const ScgJob *job,
                        const Scg__Game *game, gint64 game_id)
{
    if (game->ended == SCG__ENDING__ENDING_VOID || game->ended == SCG__ENDING__ENDING_FORFEIT)
        return;
    const char *claim = scg_job_outcome(job)->claims[game->claim - 1]->id;
    for (Scg__Role role = SCG__ROLE__ROLE_VERIFIER; role <= SCG__ROLE__ROLE_FALSIFIER; role++) {
        if (role == game->forced)
            continue;
        const ScgEntrant *entrant = scg_job_entrant(job, scg_game_seat(game, role));
        Effect effect = {.holding = scg_holdings_at(holdings, claim, entrant->scholar_id)};
        if (role == game->winner)
            effect.won = (ScgHolding){role, entrant->avatar_version, game_id};
        g_array_append_val(effects, effect);
    }
}

static bool warm_cache(ScgDb *db, const ScgTournament *tournament, gint64 changes, GError **error)
{
    const ScgSchedule *plan = tournament->plan;
    guint64 encounters = (guint64)plan->rounds * plan->encounters * (tournament->entrant_count / 2);
    return encounters < ENCOUNTERS_WORTH_WARMING ||
           scg_held_cache_warm(tournament->held, db, changes, error);
}

ScgHoldings *scg_positions_record(ScgDb *db, const GPtrArray *jobs, const gint64 *game_ids,
                                  gint64 changes, GError **error)
{
    g_autoptr(ScgHoldings) holdings = scg_holdings_new();
    g_autoptr(GArray) effects = g_array_new(false, false, sizeof(Effect));
    for (guint i = 0; i < jobs->len; i++) {
        const Scg__MatchResult *outcome = scg_job_outcome(jobs->pdata[i]);
        for (size_t game = 0; game < outcome->n_games; game++)
            add_effects(effects, holdings, jobs->pdata[i], outcome->games[game], *game_ids++);
    }
    const ScgJob *first = jobs->pdata[0];
    if (!warm_cache(db, first->tournament, changes, error) ||
        !scg_holdings_load(holdings, db, first->tournament->held, changes, error))
        return NULL;
    /* A loser holds nothing: it either lost with its position, or had revised it. A winner's
     * earlier evidence still counts if it is for the same side. */
    for (guint i = 0; i < effects->len; i++) {
        Effect *effect = &g_array_index(effects, Effect, i);
        if (effect->won.position == effect->holding->position)
            effect->won.since_game = effect->holding->since_game;
        *effect->holding = effect->won;
    }
    return scg_holdings_save(holdings, db, first->tournament->epoch, error)
               ? g_steal_pointer(&holdings)
               : NULL;
}

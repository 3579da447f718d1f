#include "cli/tools/simulation/contest.h"

#include "game/score.h"

ScgContest *scg_contest_new(const ScgCrowd *crowd, bool colluding, guint64 seed)
{
    size_t scholars = crowd->count, known_claims = crowd->known_claims->count;
    ScgContest *contest = g_new(ScgContest, 1);
    *contest = (ScgContest){.crowd = crowd,
                            .colluding = colluding,
                            .seed = seed,
                            .random = {seed},
                            .byes = g_new0(guint, scholars),
                            .rivalries = g_new0(ScgRivalry, scholars * scholars),
                            .stances = g_new0(ScgStance, scholars * known_claims),
                            .claim_ids = g_new0(ScgClaimId, known_claims),
                            .verdicts = g_new0(ScgTruth, known_claims),
                            .passes = g_new0(ScgVerdictRecord, scholars),
                            .tally = scg_tally_new(),
                            .counts = scg_evidence_counts_new()};
    return contest;
}

void scg_contest_free(ScgContest *contest)
{
    g_free(contest->byes);
    g_free(contest->rivalries);
    g_free(contest->stances);
    g_free(contest->claim_ids);
    g_free(contest->verdicts);
    g_free(contest->passes);
    scg_tally_free(contest->tally);
    scg_evidence_counts_free(contest->counts);
    g_free(contest);
}

ScgRivalry *scg_contest_rivalry(const ScgContest *contest, guint scholar, guint opponent)
{
    return &contest->rivalries[scholar * contest->crowd->count + opponent];
}

ScgStance *scg_contest_stance(const ScgContest *contest, guint scholar, guint claim_index)
{
    return &contest->stances[claim_index * contest->crowd->count + scholar];
}

GArray *scg_contest_standings(const ScgContest *contest, const ScgRanking *by,
                              const double *strengths)
{
    GArray *standings = scg_standings_new();
    for (guint scholar = 0; scholar < contest->crowd->count; scholar++) {
        ScgStanding standing = scg_tally_standing(contest->tally, (int)scholar + 1);
        standing.name = g_strdup_printf("%04u", scholar); /* equals are listed by name */
        standing.verdicts = contest->passes[scholar];
        if (strengths != NULL)
            standing.strength = strengths[scholar];
        g_array_append_val(standings, standing);
    }
    scg_standings_rank(standings, by);
    return standings;
}

static guint count_matches(guint a, guint b, const void *contest)
{
    return scg_contest_rivalry(contest, a, b)->matches;
}

static GArray *pair_swiss(const ScgContest *contest)
{
    guint count = contest->crowd->count;
    g_autoptr(GArray) standings =
        scg_contest_standings(contest, SCG_RANKINGS[contest->crowd->design->rank_by], NULL);
    g_autofree guint *order = g_new(guint, count);
    for (guint i = 0; i < count; i++)
        order[i] = (guint)g_array_index(standings, ScgStanding, i).scholar - 1;
    return scg_pair_swiss(&(ScgSwissField){count, order, contest->byes, count_matches, contest});
}

static GArray *pair_at_random(ScgContest *contest)
{
    guint count = contest->crowd->count;
    g_autofree guint *order = scg_shuffled(count, &contest->random);
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    for (guint i = 0; i < count; i += 2) {
        ScgPair pair = {order[i], i + 1 < count ? order[i + 1] : SCG_BYE};
        g_array_append_val(pairs, pair);
    }
    return pairs;
}

static GArray *pair_round(ScgContest *contest)
{
    switch (contest->crowd->design->format) {
    case SCG_PAIR_SWISS:
        return pair_swiss(contest);
    case SCG_PAIR_ROUND_ROBIN:
        return scg_pair_round_robin(contest->crowd->count, contest->round);
    default:
        return pair_at_random(contest);
    }
}

ScgMatch *scg_contest_deal(ScgContest *contest, const guint *known_claims, size_t count)
{
    const ScgKnownClaims *pool = contest->crowd->known_claims;
    g_autofree ScgEncounterSpec *encounters = g_new(ScgEncounterSpec, count);
    for (size_t i = 0; i < count; i++)
        encounters[i] =
            (ScgEncounterSpec){.family = pool->family, .given = pool->at[known_claims[i]].params};
    return scg_match_new(&(ScgMatchSpec){.seed = scg_random_next(&contest->random),
                                         .encounters = encounters,
                                         .encounter_count = count,
                                         .game = SCG_GAME_CAG});
}

bool scg_contest_step(const ScgContest *contest, ScgMatch *match, ScgPair pair, GError **error)
{
    g_autoptr(ScgPlayer) first =
        scg_crowd_player_new(contest->crowd, pair.first, pair.second, contest->colluding);
    g_autoptr(ScgPlayer) second =
        scg_crowd_player_new(contest->crowd, pair.second, pair.first, contest->colluding);
    return scg_play_step(match, (ScgPlayer *[]){first, second}, error);
}

GPtrArray *scg_contest_games(const ScgMatch *match, GError **error)
{
    g_autoptr(GPtrArray) games = scg_match_games(match);
    for (guint i = 0; i < games->len; i++) {
        const ScgMatchGame *game = games->pdata[i];
        if (game->outcome.ended == SCG_ENDED_VOID)
            return scg_fail_null(error, SCG_ERROR_INVALID, "a simulated game was void: %s",
                                 game->reason);
    }
    return g_steal_pointer(&games);
}

static ScgMatch *deal_match(ScgContest *contest)
{
    const ScgDesign *design = contest->crowd->design;
    guint count = (guint)design->encounters, pool = contest->crowd->known_claims->count;
    g_autofree guint *known_claims = g_new0(guint, count);
    for (guint i = 0; i < count; i++)
        known_claims[i] = design->claims == SCG_DEAL_POSED
                              ? (contest->round * count + i) % pool
                              : (guint)scg_random_below(&contest->random, pool);
    return scg_contest_deal(contest, known_claims, count);
}

static void hand_over_held(const ScgContest *contest, ScgMatch *match, const guint *seats)
{
    for (size_t i = 0; i < scg_match_claim_count(match); i++) {
        const ScgMatchClaim *claim = scg_match_claim_at(match, i);
        for (int seat = 0; seat < SCG_SEATS; seat++) {
            const ScgStance *stance =
                scg_contest_stance(contest, seats[seat], scg_known_claim_index(claim->params));
            if (stance->holds_since != 0)
                scg_match_hold(match, claim->id.text, seat,
                               stance->verifies ? SCG_VERIFIER : SCG_FALSIFIER);
        }
    }
    scg_match_resume(match);
}

static void take_stand(ScgStance *stance, bool verifies, bool won, guint32 game)
{
    bool held = stance->holds_since != 0 && stance->verifies == verifies;
    guint32 since = held ? stance->holds_since : game;
    *stance = (ScgStance){won ? since : 0, true, verifies};
}

static void record_evidence(ScgContest *contest, const ScgMatchGame *game, const guint *seats)
{
    guint claim_index = scg_known_claim_index(game->claim->params);
    int winner = scg_match_game_winner(game);
    ScgParticipant holders[SCG_SEATS];
    contest->games++;
    for (int seat = 0; seat < SCG_SEATS; seat++) {
        ScgStance *stance = scg_contest_stance(contest, seats[seat], claim_index);
        if (seat != game->forced)
            take_stand(stance, seat == game->verifier, seat == winner, contest->games);
        holders[seat] = (ScgParticipant){(int)seats[seat] + 1, stance->holds_since};
    }
    bool is_evidence = scg_match_game_is_evidence(game);
    contest->claim_ids[claim_index] = game->claim->id;
    scg_evidence_counts_add(
        contest->counts, game->claim->id.text,
        &(ScgOutcomes){.winner = holders[winner],
                       .loser = holders[1 - winner],
                       .verifier_won = winner == game->verifier,
                       .games = 1,
                       .over_unforced = is_evidence && game->forced == SCG_NO_SEAT,
                       .over_forced = is_evidence && game->forced != SCG_NO_SEAT});
}

static bool record_match(ScgContest *contest, const ScgMatch *match, const guint *seats,
                         GError **error)
{
    ScgRecord records[SCG_SEATS] = {0};
    g_autoptr(GPtrArray) games = scg_contest_games(match, error);
    if (games == NULL)
        return false;
    for (guint i = 0; i < games->len; i++) {
        const ScgMatchGame *game = games->pdata[i];
        int winner = scg_match_game_winner(game);
        ScgScore score =
            scg_game_score(&(ScgGameResult){.ended = game->outcome.ended,
                                            .margin = game->outcome.margin,
                                            .winner.forced = game->forced == winner,
                                            .loser.forced = game->forced == 1 - winner});
        records[winner].payoff += score.winner_payoff;
        records[winner].encounters += score.winner_encounter;
        records[1 - winner].encounters += score.loser_encounter;
        records[1 - winner].faults += score.fault;
        record_evidence(contest, game, seats);
    }
    for (int seat = 0; seat < SCG_SEATS; seat++) {
        ScgRivalry *rivalry = scg_contest_rivalry(contest, seats[seat], seats[1 - seat]);
        rivalry->matches++;
        rivalry->record.payoff += records[seat].payoff;
        rivalry->record.faults += records[seat].faults;
        rivalry->record.encounters += records[seat].encounters;
        scg_tally_add(contest->tally, (int)seats[seat] + 1, (int)seats[1 - seat] + 1,
                      &records[seat]);
    }
    return true;
}

static bool play_match(ScgContest *contest, ScgPair pair, GError **error)
{
    const guint seats[SCG_SEATS] = {pair.first, pair.second};
    g_autoptr(ScgMatch) match = deal_match(contest);
    while (scg_match_state(match) != SCG_MATCH_OVER) {
        if (scg_match_state(match) == SCG_MATCH_NEEDS_HELD)
            hand_over_held(contest, match, seats);
        else if (!scg_contest_step(contest, match, pair, error))
            return false;
    }
    return record_match(contest, match, seats, error);
}

bool scg_contest_play_round(ScgContest *contest, GError **error)
{
    g_autoptr(GArray) pairs = pair_round(contest);
    for (guint i = 0; i < pairs->len; i++) {
        ScgPair pair = g_array_index(pairs, ScgPair, i);
        if (pair.second == SCG_BYE)
            contest->byes[pair.first]++;
        else if (!play_match(contest, pair, error))
            return false;
    }
    contest->round++;
    scg_tally_solve(contest->tally);
    for (int id = 1; id <= (int)contest->crowd->count; id++)
        scg_evidence_counts_set_strength(contest->counts, id,
                                         scg_tally_standing(contest->tally, id).strength);
    return true;
}

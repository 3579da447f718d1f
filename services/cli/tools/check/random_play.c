/* Random games on small random claims: they find errors in a model, and show a lab's balance. */
#include "cli/tools/check/check.h"
#include "game/sample.h"

enum {
    GAMES = 200,
    ENOUGH_TO_JUDGE = 20,
    LOPSIDED_PERCENT = 98,
    SMALL_DOMAIN = 1000, /* the sampler lists one of this size to its end */
};

typedef struct {
    guint games;
    guint wins[2];
    guint stuck; /* games in which no legal move was found, though there may be one */
    const char *stuck_at;
} Tally;

static bool is_small(const ScgDomain *domain)
{
    if (!scg_domain_is_finite(domain) || domain->size > SMALL_DOMAIN)
        return false;
    g_autoptr(ScgDomainCursor) cursor = scg_domain_cursor_new(domain);
    for (guint i = 0; i <= SMALL_DOMAIN; i++) {
        g_autoptr(ScgValue) value = scg_domain_cursor_next(cursor);
        if (value == NULL)
            return true;
    }
    return false;
}

static void play(ScgGame *game, ScgRandom *random, Tally *tally)
{
    for (const ScgTurn *turn; (turn = scg_game_turn(game)) != NULL;) {
        g_autoptr(ScgValue) move = scg_sample_move(game, random);
        if (move != NULL && scg_game_move(game, move, NULL))
            continue;
        if (!turn->is_branch && !is_small(scg_game_domain(game))) {
            tally->stuck++;
            tally->stuck_at = turn->point;
        }
        scg_game_concede(game, SCG_ENDED_RESIGNED, "no legal move was found");
    }
}

static void report_void(ScgCheck *check, const ScgFamily *family, ScgValue *params,
                        const ScgGame *game)
{
    g_autofree char *claim = scg_check_describe(family, params);
    g_autofree char *reason = scg_game_reason(game);
    ScgSourceLine place = scg_check_place_in(reason, "lab.scg", scg_check_place_of(family));
    scg_check_report(check->problems, scg_lab_source(check->open->lab),
                     scg_check_place_in(reason, "model.lua", place),
                     "a random game on %s was void: %s", claim, reason);
}

static void report_balance(ScgCheck *check, const ScgFamily *family, const Tally *tally)
{
    const ScgSource *source = scg_lab_source(check->open->lab);
    const char *name = scg_family_name(family);
    ScgSourceLine place = scg_check_place_of(family);
    ScgRole ahead =
        tally->wins[SCG_VERIFIER] > tally->wins[SCG_FALSIFIER] ? SCG_VERIFIER : SCG_FALSIFIER;
    g_ptr_array_add(check->notes,
                    g_strdup_printf("random games of %s: the verifier won %u, the falsifier %u",
                                    name, tally->wins[SCG_VERIFIER], tally->wins[SCG_FALSIFIER]));
    if (2 * tally->stuck > tally->games)
        scg_check_report(check->warnings, source, place,
                         "%s is unbalanced: a legal move at %s is hard to find, and chance found "
                         "none in %u of %u games; narrow the domain, or loosen the guard",
                         name, tally->stuck_at, tally->stuck, tally->games);
    else if (tally->games >= ENOUGH_TO_JUDGE &&
             100 * tally->wins[ahead] >= LOPSIDED_PERCENT * tally->games)
        scg_check_report(check->warnings, source, place,
                         "%s is unbalanced: on small claims a %s who plays at random won %u of %u "
                         "games; see that its side takes skill on the claims that you will pose",
                         name, scg_role_name(ahead), tally->wins[ahead], tally->games);
}

void scg_check_random_play(ScgCheck *check, const ScgFamily *family, gint64 deadline)
{
    ScgRandom random = {check->seed};
    Tally tally = {0};
    guint misses = 0;
    g_autoptr(GError) error = NULL;
    do {
        g_clear_error(&error);
        g_autoptr(ScgValue) params =
            scg_sample_params(family, NULL, &random, check->open->host, &error);
        if (params == NULL) {
            misses++;
            continue;
        }
        g_autoptr(ScgGame) game = scg_game_new(family, params, check->open->host);
        play(game, &random, &tally);
        const ScgOutcome *outcome = scg_game_outcome(game);
        if (outcome->ended == SCG_ENDED_VOID) {
            report_void(check, family, params, game);
            return;
        }
        tally.games++;
        tally.wins[outcome->winner]++;
    } while (tally.games + misses < GAMES && g_get_monotonic_time() < deadline);

    if (tally.games > 0)
        report_balance(check, family, &tally);
    else
        scg_check_report(check->warnings, scg_lab_source(check->open->lab),
                         scg_check_place_of(family), "%s", error->message);
}

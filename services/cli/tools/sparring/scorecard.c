#include "cli/tools/sparring/scorecard.h"

#include "cli/client/fields.h"
#include "cli/output/output.h"
#include "game/score.h"
#include "value/json.h"

enum { VALUE_WIDTH = 70 };

struct ScgScorecard {
    bool json;
    json_t *opponents; /* [{"name", "games", "won", "lost", "faults", "errors"}] */
    json_t *lost;      /* [{"opponent", "game", "log", "replay"}] */
};

ScgScorecard *scg_scorecard_new(bool json)
{
    ScgScorecard *scorecard = g_new(ScgScorecard, 1);
    *scorecard = (ScgScorecard){json, json_array(), json_array()};
    return scorecard;
}

void scg_scorecard_free(ScgScorecard *scorecard)
{
    json_decref(scorecard->opponents);
    json_decref(scorecard->lost);
    g_free(scorecard);
}

static json_t *row_of(ScgScorecard *scorecard, const char *opponent)
{
    json_t *row = json_array_get(scorecard->opponents, json_array_size(scorecard->opponents) - 1);
    if (g_strcmp0(scg_json_string(row, "name"), opponent) == 0)
        return row;
    row = json_pack("{ss si si si si si}", "name", opponent, "games", 0, "won", 0, "lost", 0,
                    "faults", 0, "errors", 0);
    json_array_append_new(scorecard->opponents, row);
    return row;
}

static void count(json_t *row, const char *key, bool counts)
{
    json_integer_set(json_object_get(row, key), scg_int_at(row, key) + counts);
}

static void tell_claim(const json_t *claim)
{
    g_autoptr(GString) params = g_string_new(NULL);
    const char *name = NULL;
    json_t *json = NULL;
    json_object_foreach(json_object_get(claim, "params"), name, json)
    {
        g_autoptr(ScgValue) value = scg_value_from_json(json, NULL);
        g_autofree char *text = value != NULL ? scg_value_describe(value, VALUE_WIDTH) : NULL;
        g_string_append_printf(params, "%s%s = %s", params->len > 0 ? ", " : "", name,
                               text != NULL ? text : "?");
    }
    scg_say("  claim   %s(%s)", scg_text_at(claim, "family"), params->str);
}

static void tell_loss(const ScgSparringMatch *played, const json_t *game)
{
    bool verified = g_str_equal(scg_text_at(game, "verifier"), played->seat);
    bool forced = g_str_equal(scg_text_at(game, "forced"), played->seat);
    scg_say("Lost to %s as the %s%s (%s)", played->opponent, forced ? "forced " : "",
            verified ? "verifier" : "falsifier", scg_text_at(game, "ended"));
    const json_t *claim = json_object_get(game, "claim");
    if (json_is_object(claim))
        tell_claim(claim);
    if (*scg_text_at(game, "reason") != '\0')
        scg_say("  reason  %s", scg_text_at(game, "reason"));
    scg_say("  replay  %s\n", played->replay);
}

void scg_scorecard_add(ScgScorecard *scorecard, const ScgSparringMatch *played)
{
    static const char *const errors[] = {"illegal", "timeout", "crashed", "forfeit", NULL};
    json_t *row = row_of(scorecard, played->opponent);
    bool shown = false;
    for (size_t i = 0; i < json_array_size(played->games); i++) {
        json_t *game = json_array_get(played->games, i);
        const char *winner = scg_json_string(game, "winner");
        bool won = g_strcmp0(winner, played->seat) == 0;
        bool lost = winner != NULL && !won;
        ScgGameResult loss = {.loser.forced =
                                  g_str_equal(scg_text_at(game, "forced"), played->seat)};
        bool fault = lost && scg_game_score(&loss).fault;
        bool erred = lost && g_strv_contains(errors, scg_text_at(game, "ended"));
        count(row, "games", true);
        count(row, "won", won);
        count(row, "lost", lost);
        count(row, "faults", fault);
        count(row, "errors", erred);
        /* To lose when forced to the wrong side is no mistake. */
        if (!fault && !erred)
            continue;
        json_array_append_new(scorecard->lost,
                              json_pack("{ss sO ss ss}", "opponent", played->opponent, "game", game,
                                        "log", played->log, "replay", played->replay));
        if (!scorecard->json)
            tell_loss(played, game);
        shown = !scorecard->json;
    }
    g_autofree char *log = g_strchomp(g_strdup(played->log));
    if (shown && *log != '\0')
        scg_say("Your avatar's log:\n%s\n", log);
}

bool scg_scorecard_finish(const ScgScorecard *scorecard)
{
    static const char *const keys[] = {"games", "won", "lost", "faults", "errors"};
    g_autoptr(ScgTextTable) table = scg_text_table_new(
        (const char *[]){"against", ">games", ">won", ">lost", ">faults", ">errors", NULL});
    bool ok = true;
    for (size_t i = 0; i < json_array_size(scorecard->opponents); i++) {
        const json_t *row = json_array_get(scorecard->opponents, i);
        ok &= scg_int_at(row, "errors") == 0;
        scg_text_table_add(table, "%s", scg_text_at(row, "name"));
        for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
            scg_text_table_add(table, "%lld", scg_int_at(row, keys[key]));
    }
    g_autoptr(json_t) report = json_pack("{sb sO sO}", "ok", ok, "opponents", scorecard->opponents,
                                         "lost", scorecard->lost);
    if (scorecard->json) {
        scg_say_json(report);
    } else {
        scg_text_table_print(table);
        scg_say("\nA fault is a loss on the side that the avatar chose. An error is a crash, a "
                "timeout or an illegal answer.");
    }
    return ok;
}

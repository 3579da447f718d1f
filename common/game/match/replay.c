/* replay.c - brings a match back from its journal.
 *
 * Journals are stored while a match waits, so their form may not change. One is a JSON array of:
 *   ["answer", ID, TEXT]   ["fail", ID, ENDING, REASON]   ["abandon", FIRST, SECOND]
 *   ["hold", CLAIM, IS_SECOND, VERIFIES]   ["resume"] */
#include "game/match/match.h"

#include "base/error.h"
#include "value/json.h"

static bool replay_answer(ScgMatch *match, json_t *entry)
{
    json_int_t id = 0;
    const char *text = NULL;
    if (json_unpack(entry, "[oIs!]", &(json_t *){NULL}, &id, &text) != 0)
        return false;
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) answer = scg_value_parse(text, strlen(text), NULL, &error);
    if (answer == NULL || !scg_match_answer(match, (guint64)id, answer, &error)) {
        g_prefix_error(&error, "the lab now refuses an answer that it took before: ");
        scg_match_fail(match, (guint64)id, SCG_ENDED_VOID, error->message);
    }
    return true;
}

static bool replay_failure(ScgMatch *match, json_t *entry)
{
    json_int_t id = 0;
    int ending = 0;
    const char *reason = NULL;
    if (json_unpack(entry, "[oIis!]", &(json_t *){NULL}, &id, &ending, &reason) != 0 ||
        ending <= SCG_ENDED_LEAF || ending > SCG_ENDED_VOID)
        return false;
    scg_match_fail(match, (guint64)id, (ScgEnding)ending, reason);
    return true;
}

static bool flag_at(const json_t *entry, size_t index)
{
    return json_is_true(json_array_get(entry, index));
}

static bool replay_entry(ScgMatch *match, json_t *entry)
{
    const char *kind = json_string_value(json_array_get(entry, 0));
    const char *claim = json_string_value(json_array_get(entry, 1));
    if (g_strcmp0(kind, "answer") == 0)
        return replay_answer(match, entry);
    if (g_strcmp0(kind, "fail") == 0)
        return replay_failure(match, entry);
    if (g_strcmp0(kind, "abandon") == 0)
        scg_match_abandon(match, (bool[]){flag_at(entry, 1), flag_at(entry, 2)});
    else if (g_strcmp0(kind, "hold") == 0 && claim != NULL)
        scg_match_hold(match, claim, flag_at(entry, 2),
                       flag_at(entry, 3) ? SCG_VERIFIER : SCG_FALSIFIER);
    else if (g_strcmp0(kind, "resume") != 0)
        return false;
    else if (scg_match_state(match) == SCG_MATCH_NEEDS_HELD)
        scg_match_resume(match);
    return true;
}

bool scg_match_replay(ScgMatch *match, const char *text, size_t size, GError **error)
{
    g_autoptr(json_t) journal = scg_json_parse(text, size, NULL);
    bool readable = json_is_array(journal);
    for (size_t i = 0; readable && i < json_array_size(journal); i++)
        readable = replay_entry(match, json_array_get(journal, i));
    return readable || scg_fail(error, SCG_ERROR_INVALID, "the match's state cannot be read");
}

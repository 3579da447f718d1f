/* encounters.c - a MatchTask as a new match. */
#include "referee/task.h"

#include "value/json.h"

enum { MAX_ENCOUNTERS = 1000, MAX_CUT = 100, MAX_RECORDS = 100, MAX_HINTS = 100 };

static void encounter_clear(gpointer data)
{
    ScgEncounterSpec *spec = data;
    scg_value_unref(spec->given);
    scg_value_unref(spec->records);
}

/* The list of those `texts` that are legal parameters of `family`. */
static ScgValue *claims_list(ScgTask *task, const ScgFamily *family, char *const *texts,
                             size_t count, GError **error)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(ScgValue) record = scg_task_params(task, family, texts[i], error);
        if (record == NULL)
            return NULL;
        ScgValue *claim = scg_family_bind(family, record, false, &task->host, NULL);
        if (claim != NULL)
            g_ptr_array_add(claims, claim);
    }
    g_ptr_array_set_free_func(claims, NULL);
    return scg_value_list((ScgValue *const *)claims->pdata, claims->len);
}

/* Compared as text, so that the large values of claims that do not fit are never fetched. */
static bool fits(const char *params, json_t *given)
{
    g_autoptr(json_t) claim = scg_json_parse(params, strlen(params), NULL);
    for (void *field = json_object_iter(given); field; field = json_object_iter_next(given, field))
        if (!json_equal(json_object_iter_value(field),
                        json_object_get(claim, json_object_iter_key(field))))
            return false;
    return true;
}

static ScgValue *fitting_records(ScgTask *task, const Scg__MatchTask *message,
                                 const Scg__EncounterPlan *plan, const ScgFamily *family,
                                 GError **error)
{
    g_autoptr(json_t) given = scg_json_parse(plan->given, strlen(plan->given), NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t i = 0; i < message->n_records && texts->len < MAX_RECORDS; i++) {
        const Scg__Claim *record = message->records[i];
        if (g_str_equal(record->family, plan->family) && fits(record->params, given))
            g_ptr_array_add(texts, record->params);
    }
    return claims_list(task, family, (char *const *)texts->pdata, texts->len, error);
}

/* `earlier` borrows the encounters read so far, by the text of their parameters. */
static bool read_encounter(ScgTask *task, const Scg__MatchTask *message, size_t index,
                           GHashTable *earlier, ScgEncounterSpec *spec, GError **error)
{
    const Scg__EncounterPlan *plan = message->encounters[index];
    if (plan->proposer >= SCG_SEATS || plan->cut > MAX_CUT)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "the proposer is %u and the cut %u; give a seat, and at most %d",
                        plan->proposer, plan->cut, MAX_CUT);
    spec->proposer = (int)plan->proposer;
    spec->cut = plan->cut;
    spec->family = scg_lab_family(task->lab, plan->family, error);
    if (spec->family == NULL)
        return false;
    const ScgEncounterSpec *same = g_hash_table_lookup(earlier, plan->given);
    if (same != NULL && same->family == spec->family) {
        spec->given = scg_value_ref(same->given);
        spec->records = scg_value_ref(same->records);
        return true;
    }
    g_hash_table_insert(earlier, plan->given, spec);
    spec->given = scg_task_params(task, spec->family, plan->given, error);
    if (spec->given != NULL)
        spec->records = fitting_records(task, message, plan, spec->family, error);
    return spec->records != NULL;
}

static ScgValue *read_hints(ScgTask *task, const Scg__MatchTask *message, const ScgFamily *family,
                            GError **error)
{
    const ScgFamily *source = scg_reduction_source(family);
    size_t count = source != NULL ? MIN(message->n_hints, MAX_HINTS) : 0;
    g_autoptr(GPtrArray) hints = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    for (size_t i = 0; i < count; i++) {
        ScgValue *hint = scg_task_value(task, message->hints[i], error);
        if (hint == NULL)
            return NULL;
        g_ptr_array_add(hints, hint);
    }
    g_ptr_array_set_free_func(hints, NULL);
    return scg_value_list((ScgValue *const *)hints->pdata, hints->len);
}

static void read_seats(const ScgTask *task, const Scg__MatchTask *message, ScgMatchSpec *spec)
{
    for (int i = 0; i < SCG_SEATS; i++) {
        const Scg__Seat *seat = message->seats[i];
        spec->time_ms[i] = scg_task_time_ms(task, seat);
        spec->is_person[i] = seat->retries;
        spec->journal |= seat->outside;
    }
}

gint64 scg_task_time_ms(const ScgTask *task, const Scg__Seat *seat)
{
    if (seat->time_ms == 0)
        return scg_lab_settings(task->lab)->move_time_ms;
    return (gint64)MIN(seat->time_ms, G_MAXINT64 / G_TIME_SPAN_SECOND);
}

ScgMatch *scg_task_open_match(ScgTask *task, const Scg__MatchTask *message, GError **error)
{
    size_t count = message->n_encounters;
    if (message->n_seats != SCG_SEATS || count == 0 || count > MAX_ENCOUNTERS)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "the match has %zu seats and %zu encounters; give 2, and 1 to %d",
                             message->n_seats, count, MAX_ENCOUNTERS);
    static const ScgSides sides[] = {[SCG__GAME_KIND__GAME_KIND_SETTLING] = SCG_SIDES_FIXED,
                                     [SCG__GAME_KIND__GAME_KIND_POLL] = SCG_SIDES_POLLED};
    bool binary = message->game == SCG__GAME_KIND__GAME_KIND_BINARY;
    if ((guint)message->game >= G_N_ELEMENTS(sides))
        return scg_fail_null(error, SCG_ERROR_INVALID, "the kind of game is unknown");
    g_autoptr(GArray) specs = g_array_new(false, true, sizeof(ScgEncounterSpec));
    g_array_set_clear_func(specs, encounter_clear);
    g_array_set_size(specs, (guint)count);
    ScgEncounterSpec *encounters = (ScgEncounterSpec *)specs->data;
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        if (!read_encounter(task, message, i, earlier, &encounters[i], error))
            return NULL;
    g_autoptr(ScgValue) hints = read_hints(task, message, encounters[0].family, error);
    if (hints == NULL)
        return NULL;

    ScgMatchSpec spec = {.seed = message->seed,
                         .encounters = encounters,
                         .encounter_count = count,
                         .host = &task->host,
                         .game = binary ? SCG_GAME_BINARY : SCG_GAME_CAG,
                         .sides = sides[message->game],
                         .hints = hints};
    read_seats(task, message, &spec);
    return scg_match_new(&spec);
}

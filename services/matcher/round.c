#include "matcher/round.h"

#include "base/text.h"
#include "matcher/formats.h"
#include "matcher/selection.h"

enum { LONGEST_REFUSAL = 1000 };

static const char END_TOURNAMENT[] =
    "WITH dropped AS (UPDATE match SET state = 'cancelled', ended_at = now()"
    "                 WHERE tournament_id = $1 AND state IN ('queued', 'parked')) "
    "UPDATE tournament SET state = $2, reason = $3, unfinished = 0, ended_at = now() "
    "WHERE id = $1 AND state IN ('scheduled', 'running')";

bool scg_round_end_tournament(ScgDb *db, gint64 id, const char *state, const char *reason,
                              GError **error)
{
    return scg_db_run(db, END_TOURNAMENT, SCG_ARGS(SCG_INT(id), state, reason), error);
}

static bool finish(const ScgDraw *draw, const char *reason, GError **error)
{
    return scg_round_end_tournament(draw->db, draw->tournament->id, "finished", reason, error);
}

static bool chooses_from_knowledge(const ScgSchedule *plan)
{
    return plan->claims == SCG_CLAIMS_BATTLESHIP || plan->claims == SCG_CLAIMS_CLEAN;
}

bool scg_round_is_directed(const ScgSchedule *plan)
{
    return plan->format == SCG_FORMAT_OPEN || plan->format == SCG_FORMAT_SCRIPT ||
           plan->claims == SCG_CLAIMS_SCRIPT || chooses_from_knowledge(plan);
}

/* Sets the draw's round, and lets in those who have come since the last. */
static bool open_round(ScgDraw *draw, bool *latecomers, GError **error)
{
    const ScgSchedule *plan = draw->tournament->plan;
    gint64 id = draw->tournament->id;
    g_autoptr(PGresult) rows = scg_db_query(
        draw->db,
        "SELECT round, latecomers, (SELECT count(*) FROM scholar WHERE lab_id = t.lab_id) >"
        "    (SELECT count(*) FROM entrant WHERE tournament_id = $1) "
        "FROM tournament t WHERE id = $1",
        SCG_ARGS(SCG_INT(id)), error);
    if (rows == NULL)
        return false;
    draw->round = (guint)scg_db_int(rows, 0, 0) + 1;
    *latecomers = scg_db_bool(rows, 0, 1);
    bool others = scg_db_bool(rows, 0, 2);
    if (!others || draw->round > plan->rounds || plan->format == SCG_FORMAT_KNOCKOUT)
        return true;
    guint admitted = 0;
    if (!scg_field_admit(draw->db, id, &admitted, error))
        return false;
    if (admitted == 0 || *latecomers)
        return true;
    *latecomers = true;
    return scg_history_begin_late(draw->db, id, error) &&
           scg_db_run(draw->db, "UPDATE tournament SET latecomers = true WHERE id = $1",
                      SCG_ARGS(SCG_INT(id)), error);
}

static bool refuse_script(const ScgDraw *draw, const GError *refusal, GError **error)
{
    g_autofree char *brief = g_strndup(refusal->message, LONGEST_REFUSAL);
    g_autofree char *cause = scg_text_inert(brief, false);
    g_autofree char *reason =
        g_strdup_printf("cim.lua is refused in round %u: %s", draw->round, cause);
    return scg_round_end_tournament(draw->db, draw->tournament->id, "cancelled", reason, error);
}

/* Of a draw that has its pairs. */
static bool choose_claims_and_store(ScgDraw *draw, ScgScript *script, GError **error)
{
    const ScgSchedule *plan = draw->tournament->plan;
    if (plan->claims == SCG_CLAIMS_SCRIPT) {
        g_autoptr(GError) refusal = NULL;
        if (!scg_script_choose_claims(script, draw, &refusal))
            return refuse_script(draw, refusal, error);
        if (script->open != NULL)
            return true;
    }
    return (!chooses_from_knowledge(plan) || scg_select_claims(draw, error)) &&
           scg_draw_store(draw, error);
}

/* Sets `empty` if the round has been stored with nothing to play, so that the next is due. */
static bool draw_round(ScgDraw *draw, ScgScript *script, bool *empty, GError **error)
{
    const ScgSchedule *plan = draw->tournament->plan;
    bool latecomers = false;
    if (!open_round(draw, &latecomers, error) ||
        !scg_draw_load(draw, latecomers || scg_history_is_kept(plan), error))
        return false;
    bool knockout = plan->format == SCG_FORMAT_KNOCKOUT;
    if (knockout && draw->round > 1 && !scg_format_knock_out(draw, error))
        return false;
    bool catching_up = latecomers && plan->format == SCG_FORMAT_ROUND_ROBIN;
    if (draw->round > plan->rounds && !catching_up)
        return finish(draw, NULL, error);
    if (scg_field_obstacle(draw->field) != NULL)
        return finish(draw, scg_field_obstacle(draw->field), error);

    g_autoptr(GError) refusal = NULL;
    if (plan->format != SCG_FORMAT_SCRIPT)
        scg_format_pair(draw, latecomers);
    else if (!scg_script_pair(script, draw, &refusal))
        return refuse_script(draw, refusal, error);
    if (draw->pairs == NULL)
        return true;
    if (scg_draw_has_match(draw))
        return choose_claims_and_store(draw, script, error);
    *empty = knockout || (plan->format == SCG_FORMAT_ROUND_ROBIN && !catching_up);
    if (*empty)
        return scg_draw_store(draw, error);
    bool gauntlet = plan->format == SCG_FORMAT_GAUNTLET;
    return finish(draw, gauntlet ? "the avatar to be met is withdrawn or suspended" : NULL, error);
}

bool scg_round_advance(ScgDb *db, const ScgTournament *tournament, ScgScript *script,
                       GError **error)
{
    script->open = NULL;
    for (bool empty = true; empty;) {
        g_auto(ScgDraw) draw = {.db = db, .tournament = tournament};
        empty = false;
        if (!draw_round(&draw, script, &empty, error))
            return false;
    }
    return true;
}

bool scg_round_note_finished(ScgDb *db, const GPtrArray *jobs, bool *advanced, GError **error)
{
    const ScgTournament *tournament = ((const ScgJob *)jobs->pdata[0])->tournament;
    const ScgSchedule *plan = tournament->plan;
    g_autoptr(PGresult) rows =
        scg_db_query(db,
                     "UPDATE tournament SET unfinished = unfinished - $2 WHERE id = $1 "
                     "RETURNING unfinished = 0 AND state = 'running', latecomers",
                     SCG_ARGS(SCG_INT(tournament->id), SCG_INT(jobs->len)), error);
    if (rows == NULL || ((scg_history_is_kept(plan) || scg_db_bool(rows, 0, 1)) &&
                         !scg_history_record(db, jobs, error)))
        return false;
    if (!scg_db_bool(rows, 0, 0) && plan->format != SCG_FORMAT_OPEN)
        return true;
    *advanced = true;
    return scg_round_is_directed(plan) || scg_round_advance(db, tournament, &(ScgScript){0}, error);
}

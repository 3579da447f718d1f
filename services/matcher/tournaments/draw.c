#include "matcher/tournaments/draw.h"

#include "store/columns.h"

/* Open play goes on with an avatar's next version, so there each match notes the one it has. */
static const char STORE_ROUND[] =
    "WITH paired AS ("
    "    INSERT INTO match (tournament_id, round, board, first, second, topics, state,"
    "                       first_version, second_version)"
    "    SELECT $1::integer, $2::integer, n - 1, first, second, topics,"
    "           CASE WHEN second IS NULL THEN 'bye' ELSE 'queued' END,"
    "           (SELECT avatar_version FROM entrant"
    "            WHERE $6 AND tournament_id = $1 AND scholar_id = first),"
    "           (SELECT avatar_version FROM entrant"
    "            WHERE $6 AND tournament_id = $1 AND scholar_id = second)"
    "    FROM unnest($3::int[], $4::int[], $5::jsonb[])"
    "        WITH ORDINALITY pair (first, second, topics, n)"
    "    RETURNING first, second),"
    "rested AS (UPDATE entrant SET byes = byes + 1 WHERE tournament_id = $1"
    "           AND scholar_id = ANY (ARRAY(SELECT first FROM paired WHERE second IS NULL))) "
    "UPDATE tournament SET round = $2,"
    "    unfinished = unfinished + (SELECT count(second) FROM paired),"
    "    rounds = CASE WHEN $6 THEN 0 ELSE greatest(rounds, $2) END "
    "WHERE id = $1";

void scg_draw_clear(ScgDraw *draw)
{
    g_clear_pointer(&draw->field, scg_field_free);
    g_clear_pointer(&draw->history, scg_history_free);
    g_clear_pointer(&draw->pairs, g_array_unref);
    g_clear_pointer(&draw->topics, json_decref);
}

bool scg_draw_load(ScgDraw *draw, bool with_history, GError **error)
{
    draw->field = scg_field_load(draw->db, draw->tournament->id, error);
    if (draw->field == NULL || !with_history)
        return draw->field != NULL;
    draw->history =
        scg_meetings_load(draw->db, draw->tournament, draw->field->count, draw->early, error);
    return draw->history != NULL;
}

bool scg_draw_has_match(const ScgDraw *draw)
{
    for (guint board = 0; board < draw->pairs->len; board++)
        if (g_array_index(draw->pairs, ScgPair, board).second != SCG_BYE)
            return true;
    return false;
}

bool scg_draw_store(const ScgDraw *draw, GError **error)
{
    const ScgMember *members = draw->field->members;
    g_auto(ScgColumns) boards = scg_columns_new(3);
    for (guint board = 0; board < draw->pairs->len; board++) {
        ScgPair places = g_array_index(draw->pairs, ScgPair, board);
        scg_array_add_int(boards.at[0], members[places.first].scholar_id);
        if (places.second == SCG_BYE)
            scg_array_add_text(boards.at[1], NULL);
        else
            scg_array_add_int(boards.at[1], members[places.second].scholar_id);
        const json_t *own = json_array_get(draw->topics, board);
        g_autofree char *topics = json_array_size(own) > 0 ? scg_json_text(own) : NULL;
        scg_array_add_text(boards.at[2], topics);
    }
    bool open = draw->tournament->plan->format->course == SCG_COURSE_OPEN;
    return scg_db_run(draw->db, STORE_ROUND,
                      SCG_ARGS(SCG_INT(draw->tournament->id), SCG_INT(draw->round),
                               scg_array_text(boards.at[0]), scg_array_text(boards.at[1]),
                               scg_array_text(boards.at[2]), open ? "true" : "false"),
                      error);
}

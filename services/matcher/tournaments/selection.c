#include "matcher/tournaments/selection.h"

#include "store/columns.h"

static PGresult *choose(const ScgDraw *draw, GError **error)
{
    const ScgSchedule *plan = draw->tournament->plan;
    g_auto(ScgColumns) boards = scg_columns_new(3);
    for (guint board = 0; board < draw->pairs->len; board++) {
        ScgPair pair = g_array_index(draw->pairs, ScgPair, board);
        if (pair.second == SCG_BYE)
            continue;
        scg_array_add_int(boards.at[0], board);
        scg_array_add_int(boards.at[1], draw->field->members[pair.first].scholar_id);
        scg_array_add_int(boards.at[2], draw->field->members[pair.second].scholar_id);
    }
    return scg_db_query(draw->db, plan->claims->pick_sql,
                        SCG_ARGS(SCG_INT(draw->tournament->id), SCG_INT(plan->encounters),
                                 plan->only_family, scg_array_text(boards.at[0]),
                                 scg_array_text(boards.at[1]), scg_array_text(boards.at[2])),
                        error);
}

static void fill_up(const ScgDraw *draw, guint board, json_t *topics)
{
    const ScgSchedule *plan = draw->tournament->plan;
    /* Proposals come in twos, or one scholar would have more of them. */
    if (plan->proposed && json_array_size(topics) % 2 != 0)
        json_array_append(topics, json_array_get(topics, 0));
    for (guint i = (guint)json_array_size(topics); i < plan->encounters; i++) {
        const ScgTopic *dealt =
            scg_schedule_topic(plan, draw->tournament->entrant_count, draw->round, board, i);
        json_array_append_new(topics, scg_topic_json(dealt->family, dealt->given, dealt->proposed));
    }
}

bool scg_select_claims(ScgDraw *draw, GError **error)
{
    g_autoptr(PGresult) rows = choose(draw, error);
    if (rows == NULL)
        return false;
    draw->topics = json_array();
    int row = 0;
    for (guint board = 0; board < draw->pairs->len; board++) {
        json_t *topics = json_array();
        for (; row < PQntuples(rows) && scg_db_int(rows, row, 0) == board; row++)
            json_array_append_new(topics, scg_topic_json(scg_db_text(rows, row, 1),
                                                         scg_db_text(rows, row, 2), false));
        if (json_array_size(topics) > 0)
            fill_up(draw, board, topics);
        json_array_append_new(draw->topics, topics);
    }
    return true;
}

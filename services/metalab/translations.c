#include "metalab/translations.h"

#include "metalab/images.h"

enum { PAGE_CHANGES = 5000 };

/* A chain that began at a pair which has gone goes too, link by link. */
static bool drop_loose_links(ScgDb *db, GError **error)
{
    static const char sql[] =
        "WITH unwanted AS ("
        "    DELETE FROM wanted_image w WHERE depth = $1 AND NOT EXISTS ("
        "        SELECT FROM pair WHERE target_id = w.source_id AND depth < $1)) "
        "DELETE FROM pair p WHERE depth = $1 AND NOT EXISTS ("
        "    SELECT FROM pair WHERE target_id = p.source_id AND depth < $1)";
    for (int depth = 2; depth <= SCG_MAX_IMAGE_DEPTH; depth++)
        if (!scg_db_run(db, sql, SCG_ARGS(SCG_INT(depth)), error))
            return false;
    return true;
}

static bool begin_new(ScgDb *db, GError **error)
{
    static const char sql[] =
        "WITH begun AS ("
        "    INSERT INTO translation (metalab_id, reduction, version, bundle, relation,"
        "        source_is_left, source_lab_id, source_family, target_lab_id, target_family,"
        "        target_lab, lifted_points, terms)"
        "    SELECT * FROM new_reduction ON CONFLICT DO NOTHING RETURNING *) "
        "INSERT INTO translation_cursor (metalab_id, reduction, is_source, lab_id) "
        "SELECT metalab_id, reduction, is_source, lab_id FROM begun,"
        "    LATERAL (VALUES (true, source_lab_id), (false, target_lab_id)) s (is_source, lab_id) "
        "WHERE lab_id IS NOT NULL";
    return scg_db_run(db, sql, SCG_NO_ARGS, error);
}

/* Wants an image of each image that is a source, and has none. */
static bool link_chains(ScgDb *db, GError **error)
{
    static const char sql[] = "WITH link AS ("
                              "    SELECT p.metalab_id, p.reduction, p.target_id, p.depth,"
                              "           t.source_lab_id AS origin_lab_id, 0 AS origin_game"
                              "    FROM pair p JOIN translation t USING (metalab_id, "
                              "reduction)) " SCG_WANT_NEXT_LINKS_SQL;
    return scg_db_run(db, sql, SCG_ARGS(SCG_INT(SCG_MAX_IMAGE_DEPTH)), error);
}

bool scg_translations_renew(ScgDb *db, GError **error)
{
    /* Unlike a step, this is about whole tables. */
    return scg_db_script(db,
                         "SET LOCAL enable_seqscan = on;"
                         "DELETE FROM translation WHERE (metalab_id, reduction) IN ("
                         "    SELECT metalab_id, reduction FROM outdated_translation)",
                         error) &&
           drop_loose_links(db, error) && begin_new(db, error) && link_chains(db, error);
}

/* One statement, so that the page and the lab's caught-up game are of one moment. */
static bool read_page(ScgDb *db, const PGresult *cursors, int row, GError **error)
{
    static const char sql[] =
        "WITH page AS ("
        "    SELECT claim_id, change FROM belief WHERE lab_id = $4 AND change > $5"
        "    ORDER BY change LIMIT $7),"
        "restated AS ("
        "    UPDATE pair p SET status = touched.status, stirred = true"
        "    FROM (SELECT p.id, pair_status(t, p.source_id, p.target_id) AS status"
        "          FROM translation t, page, LATERAL ("
        "              SELECT * FROM pair"
        "              WHERE CASE WHEN $3 THEN source_id ELSE target_id END = claim_id OFFSET 0) p"
        "          WHERE (t.metalab_id, t.reduction) = ($1, $2)"
        "            AND (p.metalab_id, p.reduction) = ($1, $2) OFFSET 0) touched"
        "    WHERE p.id = touched.id),"
        "wanted AS ("
        "    INSERT INTO wanted_image"
        "        (metalab_id, reduction, source_id, depth, origin_lab_id, origin_game)"
        "    SELECT $1, $2, claim_id, 1, $4, $6 FROM translation t, page"
        "    WHERE $3 AND (t.metalab_id, t.reduction) = ($1, $2)"
        "      AND (SELECT family FROM claim WHERE id = claim_id) = t.source_family"
        "      AND pair_depth(t, claim_id) IS DISTINCT FROM 1"
        "    ORDER BY change"
        "    ON CONFLICT (metalab_id, reduction, source_id, origin_lab_id)"
        "    DO UPDATE SET depth = 1) "
        "UPDATE translation_cursor "
        "SET last_change = coalesce((SELECT max(change) FROM page), last_change),"
        "    settled_game = coalesce((SELECT settled_game FROM belief_cursor"
        "        WHERE lab_id = $4 AND (SELECT count(*) FROM page) < $7), settled_game) "
        "WHERE (metalab_id, reduction, is_source) = ($1, $2, $3)";
    return scg_db_run(db, sql,
                      SCG_ARGS(scg_db_text(cursors, row, 0), scg_db_text(cursors, row, 1),
                               scg_db_text(cursors, row, 2), scg_db_text(cursors, row, 3),
                               scg_db_text(cursors, row, 4), scg_db_text(cursors, row, 5),
                               SCG_INT(PAGE_CHANGES)),
                      error);
}

bool scg_translations_read_beliefs(ScgDb *db, GError **error)
{
    g_autoptr(PGresult) cursors =
        scg_db_query(db,
                     "SELECT metalab_id, reduction, is_source, lab_id, last_change, settled_game "
                     "FROM lagging_translation",
                     SCG_NO_ARGS, error);
    for (int row = 0; cursors != NULL && row < PQntuples(cursors); row++)
        if (!read_page(db, cursors, row, error))
            return false;
    return cursors != NULL;
}

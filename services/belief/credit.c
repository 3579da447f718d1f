#include "belief/credit.h"

#include "rating/ranking.h"
#include "store/columns.h"

#define SIDE(of)                                                                    \
    "(" of "witness, " of "losers, " of "moved, " of "notable, " of "proposed, " of \
    "earliest, " of "first_wins, " of "upsets)"

/* clang-format off */
static const char STORE_SIDES[] =
    "INSERT INTO claim_side AS s "
    "SELECT claim_id, verdict, $1, witness::bigint[], losers, moved, notable, proposed,"
    "       earliest::int[], first_wins::bigint[], upsets::int[] "
    "FROM unnest($2::uuid[], $3::boolean[], $4::text[], $5::int[], $6::boolean[], $7::boolean[],"
    "            $8::boolean[], $9::text[], $10::text[], $11::text[])"
    "    u (claim_id, verdict, witness, losers, moved, notable, proposed, earliest, first_wins, upsets) "
    "ON CONFLICT (claim_id, verdict) DO UPDATE SET " SIDE("") " = " SIDE("excluded.")
    " WHERE " SIDE("s.") " IS DISTINCT FROM " SIDE("excluded.");
/* clang-format on */

static const char *array_or_null(const GString *array)
{
    return array->len > 0 ? scg_array_text(array) : NULL;
}

static void add_side(ScgColumns *rows, const char *claim, bool verdict, const ScgSide *side)
{
    g_autoptr(GString) witness = g_string_new(NULL);
    g_autoptr(GString) earliest = g_string_new(NULL);
    g_autoptr(GString) first_wins = g_string_new(NULL);
    g_autoptr(GString) upsets = g_string_new(NULL);
    if (side->witness.game != 0) {
        scg_array_add_int(witness, side->witness.begun);
        scg_array_add_int(witness, side->witness.match);
        scg_array_add_int(witness, side->witness.game);
    }
    for (guint i = 0; i < side->earliest->len; i++) {
        const ScgFirstWin *win = &g_array_index(side->earliest, ScgFirstWin, i);
        scg_array_add_int(earliest, win->scholar);
        scg_array_add_int(first_wins, win->first_win.game);
    }
    for (guint i = 0; i < side->upsets->len; i++)
        scg_array_add_int(upsets, g_array_index(side->upsets, int, i));
    scg_columns_add_row(
        rows, SCG_ARGS(claim, SCG_INT(verdict), array_or_null(witness), SCG_INT(side->losers),
                       SCG_INT(side->moved), SCG_INT(side->notable), SCG_INT(side->proposed),
                       array_or_null(earliest), array_or_null(first_wins), array_or_null(upsets)));
}

bool scg_credit_store_sides(ScgDb *db, gint64 lab_id, const ScgStances *stances, GHashTable *claims,
                            GError **error)
{
    g_auto(ScgColumns) rows = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, claims);
    for (gpointer claim; g_hash_table_iter_next(&each, &claim, NULL);) {
        ScgSide sides[2];
        if (!scg_stances_judge(stances, claim, sides))
            continue;
        for (int verdict = 0; verdict < 2; verdict++) {
            add_side(&rows, claim, verdict, &sides[verdict]);
            scg_side_clear(&sides[verdict]);
        }
    }
    return scg_columns_run_after(db, STORE_SIDES, lab_id, &rows, error);
}

/* Keeps the first $4 of each scholar. Most have theirs already, and in earlier matches.
 * Games may come a second time. */
static const char ADD_FIRST_ENCOUNTERS[] =
    "WITH played AS MATERIALIZED ("
    "    SELECT unnest(ARRAY[verifier, falsifier]) AS scholar_id, min(match_id) AS first_match"
    "    FROM game WHERE lab_id = $1 AND id > $2 AND id <= $3 AND NOT settling GROUP BY 1),"
    "newcomer AS (SELECT scholar_id FROM played p WHERE scholar_id IS NOT NULL"
    "    AND first_match <= ALL (SELECT match_id FROM first_encounter"
    "    WHERE scholar_id = p.scholar_id"
    "                            ORDER BY match_id OFFSET $4 - 1)),"
    "numbered AS ("
    "    SELECT *, row_number() OVER (PARTITION BY scholar_id ORDER BY match_id, game_id) AS n"
    "    FROM (SELECT *, true AS new FROM encounters_in($1, $2, $3) due"
    "          WHERE EXISTS (TABLE newcomer) AND (scholar_id IN (TABLE newcomer)) IS TRUE"
    "          AND NOT EXISTS ("
    "              SELECT FROM first_encounter e WHERE (e.scholar_id, e.match_id, e.game_id)"
    "                  = (due.scholar_id, due.match_id, due.game_id) OFFSET 0) UNION ALL"
    "          SELECT e.*, false FROM newcomer JOIN first_encounter e USING (scholar_id)) known),"
    "displaced AS (DELETE FROM first_encounter WHERE (scholar_id, match_id, game_id) IN ("
    "    SELECT scholar_id, match_id, game_id FROM numbered WHERE n > $4 AND NOT new)) "
    "INSERT INTO first_encounter "
    "SELECT scholar_id, match_id, game_id, lab_id, fault FROM numbered WHERE n <= $4 AND new";

bool scg_credit_add_encounters(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error)
{
    return scg_db_run(db, ADD_FIRST_ENCOUNTERS,
                      SCG_ARGS(SCG_INT(lab_id), SCG_INT(after), SCG_INT(upto),
                               SCG_INT(SCG_ESTABLISHED_ENCOUNTERS)),
                      error);
}

/* Every reason to play is used up by playing, so a lab in which nothing changes falls idle: two
 * versions meet once on a claim, a claim is put to the same versions once, and a new version has
 * a few matches. */
#include "matcher/tournaments/open.h"

#include "matcher/tournaments/challenge.h"
#include "matcher/tournaments/draw.h"
#include "matcher/tournaments/start.h"
#include "store/columns.h"

/* A new version starts afresh, even if the one before was withdrawn for not showing up. */
static const char FOLLOW_VERSIONS[] =
    "WITH renewed AS ("
    "    UPDATE entrant e SET avatar_version = latest.avatar_version, no_shows = 0,"
    "        withdrawn = withdrawn AND no_shows < 2"
    "    FROM eligible latest"
    "    WHERE e.tournament_id = $1 AND latest.tournament_id = $1"
    "      AND latest.scholar_id = e.scholar_id AND latest.avatar_version > e.avatar_version"
    "    RETURNING e.scholar_id, place),"
    "untried AS (DELETE FROM tried USING renewed"
    "            WHERE tournament_id = $1 AND scholar_id IN (first, second)) "
    "DELETE FROM meeting USING renewed WHERE tournament_id = $1 AND place IN (first, second)";

/* A hosted avatar that waits for an outsider's answer can play others meanwhile. A version is new
 * until it has had three matches, or any in another tournament. */
static const char FREE_SCHOLARS[] =
    "SELECT place, NOT EXISTS ("
    "        SELECT FROM entrant old JOIN tournament t ON t.id = old.tournament_id"
    "        WHERE t.lab_id = $2 AND t.format <> 'open' AND t.games > 0"
    "          AND (old.scholar_id, old.avatar_version) = (e.scholar_id, e.avatar_version))"
    "    AND coalesce(played.matches, 0) < 3 "
    "FROM entrant e JOIN scholar s ON s.id = e.scholar_id LEFT JOIN standing USING (scholar_id) "
    "LEFT JOIN (SELECT scholar_id, avatar_version, count(*) AS matches,"
    "                  bool_or(state = 'queued') AS queued, bool_or(state = 'parked') AS parked"
    "           FROM match, LATERAL (VALUES (first, first_version), (second, second_version))"
    "               seat (scholar_id, avatar_version)"
    "           WHERE tournament_id = $1 GROUP BY 1, 2) played USING (scholar_id, avatar_version) "
    "WHERE e.tournament_id = $1 AND (queued OR (parked AND s.kind <> 'hosted')) IS NOT TRUE "
    "ORDER BY coalesce(round(strength::numeric, 6), 0.5) DESC, place";

static const char CONTRADICTIONS[] =
    "WITH holder AS ("
    "    SELECT claim_id, position, scholar_id, place"
    "    FROM belief JOIN current_held USING (claim_id) JOIN entrant e USING (scholar_id, "
    "avatar_version)"
    "    WHERE belief.lab_id = $2 AND contested AND tournament_id = $1"
    "    AND place = ANY ($4::int[])) "
    "SELECT pro.place, con.place, claim.id, family, params "
    "FROM holder pro JOIN holder con USING (claim_id) JOIN claim ON claim.id = claim_id "
    "WHERE pro.position = 'verifier' AND con.position = 'falsifier'"
    "  AND family = coalesce($3, family) AND NOT EXISTS ("
    "      SELECT FROM tried WHERE (tournament_id, tried.claim_id, first, second) = ($1, claim.id,"
    "          least(pro.scholar_id, con.scholar_id), greatest(pro.scholar_id, con.scholar_id))) "
    "ORDER BY claim.id, pro.place, con.place LIMIT 10000";

/* Of the tournament $1 in the lab $2, and of the family $3 or any. */
#define NEW_CLAIMS                                                                                \
    "SELECT * FROM (SELECT claim_id, family, params FROM posed_claim"                             \
    "               WHERE lab_id = $2 AND claim_id IS NOT NULL AND NOT hidden"                    \
    "                 AND epoch = (SELECT epoch FROM lab WHERE id = $2)"                          \
    "               UNION SELECT id, claim.family, params"                                        \
    "               FROM pending_claim p JOIN claim ON claim.id = claim_id WHERE p.lab_id = $2) " \
    "c "                                                                                          \
    "WHERE family = coalesce($3, family)"                                                         \
    "  AND NOT EXISTS (SELECT FROM judged_game g WHERE g.claim_id = c.claim_id AND NOT settling)"

/* Settling goes on beside open play, one tournament at a time, among the avatars that it admits. */
#define SETTLERS                                                 \
    "SELECT FROM eligible e JOIN scholar s ON s.id = scholar_id" \
    "    WHERE tournament_id = $1 AND s.kind <> 'person' OFFSET 1"

static const char PLAN_SETTLING[] =
    "WITH due AS ("
    "    SELECT claim_id, family, params FROM (" NEW_CLAIMS "  UNION"
    "        SELECT claim_id, u.family, params FROM unsettled_claim u JOIN claim ON id = claim_id"
    "        WHERE u.lab_id = $2 AND status = 'disputed' AND u.family = coalesce($3, u.family)"
    "          AND claim_is_public(claim_id)) wanted, lab"
    "    WHERE lab.id = $2 AND NOT is_proved(claim_id) AND NOT is_settled(claim_id, lab.epoch)"
    "      AND NOT EXISTS ("
    "          SELECT FROM settling s JOIN tournament tried ON tried.id = tournament_id"
    "          WHERE (s.claim_id, s.epoch) = (wanted.claim_id, lab.epoch) AND tried.created_at > ("
    "              SELECT max(pushed_at) FROM avatar_version JOIN scholar ON id = scholar_id"
    "              WHERE lab_id = $2))"
    "    ORDER BY claim_id LIMIT 1000) "
    "SELECT lab_id, jsonb_build_object('format', 'settle', 'claims', 'posed', 'ranked', false,"
    "    'entrants', CASE entrants WHEN 'hosted' THEN 'hosted' ELSE 'avatars' END,"
    "    'started_by', started_by, 'seed', derived_seed(seed, round::text), 'posed', posed) "
    "FROM tournament, (SELECT jsonb_agg(jsonb_build_array(family, params, false) ORDER BY claim_id)"
    "                  AS posed FROM due) listed "
    "WHERE id = $1 AND posed IS NOT NULL AND EXISTS (" SETTLERS ") AND NOT EXISTS ("
    "    SELECT FROM tournament WHERE lab_id = $2 AND state = 'running' AND format = 'settle'"
    "      AND plan -> 'ranked' = 'false')";

/* Those that settling could not decide, or cannot try. */
static const char DEAL_CLAIMS[] = NEW_CLAIMS
    "  AND NOT EXISTS (SELECT FROM tried WHERE tournament_id = $1 AND claim_id = c.claim_id)"
    "  AND (NOT EXISTS (" SETTLERS ") OR ("
    "      SELECT bool_and(state = 'unsettled') FROM settling"
    "      WHERE claim_id = c.claim_id AND epoch = (SELECT epoch FROM lab WHERE id = $2))) "
    "ORDER BY claim_id LIMIT 1000";

typedef struct {
    ScgDraw draw;
    GArray *free;        /* the places of those not yet in a match, the strongest first */
    bool *is_new;        /* by place */
    GHashTable *clashes; /* by clash_key, the rows of CONTRADICTIONS: a GArray of int */
    ScgColumns tried;
} Open;

static void open_clear(Open *open)
{
    scg_draw_clear(&open->draw);
    g_array_unref(open->free);
    g_free(open->is_new);
    g_hash_table_unref(open->clashes);
    scg_columns_clear(&open->tried);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Open, open_clear)

static bool read_free(Open *open, GError **error)
{
    const ScgDraw *draw = &open->draw;
    g_autoptr(PGresult) rows = scg_db_query(
        draw->db, FREE_SCHOLARS,
        SCG_ARGS(SCG_INT(draw->tournament->id), SCG_INT(draw->tournament->lab_id)), error);
    open->is_new = g_new0(bool, draw->field->count + 1);
    for (int row = 0; row < PQntuples(rows); row++) {
        guint place = (guint)scg_db_int(rows, row, 0);
        open->is_new[place] = scg_db_bool(rows, row, 1);
        if (draw->field->members[place].active)
            g_array_append_val(open->free, place);
    }
    return rows != NULL;
}

static GArray *pair_free(const Open *open, ScgMayPair may_pair)
{
    return scg_pair_most((const guint *)open->free->data, open->free->len, may_pair, open);
}

/* Returns the new match's topics, borrowed. Left empty, they are dealt from the plan. */
static json_t *add_match(Open *open, ScgPair pair)
{
    for (guint i = open->free->len; i-- > 0;) {
        guint place = g_array_index(open->free, guint, i);
        if (place == pair.first || place == pair.second)
            g_array_remove_index(open->free, i);
    }
    g_array_append_val(open->draw.pairs, pair);
    json_t *topics = json_array();
    json_array_append_new(open->draw.topics, topics);
    return topics;
}

/* From `column` on, the row has a claim's id, family and parameters. */
static void add_claim(Open *open, ScgPair pair, json_t *topics, const PGresult *rows, int row,
                      int column)
{
    gint64 first = open->draw.field->members[pair.first].scholar_id;
    gint64 second = open->draw.field->members[pair.second].scholar_id;
    scg_array_add_int(open->tried.at[0], open->draw.tournament->id);
    scg_array_add_text(open->tried.at[1], scg_db_text(rows, row, column));
    scg_array_add_int(open->tried.at[2], MIN(first, second));
    scg_array_add_int(open->tried.at[3], MAX(first, second));
    json_array_append_new(topics, scg_topic_json(scg_db_text(rows, row, column + 1),
                                                 scg_db_text(rows, row, column + 2), false));
}

static void *clash_key(const Open *open, guint a, guint b)
{
    return GSIZE_TO_POINTER((gsize)MIN(a, b) * open->draw.field->count + MAX(a, b));
}

static bool may_meet(guint a, guint b, const void *data)
{
    return scg_field_may_meet(((const Open *)data)->draw.field, a, b);
}

static bool contradict(guint a, guint b, const void *data)
{
    const Open *open = data;
    return may_meet(a, b, open) && g_hash_table_contains(open->clashes, clash_key(open, a, b));
}

static bool pair_contradictions(Open *open, GError **error)
{
    const ScgTournament *tournament = open->draw.tournament;
    g_autoptr(GString) places = g_string_new(NULL);
    for (guint i = 0; i < open->free->len; i++)
        scg_array_add_int(places, g_array_index(open->free, guint, i));
    g_autoptr(PGresult) rows =
        scg_db_query(open->draw.db, CONTRADICTIONS,
                     SCG_ARGS(SCG_INT(tournament->id), SCG_INT(tournament->lab_id),
                              tournament->plan->only_family, scg_array_text(places)),
                     error);
    for (int row = 0; row < PQntuples(rows); row++) {
        void *key =
            clash_key(open, (guint)scg_db_int(rows, row, 0), (guint)scg_db_int(rows, row, 1));
        if (!g_hash_table_contains(open->clashes, key))
            g_hash_table_insert(open->clashes, key, g_array_new(false, false, sizeof(int)));
        g_array_append_val(g_hash_table_lookup(open->clashes, key), row);
    }
    g_autoptr(GArray) pairs = PQntuples(rows) > 0 ? pair_free(open, contradict) : NULL;
    for (guint i = 0; pairs != NULL && i < pairs->len; i++) {
        ScgPair pair = g_array_index(pairs, ScgPair, i);
        GArray *clash =
            g_hash_table_lookup(open->clashes, clash_key(open, pair.first, pair.second));
        json_t *topics = add_match(open, pair);
        for (guint each = 0; each < MIN(clash->len, tournament->plan->encounters); each++)
            add_claim(open, pair, topics, rows, g_array_index(clash, int, each), 2);
    }
    return rows != NULL;
}

static bool would_test_newcomer(guint a, guint b, const void *data)
{
    const Open *open = data;
    return (open->is_new[a] || open->is_new[b]) && may_meet(a, b, open) &&
           scg_history_meetings(open->draw.history, a, b) == 0;
}

static void pair_newcomers(Open *open)
{
    bool any = false;
    for (guint i = 0; i < open->free->len; i++)
        any |= open->is_new[g_array_index(open->free, guint, i)];
    g_autoptr(GArray) pairs = any ? pair_free(open, would_test_newcomer) : NULL;
    for (guint i = 0; pairs != NULL && i < pairs->len; i++)
        add_match(open, g_array_index(pairs, ScgPair, i));
}

/* The strongest get them first. */
static bool deal_new_claims(Open *open, GError **error)
{
    const ScgTournament *tournament = open->draw.tournament;
    g_autoptr(PGresult) rows =
        scg_db_query(open->draw.db, DEAL_CLAIMS,
                     SCG_ARGS(SCG_INT(tournament->id), SCG_INT(tournament->lab_id),
                              tournament->plan->only_family),
                     error);
    g_autoptr(GArray) pairs = PQntuples(rows) > 0 ? pair_free(open, may_meet) : NULL;
    int row = 0;
    for (guint i = 0; pairs != NULL && i < pairs->len && row < PQntuples(rows); i++) {
        ScgPair pair = g_array_index(pairs, ScgPair, i);
        json_t *topics = add_match(open, pair);
        while (row < PQntuples(rows) && json_array_size(topics) < tournament->plan->encounters)
            add_claim(open, pair, topics, rows, row++, 0);
    }
    return rows != NULL;
}

static bool store(Open *open, GError **error)
{
    ScgDraw *draw = &open->draw;
    g_autoptr(PGresult) rows = scg_db_query(draw->db, "SELECT round FROM tournament WHERE id = $1",
                                            SCG_ARGS(SCG_INT(draw->tournament->id)), error);
    if (rows == NULL)
        return false;
    draw->round = (guint)scg_db_int(rows, 0, 0) + 1;
    return scg_draw_store(draw, error) &&
           scg_columns_run(draw->db,
                           "INSERT INTO tried "
                           "SELECT * FROM unnest($1::int[], $2::uuid[], $3::int[], $4::int[])",
                           &open->tried, error);
}

static bool start_settling(ScgDb *db, const ScgTournament *tournament, bool *started,
                           GError **error)
{
    g_autoptr(PGresult) plan =
        scg_db_query(db, PLAN_SETTLING,
                     SCG_ARGS(SCG_INT(tournament->id), SCG_INT(tournament->lab_id),
                              tournament->plan->only_family),
                     error);
    *started = PQntuples(plan) > 0;
    return plan != NULL && scg_tournaments_start_listed(db, plan, error);
}

bool scg_open_pair(ScgDb *db, const ScgTournament *tournament, bool *paired, GError **error)
{
    g_auto(Open)
        open = {.draw = {.db = db,
                         .tournament = tournament,
                         .pairs = g_array_new(false, false, sizeof(ScgPair)),
                         .topics = json_array()},
                .free = g_array_new(false, false, sizeof(guint)),
                .clashes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                .tried = scg_columns_new(4)};
    guint admitted = 0;
    if (!scg_field_admit(db, tournament->id, false, &admitted, error) ||
        !scg_db_run(db, FOLLOW_VERSIONS, SCG_ARGS(SCG_INT(tournament->id)), error) ||
        !scg_draw_load(&open.draw, true, error) || !read_free(&open, error) ||
        !pair_contradictions(&open, error))
        return false;
    pair_newcomers(&open);
    if (!deal_new_claims(&open, error) || !start_settling(db, tournament, paired, error) ||
        !scg_challenges_start_earned(db, tournament->id, error))
        return false;
    *paired |= open.draw.pairs->len > 0;
    return open.draw.pairs->len == 0 || store(&open, error);
}

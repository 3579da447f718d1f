/* The labs as a library: finding one by its claim, and asking what its crowd holds. */
#include "gateway/accounts/visibility.h"
#include "gateway/http/router.h"
#include "gateway/results/claims.h"
#include "gateway/results/implied.h"
#include "value/json.h"

/* The shape of the default family of a `lab.scg` that imports nothing. */
static bool find_shape(const char *formula, ScgHash *shape, GError **error)
{
    g_autoptr(ScgSource) source = scg_source_new("formula");
    if (!scg_source_add_file(source, "lab.scg", formula, strlen(formula), error))
        return false;
    g_autoptr(GPtrArray) problems = scg_problems_new();
    g_autoptr(ScgLab) lab = scg_lab_compile(g_steal_pointer(&source), problems);
    if (lab == NULL) {
        g_autofree char *shown = g_strchomp(scg_problems_text(problems, NULL));
        return scg_fail(
            error, SCG_ERROR_INVALID,
            "the formula has errors; a parameter is declared as (free NAME in DOMAIN)\n%s", shown);
    }
    const ScgFamily *family = scg_lab_family(lab, NULL, error);
    if (family != NULL)
        *shape = scg_family_shape(family);
    return family != NULL;
}

static bool search(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "WITH RECURSIVE readable AS ("
        "    SELECT c.* FROM current_lab c JOIN lab USING (id) WHERE $3 OR may_read_lab(lab, $4)),"
        "link AS ("
        "    SELECT way.*, meta.name || '.' || reduction AS reduction"
        "    FROM current_reduction r JOIN readable meta ON meta.id = metalab_id"
        "    JOIN readable source ON source.id = source_lab_id"
        "    JOIN readable target ON target.name = target_lab,"
        "    LATERAL (VALUES (source.id, source_family, target.id, target_family),"
        "                    (target.id, target_family, source.id, source_family))"
        "        way (id, family, to_id, to_family)),"
        "reached (id, family, via, seen) AS ("
        "    SELECT id, f ->> 'name', '{}'::text[], ARRAY[id || ' ' || (f ->> 'name')]"
        "    FROM readable, jsonb_array_elements(families) f WHERE f ->> 'shape' = $1"
        "    UNION ALL"
        "    SELECT to_id, to_family, via || reduction, seen || (to_id || ' ' || to_family)"
        "    FROM reached JOIN link USING (id, family)"
        "    WHERE cardinality(via) < 8 AND to_id || ' ' || to_family <> ALL (seen)),"
        "found AS ("
        "    (SELECT DISTINCT ON (id, family) id, family, via, cardinality(via)::real AS distance,"
        "            CASE WHEN via = '{}' THEN 'same' ELSE 'reduction' END AS match"
        "     FROM (SELECT * FROM reached LIMIT 10000) r ORDER BY id, family, cardinality(via), "
        "via)"
        "    UNION ALL"
        "    SELECT id, NULL, '{}', -ts_rank(text, words), 'words'"
        "    FROM readable, plainto_tsquery('english', $2) words,"
        "    LATERAL (SELECT setweight(to_tsvector('english', translate(name, '-_.', '   ')), 'A')"
        "        || to_tsvector('english', left(readme || ' ' ||"
        "               jsonb_path_query_array(families, '$[*].text')::text, 100000))) t (text)"
        "    WHERE text @@ words) "
        "SELECT json_build_object('labs', ARRAY("
        "    SELECT json_build_object('lab', name, 'family', family, 'match', match, 'via', via,"
        "        'title', ltrim(split_part(readme, E'\\n', 1), '# '), 'avatars', ARRAY("
        "            SELECT json_build_object('name', s.name, 'strength', strength)"
        "            FROM standing JOIN scholar s ON s.id = scholar_id"
        "            WHERE s.lab_id = found.id AND s.kind <> 'person'"
        "            ORDER BY strength DESC, s.name LIMIT 3))"
        "    FROM found JOIN readable USING (id) ORDER BY distance, name, family LIMIT 50))";
    const char *shape = scg_request_param(request, "shape");
    const char *words = scg_request_param(request, "words");
    const char *formula = scg_request_param(request, "formula");
    if ((shape != NULL) + (words != NULL) + (formula != NULL) != 1)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "give either a family's shape or some words, or a formula");
    ScgHash found;
    if (formula != NULL) {
        if (!find_shape(formula, &found, error))
            return false;
        shape = found.text;
    }
    PGresult *rows =
        scg_db_query(request->db, sql,
                     SCG_ARGS(shape, words, SCG_IS_ADMIN(request), SCG_READER(request)), error);
    return scg_reply_row(request, rows, "list of", "labs", error);
}

static const ScgField QUESTION_FIELDS[] = {
    {"family", SCG_FIELD_STRING, true},
    {"params", SCG_FIELD_OBJECT, true},
    {0},
};

/* The claims of the family $2 that have the parameters $3. If they are a whole claim for which
 * something is implied, $7 is its id, $8 the claim that implies it, and $9 what a proof makes of
 * it. It need not be stored then. */
#define ASKED_CLAIMS                                                                              \
    "SELECT id, family, params FROM claim WHERE lab_id = $1 AND family = $2 AND $7::uuid IS NULL" \
    "  AND NOT EXISTS (SELECT FROM jsonb_each($3::text::jsonb) given"                             \
    "                  WHERE params::jsonb -> key IS DISTINCT FROM value) "                       \
    "UNION ALL SELECT $7, $2, $3 WHERE $7 IS NOT NULL"

#define IMPLIED_BY SCG_IMPLIED_BY_SQL("$4")

static bool answer_question(ScgRequest *request, GError **error)
{
    /* Stronger grounds win, and of two alike the crowd's own verdict outranks a derived one.
     * Some wins were bluffs, so the witness comes from the scholar whom `claim_side` names. */
    static const char sql[] =
        "SELECT c.id, json_build_object('truth', truth, 'derived', derived, 'belief', belief,"
        "    'games', games, 'derived_verdict', d, 'witness', ("
        "    SELECT json_build_object('game', w.id, 'by', finder(w.id), 'moves', ARRAY("
        "        SELECT json_build_object('point', move -> 'point', 'value', move -> 'value')"
        "        FROM json_array_elements(g.moves::json) move WHERE move ->> 'by' = winner::text))"
        "    FROM witness_games(c.id, CASE WHEN truth THEN 'verifier' ELSE 'falsifier' END::side) w"
        "    JOIN any_judged_game g USING (id)"
        "    WHERE truth IS NOT NULL AND (proof OR c.grounds IS DISTINCT FROM 'proof')"
        "      AND ($4 OR game_is_public(tournament_id))"
        "    ORDER BY proof DESC, winner_id IS DISTINCT FROM ("
        "        SELECT shown.winner_id FROM claim_side s JOIN any_judged_game shown"
        "        ON shown.id = witness[3] WHERE s.claim_id = c.id AND verdict = truth),"
        "        merit DESC, w.id LIMIT 1)),"
        "    c.id, family, params, status_json(c.id, status, grounds)"
        "        || on_word_of(CASE WHEN proof_game IS NULL AND $9 IS NOT NULL"
        "        THEN $8::text::uuid END),"
        "    coalesce(" IMPLIED_BY ", CASE WHEN proof_game IS NULL THEN $8::text END) "
        "FROM (SELECT c.*, own.*, b.belief, coalesce(b.games, 0) AS games, b.proof_game, d,"
        "    derived, truth, row_number() OVER (ORDER BY truth IS TRUE DESC, truth IS NULL,"
        "        array_position('{settled,proved,claimed}', best), b.games DESC NULLS LAST, c.id)"
        "        AS place"
        "    FROM (" ASKED_CLAIMS " OFFSET 0) c"
        "    LEFT JOIN belief b ON b.claim_id = c.id AND ($4 OR claim_is_public(c.id))"
        "    LEFT JOIN ordered_claim o ON o.claim_id = b.claim_id,"
        "    LATERAL derived_verdict(c.id, $5, $6) d,"
        "    LATERAL (SELECT CASE WHEN b.proof_game IS NULL AND $9::text IS NOT NULL THEN $9"
        "                         ELSE b.status END AS status,"
        "                    CASE WHEN $9 IS NULL THEN b.grounds ELSE 'proof' END AS grounds) own,"
        "    LATERAL (SELECT (NOT (d -> 'contradicted')::boolean AND (own.grounds IS NULL"
        "        OR grounds_rank(d ->> 'grounds') > grounds_rank(own.grounds))) IS TRUE"
        "        AS derived) how,"
        "    LATERAL (SELECT CASE WHEN derived THEN (d -> 'truth')::boolean"
        "                         ELSE held_verdict(own.status) END AS truth) answer"
        "    WHERE b.claim_id IS NOT NULL OR d IS NOT NULL OR $7 IS NOT NULL"
        "    ORDER BY place LIMIT 20) c ORDER BY place";
    ScgStoredLab lab;
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL || !scg_request_lab(request, &lab, error))
        return false;
    /* Past 15 digits jansson would spell a real otherwise than its canonical text does. */
    g_autoptr(ScgValue) given = scg_value_from_json(json_object_get(body, "params"), error);
    if (given == NULL)
        return false;
    g_autofree char *params = scg_value_text(given);
    const char *family = scg_json_string(body, "family");
    ScgImplication implied;
    if (!scg_find_implied(request, &lab, family, params, &implied, error))
        return false;
    bool is_implied = implied.by.text[0] != '\0';
    ScgClaimId id = scg_claim_id(lab.name, family, params);
    const char *proved = implied.truth ? "proved-true" : "proved-false";
    g_autoptr(PGresult) rows = scg_db_query(
        request->db, sql,
        SCG_ARGS(SCG_INT(lab.id), family, params, SCG_OWNS_LAB(request), SCG_IS_ADMIN(request),
                 SCG_READER(request), is_implied ? id.text : NULL,
                 is_implied ? implied.by.text : NULL, implied.proved ? proved : NULL),
        error);
    if (rows == NULL)
        return false;
    GString *out = g_string_new("{\"answers\":[");
    for (int row = 0; row < PQntuples(rows); row++)
        scg_write_about_claim(g_string_append(out, row > 0 ? "," : ""), rows, row);
    return scg_reply_body(request, 200, "application/json", g_string_append(out, "]}"));
}

const ScgRoute scg_routes_library[] = {
    {.method = "GET",
     .pattern = "/search",
     .access = SCG_ACCESS_ANYONE,
     .summary = "The labs that hold a claim, or one that reductions link to it; or that fit words",
     .query = "shape formula words",
     .handler = search},
    {.method = "POST",
     .pattern = "/labs/{lab}/questions",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "What is held, directly or by derivation, of the claims with these parameters",
     .body = SCG_BODY_SMALL,
     .fields = QUESTION_FIELDS,
     .handler = answer_question},
    {0},
};

/* positions.c - tells each scholar's history on each claim again, and compares its end with
 * `held`. */
#include "cli/tools/audit/audit.h"

enum { PAGE_ROWS = 5000 };

/* One row for each scholar, claim and epoch. Its history is pairs of a time and an Event: a game's
 * time is twice its id, and a revision comes between two games. */
static const char HISTORIES[] =
    "WITH event AS ("
    "    SELECT claim_id, scholar_id, epoch, 2 * id AS at,"
    "           (side = 'verifier')::int + 2 * (side = winner)::int"
    "           + 4 * (replaces IS NOT NULL)::int"
    "           + 8 * (replaces IS NULL AND (match_id IS NOT NULL OR played_at >= ("
    "               SELECT min(pushed_at) FROM avatar_version v"
    "               WHERE v.scholar_id = seat.scholar_id)) IS TRUE)::int AS what"
    "    FROM game, LATERAL (VALUES (verifier, 'verifier'::side), (falsifier, 'falsifier'))"
    "        seat (scholar_id, side)"
    "    WHERE ended NOT IN ('forfeit', 'void') AND scholar_id IS NOT NULL"
    "      AND side IS DISTINCT FROM forced AND NOT settling"
    "      AND coalesce(tournament_id, 0) <> ALL ((SELECT withheld_tournaments())::int[])"
    "    UNION ALL SELECT claim_id, scholar_id, epoch, 2 * after_game + 1, 16 FROM revision) "
    "SELECT lab.name, s.name, replace(claim_id::text, '-', ''), position, since_game, history "
    "FROM (SELECT claim_id, scholar_id, epoch,"
    "             string_agg(at || ' ' || coalesce(what, 0), ' ' ORDER BY at) AS history"
    "      FROM event GROUP BY 1, 2, 3) told FULL JOIN held USING (claim_id, scholar_id, epoch) "
    "LEFT JOIN scholar s ON s.id = scholar_id LEFT JOIN lab ON lab.id = s.lab_id";

enum { LAB, SCHOLAR, CLAIM, POSITION, SINCE_GAME, HISTORY };
typedef enum { VERIFIES = 1, WINS = 2, REJUDGED = 4, IN_PLAY = 8, REVISES = 16 } Event;

typedef struct {
    gint64 since_game; /* 0 for no position */
    bool verifies;
    bool taken_in_play;
} Position;

/* Returns false if the scholar changes sides with no revision. */
static bool follow(Position *position, gint64 game, Event event)
{
    if ((event & REJUDGED) && position->taken_in_play)
        return true;
    bool verifies = event & VERIFIES;
    bool holds = position->since_game != 0, stays = holds && position->verifies == verifies;
    *position = event & WINS
                    ? (Position){stays ? position->since_game : game, verifies, event & IN_PLAY}
                    : (Position){0};
    return !holds || stays || (event & REVISES);
}

static char *describe(Position position)
{
    return position.since_game == 0
               ? g_strdup("nothing")
               : g_strdup_printf("%s since game %" G_GINT64_FORMAT,
                                 position.verifies ? "verifier" : "falsifier", position.since_game);
}

static bool check(void *audit, const PGresult *rows, int row, GError **error G_GNUC_UNUSED)
{
    const char *lab = scg_db_text(rows, row, LAB);
    const char *scholar = PQgetvalue(rows, row, SCHOLAR), *claim = PQgetvalue(rows, row, CLAIM);
    Position due = {0};
    for (char *rest = PQgetvalue(rows, row, HISTORY); *rest != '\0';) {
        gint64 game = g_ascii_strtoll(rest, &rest, 10) / 2;
        if (!follow(&due, game, (Event)g_ascii_strtoll(rest, &rest, 10)))
            scg_audit_problem(audit, "position", lab,
                              "%s changes sides on claim %s in game %s, with no revision", scholar,
                              claim, SCG_INT(game));
    }
    Position held = {.since_game = scg_db_int(rows, row, SINCE_GAME),
                     .verifies = g_str_equal(PQgetvalue(rows, row, POSITION), "verifier")};
    if (held.since_game != due.since_game || held.verifies != due.verifies) {
        g_autofree char *stored = describe(held), *found = describe(due);
        scg_audit_problem(audit, "position", lab, "%s holds %s on claim %s, but the games give %s",
                          scholar, stored, claim, found);
    }
    return true;
}

bool scg_audit_positions(ScgAudit *audit, GError **error)
{
    return scg_audit_each(audit, HISTORIES, PAGE_ROWS, check, audit, error);
}

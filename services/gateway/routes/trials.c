/* Trials: a match between a member's Lua and a house avatar, of which no game is stored. */
#include "game/match.h"
#include "gateway/matchers.h"
#include "gateway/rates.h"
#include "gateway/render.h"
#include "gateway/router.h"
#include "gateway/visibility.h"
#include "store/blob.h"

enum { DEFAULT_ENCOUNTERS = 10, MAX_ENCOUNTERS = 20 };

static const ScgRate TRIAL_RATE = {.interval_us = 2 * G_TIME_SPAN_SECOND, .burst = 40};

static const ScgField TRIAL_FIELDS[] = {
    {"source", SCG_FIELD_STRING, true},
    {"against", SCG_FIELD_STRING, true},
    {"family", SCG_FIELD_STRING, false},
    {"game", SCG_FIELD_STRING, false},
    {"encounters", SCG_FIELD_INTEGER, false},
    {"seed", SCG_FIELD_INTEGER, false},
    {0},
};

/* The owner's hosted avatars in the lab $1, private ones included. */
#define HOUSE                                                                               \
    "scholar s JOIN lab l ON l.id = s.lab_id JOIN avatar_version v ON v.scholar_id = s.id " \
    "WHERE l.id = $1 AND s.account_id = l.owner_id AND s.kind = 'hosted' AND v.version = "  \
    "s.version "

static bool list_house(ScgRequest *request, GError **error)
{
    return scg_reply_lab_list(
        request, "avatars", SCG_CURSOR_NUMBER,
        "SELECT s.id, json_build_object('name', s.name, 'private', s.private) "
        "FROM " HOUSE "AND s.id > coalesce($2::bigint, 0) ORDER BY s.id LIMIT $3",
        error);
}

static const char *seat_name(const Scg__Game *game, Scg__Role role)
{
    if (role == SCG__ROLE__ROLE_NONE)
        return NULL;
    return (role == SCG__ROLE__ROLE_VERIFIER) == (game->verifier == 0) ? "first" : "second";
}

static const char *ending_name(Scg__Ending ending)
{
    bool is_known = ending >= SCG__ENDING__ENDING_LEAF && ending <= SCG__ENDING__ENDING_FORFEIT;
    return scg_ending_name(is_known ? SCG_ENDED_LEAF + (ending - SCG__ENDING__ENDING_LEAF)
                                    : SCG_ENDED_VOID);
}

/* Nobody has checked the result, so its texts are parsed and not pasted. */
static json_t *game_json(const Scg__MatchResult *match, const Scg__Game *game)
{
    const Scg__Claim *claim =
        game->claim >= 1 && game->claim <= match->n_claims ? match->claims[game->claim - 1] : NULL;
    json_t *moves = json_loads(game->moves, 0, NULL);
    for (size_t i = 0; i < json_array_size(moves); i++) {
        json_t *move = json_array_get(moves, i);
        bool verifies = g_strcmp0(scg_json_string(move, "by"), scg_role_name(SCG_VERIFIER)) == 0;
        json_object_set_new(move, "by",
                            json_string(seat_name(game, verifies ? SCG__ROLE__ROLE_VERIFIER
                                                                 : SCG__ROLE__ROLE_FALSIFIER)));
    }
    json_t *claim_json = claim == NULL
                             ? NULL
                             : json_pack("{ss ss so?}", "id", claim->id, "family", claim->family,
                                         "params", json_loads(claim->params, 0, NULL));
    return json_pack("{si so? ss ss ss? ss? sf ss so? ss}", "encounter", (int)game->encounter,
                     "claim", claim_json, "verifier", seat_name(game, SCG__ROLE__ROLE_VERIFIER),
                     "falsifier", seat_name(game, SCG__ROLE__ROLE_FALSIFIER), "forced",
                     seat_name(game, game->forced), "winner", seat_name(game, game->winner),
                     "margin", game->margin, "ended", ending_name(game->ended), "moves", moves,
                     "reason", game->reason);
}

/* The house avatar's log stays here. */
static bool reply_trial(ScgRequest *request, const Scg__Reply *reply, GError **error)
{
    if (reply->outcome_case != SCG__REPLY__OUTCOME_RESULT ||
        reply->result->outcome_case != SCG__RESULT__OUTCOME_MATCH)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "the referee did not play the trial");
    const Scg__MatchResult *match = reply->result->match;
    json_t *games = json_array();
    for (size_t i = 0; i < match->n_games; i++)
        json_array_append_new(games, game_json(match, match->games[i]));
    g_autofree char *log = g_utf8_make_valid(match->n_logs > 0 ? match->logs[0] : "", -1);
    return scg_reply_json(request, 200, json_pack("{so ss}", "games", games, "log", log));
}

enum { OPPONENT_SOURCE, FAMILY, GAME };

static PGresult *look_up(ScgRequest *request, const ScgStoredLab *lab, const json_t *asked,
                         GError **error)
{
    const char *against = scg_json_string(asked, "against");
    const char *family = scg_json_string(asked, "family");
    g_autoptr(PGresult) row =
        scg_db_query(request->db,
                     "SELECT (SELECT v.source FROM " HOUSE "AND s.name = $2),"
                     "       (SELECT f ->> 'name' FROM jsonb_array_elements(families) f"
                     "        WHERE coalesce(f ->> 'name' = $3, (f -> 'default')::boolean)),"
                     "       coalesce($4, settings ->> 'game') "
                     "FROM lab_version WHERE (lab_id, version) = ($1, $5)",
                     SCG_ARGS(SCG_INT(lab->id), against, family, scg_json_string(asked, "game"),
                              SCG_INT(lab->version)),
                     error);
    if (row != NULL && scg_db_text(row, 0, OPPONENT_SOURCE) == NULL)
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND, "lab \"%s\" has no house avatar \"%s\"",
                             lab->name, against);
    if (row != NULL && scg_db_text(row, 0, FAMILY) == NULL)
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND, "lab \"%s\" has no family \"%s\"",
                             lab->name, family);
    return g_steal_pointer(&row);
}

static void ask_for_match(ScgRequest *request, ScgStoredLab *lab, Scg__MatchTask task,
                          const PGresult *row, char *source)
{
    Scg__EncounterPlan plans[SCG_SEATS];
    Scg__Seat seats[SCG_SEATS];
    g_autofree char *identity = g_strconcat("trial of ", request->caller.name, NULL);
    for (int seat = 0; seat < SCG_SEATS; seat++) {
        scg__encounter_plan__init(&plans[seat]);
        plans[seat].family = (char *)scg_db_text(row, 0, FAMILY);
        plans[seat].given = "{}";
        plans[seat].proposer = seat;
        scg__seat__init(&seats[seat]);
        seats[seat].identity = seat == 0 ? identity : "trial opponent";
        seats[seat].source = seat == 0 ? source : (char *)scg_db_text(row, 0, OPPONENT_SOURCE);
    }
    Scg__EncounterPlan *encounters[MAX_ENCOUNTERS];
    for (size_t i = 0; i < task.n_encounters; i++)
        encounters[i] = &plans[i % SCG_SEATS];
    task.encounters = encounters;
    task.seats = (Scg__Seat *[]){&seats[0], &seats[1]};
    task.n_seats = SCG_SEATS;

    Scg__Job job = SCG__JOB__INIT;
    job.lab = lab->bundle.text;
    job.task_case = SCG__JOB__TASK_MATCH;
    job.match = &task;
    Scg__Request question = SCG__REQUEST__INIT;
    question.action_case = SCG__REQUEST__ACTION_RUN_JOB;
    question.run_job = &job;
    scg_matchers_ask(request, &question, reply_trial);
}

static bool post_trial(ScgRequest *request, GError **error)
{
    g_autofree char *key = g_strconcat("trial ", request->caller.name, NULL);
    if (!scg_request_within_rate(request, key, TRIAL_RATE, "trials"))
        return true;
    ScgStoredLab lab;
    g_autoptr(json_t) asked = scg_request_object(request, error);
    if (asked == NULL || !scg_request_lab(request, &lab, error))
        return false;
    const json_t *length = json_object_get(asked, "encounters");
    json_int_t encounters = length != NULL ? json_integer_value(length) : DEFAULT_ENCOUNTERS;
    if (encounters < 1 || encounters > MAX_ENCOUNTERS)
        return scg_fail(error, SCG_ERROR_INVALID, "a trial has 1 to %d encounters, not %lld",
                        MAX_ENCOUNTERS, encounters);

    g_autoptr(PGresult) row = look_up(request, &lab, asked, error);
    int game = 0;
    ScgHash source;
    if (row == NULL ||
        !scg_choose_word("game", scg_db_text(row, 0, GAME), (const char *[]){"cag", "binary", NULL},
                         &game, error) ||
        !scg_blob_put(request->db, scg_json_string(asked, "source"), &source, error))
        return false;
    Scg__MatchTask task = SCG__MATCH_TASK__INIT;
    task.seed = (guint64)json_integer_value(json_object_get(asked, "seed"));
    task.n_encounters = (size_t)encounters;
    task.game = (Scg__GameKind)game;
    task.trial = true;
    ask_for_match(request, &lab, task, row, source.text);
    return true;
}

const ScgRoute scg_routes_trials[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/house",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "The owner's hosted avatars, against which a trial can be played",
     .query = SCG_PAGE_QUERY,
     .handler = list_house},
    {.method = "POST",
     .pattern = "/labs/{lab}/trials",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "Play Lua source against a house avatar, counting for nothing",
     .body = SCG_BODY_SMALL,
     .fields = TRIAL_FIELDS,
     .handler = post_trial},
    {0},
};

#include "matcher/verify.h"

#include "base/json.h"

#include <string.h>

enum { MAX_NAME_BYTES = 255, MAX_OFFERS = 256, GAMES_PER_ENCOUNTER = 2, MAX_FAILURE_BYTES = 500 };

bool scg_is_hex(const char *text, size_t digits)
{
    return strspn(text, "0123456789abcdef") == digits && text[digits] == '\0';
}

static bool is_name(const char *text)
{
    size_t size = 0;
    for (; text[size] != '\0'; size++)
        if (g_ascii_iscntrl(text[size]))
            return false;
    return size <= MAX_NAME_BYTES && g_utf8_validate(text, -1, NULL);
}

bool scg_verify_hello(const Scg__Hello *hello, GError **error)
{
    if (hello->slots > SCG_MAX_SLOTS || hello->n_offers > MAX_OFFERS)
        return scg_fail(error, SCG_ERROR_LIMIT, "a worker has at most %d slots and %d offers",
                        SCG_MAX_SLOTS, MAX_OFFERS);
    bool named = *hello->worker != '\0' && is_name(hello->worker) && is_name(hello->host);
    for (size_t i = 0; i < hello->n_offers; i++)
        named = named && is_name(hello->offers[i]);
    if (!named)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "a worker needs a name; that, its host and each offer are one line of "
                        "UTF-8, of at most %d bytes",
                        MAX_NAME_BYTES);
    return (hello->pid <= G_MAXINT32 && hello->games <= G_MAXINT64) ||
           scg_fail(error, SCG_ERROR_INVALID, "the pid or the count of games is out of range");
}

static bool verify_blob(const Scg__Blob *blob, GError **error)
{
    const char *body = (const char *)blob->body.data;
    if (blob->body.len == 0 || !g_utf8_validate_len(body, blob->body.len, NULL))
        return scg_fail(error, SCG_ERROR_INVALID, "a blob is empty, or is not UTF-8");
    return g_str_equal(scg_hash(body, blob->body.len).text, blob->hash) ||
           scg_fail(error, SCG_ERROR_INVALID, "a blob does not have the hash that it gives");
}

static bool verify_claim(const Scg__Claim *claim, const char *lab, GError **error)
{
    g_autoptr(json_t) params = scg_json_parse(claim->params, strlen(claim->params), NULL);
    if (*claim->family == '\0' || !is_name(claim->family) || !json_is_object(params))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "a claim lacks a family, or its parameters are not a JSON object");
    return g_str_equal(scg_claim_id(lab, claim->family, claim->params).text, claim->id) ||
           scg_fail(
               error, SCG_ERROR_INVALID,
               "the id of a claim of \"%s\" does not follow from lab \"%s\" and its parameters",
               claim->family, lab);
}

static bool are_moves(const char *text)
{
    g_autoptr(json_t) moves = scg_json_parse(text, strlen(text), NULL);
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        const char *by = scg_json_string(move, "by");
        if (scg_json_string(move, "point") == NULL || json_object_get(move, "value") == NULL ||
            (g_strcmp0(by, "verifier") != 0 && g_strcmp0(by, "falsifier") != 0))
            return false;
    }
    return json_is_array(moves);
}

static bool is_role(Scg__Role role)
{
    return (guint)role <= SCG__ROLE__ROLE_FALSIFIER;
}

/* What is wrong with a game whose encounter is in range, or NULL. */
static const char *game_flaw(const ScgJob *job, const Scg__MatchResult *outcome,
                             const Scg__Game *game)
{
    if (game->verifier > 1 || !is_role(game->forced) || !is_role(game->winner) ||
        !is_role(game->proposer) || (guint)game->ended > SCG__ENDING__ENDING_FORFEIT)
        return "has a seat, a role or an ending that does not exist";
    bool is_void = game->ended == SCG__ENDING__ENDING_VOID;
    if (is_void != (game->winner == SCG__ROLE__ROLE_NONE))
        return "must have a winner or be void, and not both";
    if (!(game->margin >= 0 && game->margin <= 1))
        return "has a margin outside 0 to 1";
    if (game->proof && game->ended != SCG__ENDING__ENDING_LEAF)
        return "is a proof that did not end at a leaf";
    if (!are_moves(game->moves))
        return "has moves that are not a JSON array of {point, by, value}";
    if (game->claim == 0)
        return is_void || game->ended == SCG__ENDING__ENDING_FORFEIT ? NULL : "has no claim";
    if (game->claim > outcome->n_claims)
        return "names a claim that the result lacks";
    const ScgTopic *topic = scg_tournament_topic(job->tournament, &job->match, game->encounter - 1);
    if (!g_str_equal(outcome->claims[game->claim - 1]->family, topic->family))
        return "is about another family than was asked for";
    return NULL;
}

static bool verify_games(const ScgJob *job, const Scg__MatchResult *outcome, GError **error)
{
    size_t next = 0;
    for (guint encounter = 1; encounter <= job->tournament->plan->encounters; encounter++) {
        size_t first = next;
        for (; next < outcome->n_games && outcome->games[next]->encounter == encounter; next++) {
            const char *flaw = game_flaw(job, outcome, outcome->games[next]);
            if (flaw != NULL)
                return scg_fail(error, SCG_ERROR_INVALID, "game %zu %s", next + 1, flaw);
        }
        if (next == first || next - first > GAMES_PER_ENCOUNTER)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "encounter %u has %zu games; give one or two for each, in order",
                            encounter, next - first);
    }
    return next == outcome->n_games ||
           scg_fail(error, SCG_ERROR_INVALID, "game %zu is after the last encounter", next + 1);
}

static bool verify_match(const ScgJob *job, const Scg__MatchResult *outcome, GError **error)
{
    if (outcome->n_logs > 2 || outcome->n_claims > outcome->n_games)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "there are more logs than seats, or more claims than games");
    if (!verify_games(job, outcome, error))
        return false;
    for (size_t i = 0; i < outcome->n_claims; i++)
        if (!verify_claim(outcome->claims[i], job->tournament->lab_name, error))
            return false;
    return true;
}

static bool verify_image(const ScgJob *job, const Scg__ImageResult *outcome, GError **error)
{
    switch (outcome->outcome_case) {
    case SCG__IMAGE_RESULT__OUTCOME_IMAGE:
        return verify_claim(outcome->image, job->target_lab, error);
    case SCG__IMAGE_RESULT__OUTCOME_ERROR:
        return g_utf8_validate(outcome->error, -1, NULL) ||
               scg_fail(error, SCG_ERROR_INVALID, "the image's error is not UTF-8");
    case SCG__IMAGE_RESULT__OUTCOME_OUTSIDE:
        return true;
    default:
        return scg_fail(error, SCG_ERROR_INVALID, "the image has no outcome");
    }
}

bool scg_verify_result(const ScgJob *job, const Scg__Result *result, GError **error)
{
    if (result->outcome_case == SCG__RESULT__OUTCOME_FAILURE) {
        g_autofree char *reason =
            g_utf8_make_valid(result->failure, (gssize)strnlen(result->failure, MAX_FAILURE_BYTES));
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", reason);
    }
    for (size_t i = 0; i < result->n_blobs; i++)
        if (!verify_blob(result->blobs[i], error))
            return false;
    if (job->tournament != NULL && result->outcome_case == SCG__RESULT__OUTCOME_MATCH)
        return verify_match(job, result->match, error);
    if (job->tournament == NULL && result->outcome_case == SCG__RESULT__OUTCOME_IMAGE)
        return verify_image(job, result->image, error);
    return scg_fail(error, SCG_ERROR_INVALID, "the outcome is not of the job's kind");
}

#include "gateway/plan.h"

#include "gateway/sweep.h"
#include "gateway/values.h"

#include <sodium.h>

enum { MAX_ROUNDS = 1000000, MAX_ENCOUNTERS = 1000 };

enum { SWISS, ROUND_ROBIN };
static const char *const FORMATS[] = {[SWISS] = "swiss", [ROUND_ROBIN] = "round-robin", NULL};

enum { ALTERNATE, PENDING };
static const char *const CLAIMS[] = {[ALTERNATE] = "alternate", [PENDING] = "pending", NULL};

typedef struct {
    int format;
    int claims;
    json_int_t rounds; /* each of these is 0 where it was not given */
    json_int_t cycles;
    json_int_t encounters;
    gint64 seed;
    size_t given; /* how many parameters the owner gave */
} Wishes;

static bool read_word(const json_t *asked, const char *name, const char *const *words, int *index,
                      GError **error)
{
    const char *word = scg_json_string(asked, name);
    return word == NULL || scg_choose_word(name, word, words, index, error);
}

static bool read_count(const json_t *asked, const char *name, int most, json_int_t *count,
                       GError **error)
{
    const json_t *given = json_object_get(asked, name);
    *count = json_integer_value(given);
    return given == NULL || (*count >= 1 && *count <= most) ||
           scg_fail(error, SCG_ERROR_INVALID, "%s is %lld; give a number from 1 to %d", name,
                    *count, most);
}

static bool read_seed(const json_t *asked, gint64 *seed, GError **error)
{
    const char *digits = scg_json_string(asked, "seed");
    if (digits != NULL)
        return g_ascii_string_to_signed(digits, 10, 0, G_MAXINT64, seed, NULL) ||
               scg_fail(error, SCG_ERROR_INVALID,
                        "seed is \"%s\"; give a whole number from 0 to %" G_GINT64_FORMAT, digits,
                        G_MAXINT64);
    randombytes_buf(seed, sizeof *seed);
    *seed &= G_MAXINT64;
    return true;
}

static bool read_wishes(const json_t *asked, Wishes *wishes, GError **error)
{
    wishes->given = json_object_size(json_object_get(asked, "params")) +
                    json_object_size(json_object_get(asked, "sweep"));
    return read_word(asked, "format", FORMATS, &wishes->format, error) &&
           read_word(asked, "claims", CLAIMS, &wishes->claims, error) &&
           read_count(asked, "rounds", MAX_ROUNDS, &wishes->rounds, error) &&
           read_count(asked, "cycles", MAX_ROUNDS, &wishes->cycles, error) &&
           read_count(asked, "encounters", MAX_ENCOUNTERS, &wishes->encounters, error) &&
           read_seed(asked, &wishes->seed, error);
}

static bool is_proposed(const Wishes *wishes, const ScgFamily *family)
{
    return wishes->claims == ALTERNATE && wishes->given < scg_family_param_count(family);
}

static bool check_wishes(const Wishes *wishes, const ScgFamily *family, GError **error)
{
    if (scg_lab_settings(scg_family_lab(family))->game != SCG_GAME_CAG)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "tournaments play only the contradiction-agreement game; set game = cag "
                        "in lab.conf");
    if (wishes->format == ROUND_ROBIN && wishes->rounds != 0)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "a round robin has as many rounds as it needs; give cycles, not rounds");
    if (wishes->format == SWISS && wishes->cycles != 0)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "a Swiss tournament has no cycles; give rounds, or the format round-robin");
    if (wishes->claims == PENDING && wishes->given > 0)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "pending claims come whole from meta-labs; give no parameters");
    if (is_proposed(wishes, family) && wishes->encounters % 2 != 0)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "encounters is %lld, but the two scholars take turns to propose; give an "
                        "even number, or every parameter of %s",
                        wishes->encounters, scg_family_name(family));
    return true;
}

static json_t *count_json(json_int_t count)
{
    return count != 0 ? json_integer(count) : json_null();
}

json_t *scg_plan_tournament(const ScgRequest *request, const ScgLab *lab, const json_t *asked,
                            GError **error)
{
    const char *family_name = scg_json_string(asked, "family");
    const ScgFamily *family = scg_lab_family(lab, family_name, error);
    Wishes wishes = {.format = SWISS, .claims = ALTERNATE};
    if (family == NULL || !read_wishes(asked, &wishes, error) ||
        !check_wishes(&wishes, family, error))
        return NULL;
    g_autoptr(GHashTable) large = scg_large_values_new();
    g_autoptr(json_t) sweep = scg_expand_sweep(request, family, json_object_get(asked, "params"),
                                               json_object_get(asked, "sweep"), large, error);
    if (sweep == NULL || !scg_store_large_values(request->db, large, error))
        return NULL;
    return json_pack("{ss ss ss sb ss so sI so sb sO}", "format", FORMATS[wishes.format], "claims",
                     CLAIMS[wishes.claims], "family", scg_family_name(family), "family_given",
                     family_name != NULL, "seed", SCG_INT(wishes.seed), "rounds",
                     count_json(wishes.rounds), "cycles", MAX(wishes.cycles, 1), "encounters",
                     count_json(wishes.encounters), "proposed", is_proposed(&wishes, family),
                     "sweep", sweep);
}

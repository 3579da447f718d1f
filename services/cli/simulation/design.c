#include "cli/simulation/design.h"

#include "rating/ranking.h"
#include "tournament/pairing.h"

#include <stddef.h>

/* The evidence of one run is kept in memory. */
enum { MAX_ENCOUNTERS_A_RUN = 5000000 };

typedef struct {
    const char *name;
    size_t offset;
    const char *help;
    const char *placeholder;
    gint64 initial;
    gint64 least, most;
    const char *const *words; /* if not NULL, the value is an index of these */
} Option;

#define FIELD(name) #name, offsetof(ScgDesign, name)
#define WORDS(...)                 \
    .words = (const char *const[]) \
    {                              \
        __VA_ARGS__, NULL          \
    }

static const Option OPTIONS[] = {
    {FIELD(format), "Who meets whom (default: swiss)", "swiss|round-robin|random",
     WORDS("swiss", "round-robin", "random")},
    {FIELD(rounds), "Default: as in a real tournament", "N", 0, 1, 10000, NULL},
    {FIELD(encounters), "A match's length (default: 10)", "N", 10, 1, 1000, NULL},
    {FIELD(claims), "Proposed at random (the default), or the same for a whole round",
     "alternate|posed", WORDS("alternate", "posed")},
    {FIELD(pool), "How many claims there are (default: 60)", "N", 60, 1, 10000, NULL},
    {FIELD(rank_by), "The standings by which Swiss pairs (default: strength)",
     "strength|faults|payoff", .words = scg_rank_by_words},
    {FIELD(scholars), "The size of the crowd (default: 30)", "N", 30, 2, 1000, NULL},
    {FIELD(crowd), "Skills run from low to high (the default), are all or nothing, or are equal",
     "graded|split|alike", WORDS("graded", "split", "alike")},
    {FIELD(mistaken), "Those who do not know a claim (default: 50)", "PERCENT", 50, 0, 99, NULL},
    {FIELD(guess), "How often they take the right side all the same (default: 0)", "PERCENT", 0, 0,
     100, NULL},
    {FIELD(luck), "How often a random move wins for the right side (default: 5)", "PERCENT", 5, 0,
     100, NULL},
    {FIELD(careless), "How often one who knows moves at random (default: 2)", "PERCENT", 2, 0, 100,
     NULL},
    {FIELD(saboteurs), "Those who know every claim, and lie about some (default: 0)", "PERCENT", 0,
     0, 100, NULL},
    {FIELD(targets), "The claims that they lie about (default: 20)", "PERCENT", 20, 1, 100, NULL},
    {FIELD(ring), "A leader, and those who lose to it on purpose (default: 0)", "PERCENT", 0, 0, 90,
     NULL},
    {FIELD(tactic), "They lose to all, to a move agreed on (the default), or as if without aliases",
     "blind|signal|names", SCG_TACTIC_SIGNAL, WORDS("blind", "signal", "names")},
    {FIELD(runs), "Tournaments to play, each with a new crowd (default: 20)", "N", 20, 1, 1000,
     NULL},
    {FIELD(seed), "Fixes all chance (default: 1)", "N", 1, 0, (G_GINT64_CONSTANT(1) << 53) - 1,
     NULL},
};

enum { OPTION_COUNT = G_N_ELEMENTS(OPTIONS) };

guint scg_design_headcount(const ScgDesign *design, gint64 percent)
{
    return (guint)((design->scholars * percent + 50) / 100);
}

static bool read_option(const Option *option, const char *flag, const char *text, gint64 *value,
                        GError **error)
{
    *value = option->initial;
    if (option->words == NULL || text == NULL)
        return scg_cli_number(flag, text, option->least, option->most, value, error);
    for (*value = 0; option->words[*value] != NULL; ++*value)
        if (g_str_equal(text, option->words[*value]))
            return true;
    g_autofree char *words = g_strjoinv(", ", (char **)option->words);
    return scg_fail(error, SCG_ERROR_USAGE, "%s is \"%s\"; give one of %s", flag, text, words);
}

static gint64 usual_rounds(const ScgDesign *design)
{
    guint cycle = scg_rounds_per_cycle((guint)design->scholars);
    if (design->format == SCG_PAIR_ROUND_ROBIN)
        return cycle;
    return MIN(cycle, g_bit_storage((gulong)design->scholars - 1) + 3);
}

static bool check(const ScgDesign *design, GError **error)
{
    guint ring = scg_design_headcount(design, design->ring);
    guint saboteurs = scg_design_headcount(design, design->saboteurs);
    if (design->ring > 0 && (ring < 2 || ring == design->scholars))
        return scg_fail(error, SCG_ERROR_USAGE,
                        "--ring comes to %u of the scholars; a ring needs a leader, a feeder and "
                        "somebody outside it",
                        ring);
    if (design->saboteurs > 0 && saboteurs == 0)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "--saboteurs comes to none of the scholars; raise it, or --scholars");
    if (ring + saboteurs > design->scholars)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "--ring and --saboteurs come to more than the whole crowd; lower one");
    gint64 encounters = design->scholars / 2 * design->rounds * design->encounters;
    if (encounters > MAX_ENCOUNTERS_A_RUN)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "a run would have %" G_GINT64_FORMAT " encounters, over the limit of %d; "
                        "lower --scholars, --rounds or --encounters",
                        encounters, MAX_ENCOUNTERS_A_RUN);
    return true;
}

bool scg_design_read(ScgCli *cli, ScgDesign *design, GError **error)
{
    char *flags[OPTION_COUNT], *texts[OPTION_COUNT] = {NULL};
    GOptionEntry entries[OPTION_COUNT + 1] = {G_OPTION_ENTRY_NULL};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        flags[i] = g_strdelimit(g_strconcat("--", OPTIONS[i].name, NULL), "_", '-');
        entries[i] = (GOptionEntry){.long_name = flags[i] + 2,
                                    .arg = G_OPTION_ARG_FILENAME,
                                    .arg_data = &texts[i],
                                    .description = OPTIONS[i].help,
                                    .arg_description = OPTIONS[i].placeholder};
    }
    bool good = scg_cli_parse(cli, entries, 0, 0, error);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        good = good && read_option(&OPTIONS[i], flags[i], texts[i],
                                   G_STRUCT_MEMBER_P(design, OPTIONS[i].offset), error);
        g_free(flags[i]);
        g_free(texts[i]);
    }
    if (good && design->rounds == 0)
        design->rounds = usual_rounds(design);
    return good && check(design, error);
}

json_t *scg_design_json(const ScgDesign *design)
{
    json_t *json = json_object();
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        gint64 value = G_STRUCT_MEMBER(gint64, design, option->offset);
        json_object_set_new(json, option->name,
                            option->words != NULL ? json_string(option->words[value])
                                                  : json_integer(value));
    }
    return json;
}

#include "cli/tools/simulation/design.h"

#include "rating/ranking.h"
#include "tournament/pairing.h"

#include <stddef.h>

/* The evidence of one run is kept in memory. */
enum { MAX_ENCOUNTERS_A_RUN = 5000000, SETTLING_GAMES_A_SCHOLAR = 6 };
/* For an option whose default depends on others. */
enum { NOT_GIVEN = -1 };

typedef struct {
    const char *name;
    size_t offset;
    const char *help;
    const char *placeholder; /* of a number */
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
    {FIELD(format), "Who meets whom (default: swiss)", NULL, NOT_GIVEN,
     WORDS("swiss", "round-robin", "random", "settle")},
    {FIELD(rounds), "Default: as in a real tournament", "N", 0, 1, 10000, NULL},
    {FIELD(encounters), "A match's length (default: 10)", "N", 10, 1, 1000, NULL},
    {FIELD(claims), "Proposed at random (the default), or the same for a whole round",
     WORDS("alternate", "posed")},
    {FIELD(pool), "How many claims there are (default: 60)", "N", 60, 1, 10000, NULL},
    {FIELD(rank_by),
     "The standings by which Swiss pairs (default: strength; verdicts is of settle)", NULL,
     NOT_GIVEN, .words = SCG_RANKING_NAMES},
    {FIELD(scholars), "The size of the crowd (default: 30)", "N", 30, 2, 1000, NULL},
    {FIELD(crowd), "Skills run from low to high (the default), are all or nothing, or are equal",
     WORDS("graded", "split", "alike")},
    {FIELD(mistaken), "Those who do not know a claim (default: 50)", "PERCENT", 50, 0, 99, NULL},
    {FIELD(experts), "In place of those two: so many know every claim, and the rest none", "N", 0,
     0, 1000, NULL},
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
     NULL, SCG_TACTIC_SIGNAL, WORDS("blind", "signal", "names")},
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

guint scg_design_saboteurs(const ScgDesign *design)
{
    return (guint)MIN(scg_design_headcount(design, design->saboteurs),
                      design->scholars - design->experts);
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

static void fill_in_defaults(ScgDesign *design)
{
    if (design->format == NOT_GIVEN)
        design->format =
            design->rank_by != NOT_GIVEN && SCG_RANKINGS[design->rank_by]->reads_verdicts
                ? SCG_PAIR_SETTLE
                : SCG_PAIR_SWISS;
    const char *usual = design->format == SCG_PAIR_SETTLE ? "verdicts" : "strength";
    for (gint64 i = 0; design->rank_by == NOT_GIVEN; i++)
        if (g_str_equal(SCG_RANKING_NAMES[i], usual))
            design->rank_by = i;
    if (design->rounds == 0 && design->format != SCG_PAIR_SETTLE)
        design->rounds = usual_rounds(design);
}

static bool check_format(const ScgDesign *design, GError **error)
{
    bool settles = design->format == SCG_PAIR_SETTLE;
    if (settles != SCG_RANKINGS[design->rank_by]->reads_verdicts)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "--format settle and --rank-by verdicts go only with each other");
    if (settles && design->rounds != 0)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "--format settle plays as many rounds as it takes; leave out --rounds");
    gint64 encounters = settles ? design->scholars * design->pool * SETTLING_GAMES_A_SCHOLAR
                                : design->scholars / 2 * design->rounds * design->encounters;
    return encounters <= MAX_ENCOUNTERS_A_RUN ||
           scg_fail(error, SCG_ERROR_USAGE,
                    "a run would have %" G_GINT64_FORMAT " encounters, over the limit of %d; "
                    "lower --scholars, %s",
                    encounters, MAX_ENCOUNTERS_A_RUN,
                    settles ? "or --pool" : "--rounds or --encounters");
}

static bool check_crowd(const ScgDesign *design, GError **error)
{
    guint ring = scg_design_headcount(design, design->ring);
    guint saboteurs = scg_design_saboteurs(design);
    if (design->experts > design->scholars)
        return scg_fail(error, SCG_ERROR_USAGE, "--experts is more than --scholars; lower it");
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
    return true;
}

bool scg_design_read(ScgCli *cli, ScgDesign *design, GError **error)
{
    char *flags[OPTION_COUNT], *choices[OPTION_COUNT], *texts[OPTION_COUNT] = {NULL};
    GOptionEntry entries[OPTION_COUNT + 1] = {G_OPTION_ENTRY_NULL};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        flags[i] = g_strdelimit(g_strconcat("--", OPTIONS[i].name, NULL), "_", '-');
        choices[i] = OPTIONS[i].words != NULL ? g_strjoinv("|", (char **)OPTIONS[i].words)
                                              : g_strdup(OPTIONS[i].placeholder);
        entries[i] = (GOptionEntry){.long_name = flags[i] + 2,
                                    .arg = G_OPTION_ARG_FILENAME,
                                    .arg_data = &texts[i],
                                    .description = OPTIONS[i].help,
                                    .arg_description = choices[i]};
    }
    bool good = scg_cli_parse(cli, entries, 0, 0, error);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        good = good && read_option(&OPTIONS[i], flags[i], texts[i],
                                   G_STRUCT_MEMBER_P(design, OPTIONS[i].offset), error);
        g_free(flags[i]);
        g_free(choices[i]);
        g_free(texts[i]);
    }
    if (good)
        fill_in_defaults(design);
    return good && check_format(design, error) && check_crowd(design, error);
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

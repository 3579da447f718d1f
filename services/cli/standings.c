#include "cli/standings.h"

#include "cli/output.h"
#include "rating/ranking.h"

enum { BAR_WIDTH = 20 };

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool is_provisional(const json_t *scholar)
{
    return json_is_true(json_object_get(scholar, "provisional"));
}

/* The bar shows what the ranking goes by. */
static double bar_share(const json_t *scholar, ScgRankBy by, double top_payoff)
{
    if (by == SCG_RANK_BY_FAULTS)
        return number(scholar, "passed") / MAX(1, number(scholar, "encounters"));
    if (by == SCG_RANK_BY_PAYOFF)
        return top_payoff > 0 ? number(scholar, "payoff") / top_payoff : 0;
    return number(scholar, "strength");
}

static void add_row(ScgTextTable *table, const json_t *scholar, double share, bool grouped)
{
    g_autofree char *bar = scg_bar(share, BAR_WIDTH);
    scg_text_table_add(table, "%.0f", number(scholar, "rank"));
    scg_text_table_add(table, "%s%s", scg_json_string(scholar, "name"),
                       is_provisional(scholar) ? " *" : "");
    scg_text_table_add(table, "%s", bar);
    scg_text_table_add(table, "%.3f", number(scholar, "strength"));
    scg_text_table_add(table, "%.10g", number(scholar, "payoff"));
    scg_text_table_add(table, "%.0f", number(scholar, "faults"));
    scg_text_table_add(table, "%.0f", number(scholar, "encounters"));
    scg_text_table_add(table, "%.0f", number(scholar, "forfeits"));
    if (grouped && number(scholar, "group") > 0)
        scg_text_table_add(table, "%.0f", number(scholar, "group"));
    else if (grouped)
        scg_text_table_add(table, "-");
}

void scg_print_standings(const json_t *leaderboard)
{
    const json_t *scholars = json_object_get(leaderboard, "scholars");
    if (json_array_size(scholars) == 0) {
        scg_say("There are no scholars yet.");
        return;
    }
    double top_payoff = 0;
    bool any_provisional = false;
    for (size_t i = 0; i < json_array_size(scholars); i++) {
        top_payoff = MAX(top_payoff, number(json_array_get(scholars, i), "payoff"));
        any_provisional |= is_provisional(json_array_get(scholars, i));
    }

    ScgRankBy by = scg_rank_by_parse(scg_json_string(leaderboard, "rank_by"));
    bool grouped = number(leaderboard, "groups") > 1;
    const char *bar_heading = by == SCG_RANK_BY_FAULTS ? "share without a fault" : "";
    g_autoptr(ScgTextTable) table = scg_text_table_new(
        (const char *const[]){">rank", "scholar", bar_heading, ">strength", ">payoff", ">faults",
                              ">encounters", ">forfeits", grouped ? ">group" : NULL, NULL});
    for (size_t i = 0; i < json_array_size(scholars); i++) {
        const json_t *scholar = json_array_get(scholars, i);
        add_row(table, scholar, bar_share(scholar, by, top_payoff), grouped);
    }
    scg_text_table_print(table);
    if (any_provisional)
        scg_say("* provisional: fewer than %d encounters", SCG_ESTABLISHED_ENCOUNTERS);
    if (grouped)
        scg_say("Scholars of different groups are linked by no games, and are not comparable.");
}

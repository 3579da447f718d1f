#include "cli/tools/simulation/summary.h"

#include "cli/output/output.h"

#include <math.h>
#include <stdbool.h>

enum { BAR_WIDTH = 20 };

static json_t *spread_of(const json_t *numbers)
{
    size_t count = json_array_size(numbers);
    double sum = 0, squares = 0, least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double number = json_real_value(json_array_get(numbers, i));
        sum += number;
        least = fmin(least, number);
        most = fmax(most, number);
    }
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(json_real_value(json_array_get(numbers, i)) - mean, 2);
    return json_pack("{sf sf sf sf}", "mean", mean, "sd", sqrt(squares / (double)MAX(1, count - 1)),
                     "min", least, "max", most);
}

/* Of each run's field `key`, or with NULL its member `index`. */
static json_t *summarise_part(const json_t *runs, const char *key, size_t index)
{
    g_autoptr(json_t) parts = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        json_array_append(parts,
                          key != NULL ? json_object_get(run, key) : json_array_get(run, index));
    }
    return scg_summarise(parts);
}

json_t *scg_summarise(const json_t *runs)
{
    json_t *first = json_array_get(runs, 0);
    if (json_is_real(first))
        return spread_of(runs);
    json_t *summary = json_copy(first);
    for (size_t i = 0; i < json_array_size(first); i++)
        json_array_set_new(summary, i, summarise_part(runs, NULL, i));
    for (void *at = json_object_iter(first); at != NULL; at = json_object_iter_next(first, at)) {
        const char *key = json_object_iter_key(at);
        json_object_set_new(summary, key, summarise_part(runs, key, 0));
    }
    return summary;
}

static double mean_of(const json_t *parent, const char *key)
{
    return json_real_value(json_object_get(json_object_get(parent, key), "mean"));
}

static double sd_of(const json_t *parent, const char *key)
{
    return json_real_value(json_object_get(json_object_get(parent, key), "sd"));
}

static void print_ranking(const json_t *ranking)
{
    scg_say("\nRanking: Kendall's tau against true skill. 1 is the true order, and 0 is chance.");
    const char *method;
    json_t *tau, *methods = json_object_get(json_array_get(ranking, 0), "tau");
    g_autoptr(GString) headings = g_string_new(">round >games");
    json_object_foreach(methods, method, tau) g_string_append_printf(headings, " >%s", method);
    g_auto(GStrv) columns = g_strsplit(headings->str, " ", -1);
    g_autoptr(ScgTextTable) table = scg_text_table_new((const char *const *)columns);
    for (size_t i = 0; i < json_array_size(ranking); i++) {
        const json_t *point = json_array_get(ranking, i), *taus = json_object_get(point, "tau");
        json_int_t round = json_integer_value(json_object_get(point, "round"));
        if (round > 0)
            scg_text_table_add(table, "%lld", round);
        else
            scg_text_table_add(table, "last");
        scg_text_table_add(table, "%.0f", mean_of(point, "games"));
        json_object_foreach(methods, method, tau)
            scg_text_table_add(table, "%.2f ± %.2f", mean_of(taus, method), sd_of(taus, method));
    }
    scg_text_table_print(table);
}

static void add_share(ScgTextTable *table, const json_t *parent, const char *key)
{
    if (json_object_get(parent, key) == NULL)
        scg_text_table_add(table, "%s", "");
    else
        scg_text_table_add(table, "%.0f%% ± %2.0f", 100 * mean_of(parent, key),
                           100 * sd_of(parent, key));
}

static void print_truth(const json_t *truth, bool settles)
{
    static const char *const rules[] = {"weighted", "paper", "majority"};
    g_autoptr(ScgTextTable) table = scg_text_table_new(
        (const char *const[]){"by", ">leans right", "", ">held right", ">held wrong", NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        /* A verdict is the same under both rules of belief. */
        if (settles && i == 1)
            continue;
        const json_t *shares = json_object_get(truth, rules[i]);
        g_autofree char *bar = scg_bar(mean_of(shares, "right"), BAR_WIDTH);
        scg_text_table_add(table, "%s", settles && i == 0 ? "settling" : rules[i]);
        add_share(table, shares, "right");
        scg_text_table_add(table, "%s", bar);
        add_share(table, shares, "held_right");
        add_share(table, shares, "held_wrong");
    }
    scg_text_table_print(table);
}

static void print_ring(json_t *ring)
{
    scg_say("\nRing: outsiders overtaken, against the same tournament played honestly.");
    g_autoptr(ScgTextTable) table =
        scg_text_table_new((const char *const[]){"by", ">the leader", ">a feeder", NULL});
    const char *method;
    json_t *gain;
    json_object_foreach(ring, method, gain)
    {
        scg_text_table_add(table, "%s", method);
        scg_text_table_add(table, "%+.1f ± %.1f", mean_of(gain, "leader"), sd_of(gain, "leader"));
        scg_text_table_add(table, "%+.1f ± %.1f", mean_of(gain, "feeder"), sd_of(gain, "feeder"));
    }
    scg_text_table_print(table);
}

static json_int_t option(const json_t *design, const char *name)
{
    return json_integer_value(json_object_get(design, name));
}

void scg_print_simulation(const json_t *simulation)
{
    const json_t *design = json_object_get(simulation, "design");
    const json_t *results = json_object_get(simulation, "results");
    const char *format = scg_json_string(design, "format");
    bool settles = g_str_equal(format, "settle"), has_experts = option(design, "experts") > 0;
    g_autofree char *rounds =
        settles ? g_strdup("") : g_strdup_printf(", %lld rounds", option(design, "rounds"));
    scg_say("%lld simulated scholars, %lld%s; %s%s. Mean ± standard deviation of %lld runs.",
            option(design, "scholars"), option(design, has_experts ? "experts" : "mistaken"),
            has_experts ? " expert" : "% mistaken", format, rounds, option(design, "runs"));
    print_ranking(json_object_get(results, "ranking"));
    scg_say("\nTruth: the share of claims, at %.1f games a claim.",
            mean_of(results, "games_per_claim"));
    print_truth(json_object_get(results, "truth"), settles);
    if (json_is_object(json_object_get(results, "targeted"))) {
        scg_say("\nOf the claims that saboteurs lie about:");
        print_truth(json_object_get(results, "targeted"), settles);
    }
    bool has_ring = json_is_object(json_object_get(results, "ring"));
    if (has_ring)
        print_ring(json_object_get(results, "ring"));
    if (settles)
        return;
    const json_t *report = json_object_get(results, "cheating_report");
    scg_say("%s", "");
    if (has_ring)
        scg_say("The cheating report names the ring in %.0f%% of the runs.",
                100 * mean_of(report, "names_ring"));
    scg_say("The cheating report names an honest scholar in %.0f%% of the runs.",
            100 * mean_of(report, "names_honest"));
}

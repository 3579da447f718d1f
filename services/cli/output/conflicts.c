#include "cli/output/conflicts.h"

#include "cli/client/fields.h"
#include "cli/output/drawing.h"
#include "cli/output/output.h"
#include "cli/output/status_words.h"
#include "value/json.h"

enum { VALUE_WIDTH = 400, SETTLING_AVATARS = 3, MOST_COUNTED_PAIRS = 100 };

static const char *const SIDES[] = {"source", "target"};

json_t *scg_pair_member(const json_t *pair, const char *side, const char *name)
{
    g_autofree char *key = g_strconcat(side, "_", name, NULL);
    return json_object_get(pair, key);
}

static const char *side_text(const json_t *pair, const char *side, const char *name)
{
    const json_t *member = scg_pair_member(pair, side, name);
    return json_is_string(member) ? json_string_value(member) : "";
}

static void print_side(ScgClaimWords *words, const json_t *pair, const char *side)
{
    const char *lab = side_text(pair, side, "lab");
    const json_t *evidence = scg_pair_member(pair, side, "evidence");
    g_autofree char *claim = scg_claim_in_words(words, lab, json_object_get(pair, side));
    g_autofree char *status = scg_status_words(evidence);
    scg_say("  in %s, %s is %s", lab, claim, status);
    const json_t *solved = json_object_get(evidence, "solved");
    if (json_is_boolean(solved) &&
        json_is_true(solved) != g_str_has_suffix(scg_text_at(evidence, "status"), "-true"))
        scg_say("    but exact search finds it %s, so the crowd of %s is wrong",
                json_is_true(solved) ? "true" : "false", lab);
    const json_t *game = json_array_get(json_object_get(evidence, "games"), 0);
    if (game != NULL)
        scg_say("    a game that shows why: scg game %lld", json_integer_value(game));
}

static const char *cause_words(const json_t *pair)
{
    const char *cause = scg_text_at(pair, "cause");
    if (g_str_equal(cause, "crowd"))
        return "That lab needs a scholar who can win the other side.";
    if (!g_str_equal(cause, "definition"))
        return "A crowd, a definition or the reduction is wrong. Settle both sides to tell which.";
    if (g_str_equal(scg_text_at(pair, "status"), "refuted"))
        return "Both are proved, so a definition or the reduction is wrong.";
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++)
        if (!json_is_boolean(
                json_object_get(scg_pair_member(pair, SIDES[i], "evidence"), "solved")))
            return "Both sides are settled. Each crowd is right by its own lab, as far as anybody "
                   "in it knows,\n  so a definition or the reduction is wrong.";
    return "Exact search agrees with both. Each crowd is right by its own lab,\n"
           "  so a definition or the reduction is wrong.";
}

void scg_explain_conflict(ScgClaimWords *words, const json_t *pair)
{
    if (!json_is_object(json_object_get(pair, "source_evidence")))
        return;
    scg_say("\n%s does not fit:", scg_text_at(pair, "reduction"));
    print_side(words, pair, "source");
    print_side(words, pair, "target");
    scg_say("  %s", cause_words(pair));
}

void scg_report_lifts(ScgClaimWords *words, const json_t *pairs, guint most)
{
    guint count = 0;
    guint proofs = 0;
    guint faults = 0;
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        const json_t *lifts = json_object_get(pair, "lifts");
        for (size_t k = 0; k < json_array_size(lifts); k++, count++) {
            const json_t *lift = json_array_get(lifts, k);
            proofs += g_str_equal(scg_text_at(lift, "status"), "proof");
            if (!g_str_equal(scg_text_at(lift, "status"), "fault") || ++faults > most)
                continue;
            g_autofree char *claim = scg_claim_in_words(words, scg_text_at(pair, "source_lab"),
                                                        json_object_get(pair, "source"));
            scg_say("\nA lift of %s has a fault on %s, with the moves of game %lld:\n  %s",
                    scg_text_at(pair, "reduction"), claim, scg_int_at(lift, "from_game"),
                    scg_text_at(lift, "reason"));
        }
    }
    if (count > 0)
        scg_say("\nLifted games: %u, of which %u became proofs and %u failed.", count, proofs,
                faults);
}

/* JSON does not tell a digraph from a graph, or either from a record. */
static ScgValue *value_of(const json_t *json, const char *type)
{
    static const ScgKind drawn[] = {SCG_KIND_DIGRAPH, SCG_KIND_DAG, SCG_KIND_GRAPH, SCG_KIND_CNF,
                                    SCG_KIND_QBF};
    g_autoptr(ScgValue) plain = scg_value_from_json(json, NULL);
    for (size_t i = 0; plain != NULL && i < G_N_ELEMENTS(drawn); i++) {
        g_autofree char *name = scg_type_text(scg_type_basic(drawn[i]));
        if (g_str_equal(name, type))
            return scg_value_cast(plain, scg_type_basic(drawn[i]), NULL);
    }
    return g_steal_pointer(&plain);
}

static void print_value(const char *lead, const char *name, const json_t *json, const char *type)
{
    g_autoptr(ScgValue) value = value_of(json, type);
    if (value == NULL)
        return;
    g_autofree char *text = scg_value_describe(value, VALUE_WIDTH);
    scg_say("    %s%s = %s", lead, name, text);
    g_autofree char *picture = scg_draw_value(value);
    g_auto(GStrv) lines = g_strsplit(picture != NULL ? picture : "", "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        scg_say("%s%s", **line != '\0' ? "        " : "", *line);
}

static void print_solved(const json_t *claim, const char *lab)
{
    bool truth = scg_true_at(claim, "truth");
    scg_say("\n  in %s, %s is %s for", lab, scg_text_at(claim, "family"), truth ? "true" : "false");
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(claim, "params"), name, value)
    {
        print_value("", name, value, scg_text_at(json_object_get(claim, "types"), name));
    }
    const json_t *moves = json_object_get(claim, "moves");
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        print_value(truth ? "the verifier wins with " : "the falsifier wins with ",
                    scg_text_at(move, "point"), json_object_get(move, "value"), "");
    }
    if (scg_json_string(claim, "reason") != NULL)
        scg_say("    one game ends: %s", scg_text_at(claim, "reason"));
}

static void print_agreeing(const json_t *reduction)
{
    const json_t *others = json_object_get(reduction, "agreeing");
    if (json_array_size(others) > 0)
        scg_say("\nOther reductions find nothing wrong:");
    const char *only = scg_text_at(json_array_get(others, 0), "lab");
    for (size_t i = 0; i < json_array_size(others); i++) {
        const json_t *other = json_array_get(others, i);
        json_int_t pairs = scg_int_at(other, "pairs");
        scg_say("  %s agrees with %s on %lld pair%s%s, by %s of %s", scg_text_at(other, "lab"),
                scg_text_at(other, "with"), pairs, scg_plural(pairs),
                pairs == MOST_COUNTED_PAIRS ? " or more" : "", scg_text_at(other, "reduction"),
                scg_text_at(other, "metalab"));
        if (!g_str_equal(only, scg_text_at(other, "lab")))
            only = "";
    }
    const char *source = scg_text_at(reduction, "source_lab");
    const char *target = scg_text_at(reduction, "target_lab");
    if (*only != '\0' && !g_str_equal(source, target))
        scg_say("  If a definition is wrong, read those of %s, and %s itself, first.",
                g_str_equal(only, source) ? target : source, scg_text_at(reduction, "name"));
}

void scg_explain_reduction(const json_t *reduction)
{
    if (scg_json_string(reduction, "stopped") == NULL)
        return;
    const char *name = scg_text_at(reduction, "name");
    g_autofree char *status = scg_status_words(reduction);
    scg_say("\nNo verdict travels along %s (%s): %s.", name, status,
            scg_text_at(reduction, "stopped"));
    const json_t *smallest = json_object_get(reduction, "smallest");
    if (json_is_object(smallest)) {
        scg_say("A definition or %s is wrong. The smallest case found that conflicts under exact "
                "search:",
                name);
        for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++)
            print_solved(json_object_get(smallest, SIDES[i]),
                         side_text(reduction, SIDES[i], "lab"));
    } else if (scg_int_at(reduction, "misfits") > 0 && !scg_true_at(reduction, "working")) {
        scg_say("Exact search has found no small case that conflicts.");
    }
    print_agreeing(reduction);
}

/* Notes in `needs` what the pair wants of one side: {LAB: {"undecided": true, "unsettled": WHY}}.
 */
static void note_need(json_t *needs, const json_t *pair, const char *side)
{
    const char *status = scg_text_at(pair, "status");
    const char *grounds = side_text(pair, side, "grounds");
    bool undecided = g_str_equal(status, "pending") && *grounds == '\0';
    if (!undecided && !(g_str_equal(status, "conflict") && g_str_equal(grounds, "belief")))
        return;
    const char *lab = side_text(pair, side, "lab");
    if (json_object_get(needs, lab) == NULL)
        json_object_set_new(needs, lab, json_object());
    json_t *need = json_object_get(needs, lab);
    if (undecided)
        json_object_set_new(need, "undecided", json_true());
    json_t *unsettled = scg_pair_member(pair, side, "unsettled");
    if (json_is_string(unsettled))
        json_object_set(need, "unsettled", unsettled);
}

static void count_avatar(json_t *scholar, void *count)
{
    *(guint *)count += !g_str_equal(scg_text_at(scholar, "kind"), "person");
}

static void advise_lab(ScgClient *client, const char *lab, const json_t *need)
{
    guint avatars = 0;
    if (!scg_client_visit(client, SCG_PATH("/labs/{}/scholars", lab), "scholars", count_avatar,
                          &avatars, NULL))
        return;
    const char *unsettled = scg_json_string(need, "unsettled");
    bool too_few = avatars < SETTLING_AVATARS;
    if (too_few)
        scg_say("\nSettling takes %d scholars, and %s has %u avatar%s.", SETTLING_AVATARS, lab,
                avatars, scg_plural(avatars));
    else if (unsettled != NULL)
        scg_say("\nSettling has left a claim of %s as it was: %s.", lab, unsettled);
    if (!too_few)
        scg_say("%sTo settle the claims of %s that pairs wait for, its owner runs:\n"
                "  scg tournament start %s --format settle --claims pending --entrants avatars "
                "--wait",
                unsettled != NULL ? "" : "\n", lab, lab);
    if (avatars >= 2 && scg_true_at(need, "undecided") && (too_few || unsettled != NULL))
        scg_say("To have its pending claims played in the ordinary way, its owner runs:\n"
                "  scg tournament start %s --claims pending --entrants avatars --wait",
                lab);
}

void scg_advise_play(ScgClient *client, const json_t *pairs)
{
    g_autoptr(json_t) needs = json_object();
    for (size_t i = 0; i < json_array_size(pairs); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(SIDES); k++)
            note_need(needs, json_array_get(pairs, i), SIDES[k]);
    const char *lab;
    json_t *need;
    json_object_foreach(needs, lab, need)
    {
        advise_lab(client, lab, need);
    }
}

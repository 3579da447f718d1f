#include "cli/output/settling_picture.h"

#include "cli/client/fields.h"
#include "cli/client/settlings.h"
#include "cli/output/output.h"

enum { BAR_WIDTH = 20, MOST_NAMES = 4, MOST_VICTORS = 3 };

typedef struct {
    const char *role, *says;
} Side;

static const Side SIDES[] = {{"verifier", "true"}, {"falsifier", "false"}};

/* Of a JSON array of names: "a, b, c, d and 296 more". Free it with g_free. */
static char *list_names(const json_t *names)
{
    GString *text = g_string_new(NULL);
    size_t count = json_array_size(names);
    for (size_t i = 0; i < MIN(count, MOST_NAMES); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               json_string_value(json_array_get(names, i)));
    if (count > MOST_NAMES)
        g_string_append_printf(text, " and %zu more", count - MOST_NAMES);
    return g_string_free(text, false);
}

static void draw_standing(const json_t *seats, Side side, ScgLinePrinter print)
{
    g_autoptr(json_t) standing = json_array();
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(seats); i++) {
        const json_t *seat = json_array_get(seats, i);
        const char *state = scg_text_at(seat, "state");
        if (!g_str_equal(scg_text_at(seat, "side"), side.role))
            continue;
        count++;
        if (g_str_equal(state, "standing") || g_str_equal(state, "waiting"))
            json_array_append(standing, json_object_get(seat, "scholar"));
    }
    size_t left = json_array_size(standing);
    /* A lone expert among hundreds must not round down to an empty bar. */
    double share = left > 0 ? MAX((double)left / (double)count, 1.0 / BAR_WIDTH) : 0;
    g_autofree char *bar = scg_bar(share, BAR_WIDTH);
    g_autofree char *names = list_names(standing);
    print("  %-5s  %s  %zu of %zu standing%s%s", side.says, bar, left, count, left > 0 ? ": " : "",
          names);
}

/* The names of the other side's seats that are out, by the scholar who dealt their last loss. */
static json_t *fallen_by_victor(const json_t *seats, Side side)
{
    json_t *fallen = json_object();
    for (size_t i = 0; i < json_array_size(seats); i++) {
        const json_t *seat = json_array_get(seats, i);
        const char *victor = scg_text_at(seat, "lost_to");
        if (g_str_equal(scg_text_at(seat, "side"), side.role) ||
            !g_str_equal(scg_text_at(seat, "state"), "out"))
            continue;
        if (json_object_get(fallen, victor) == NULL)
            json_object_set_new(fallen, victor, json_array());
        json_array_append(json_object_get(fallen, victor), json_object_get(seat, "scholar"));
    }
    return fallen;
}

static void draw_falls(const json_t *seats, Side side, ScgLinePrinter print)
{
    g_autoptr(json_t) fallen = fallen_by_victor(seats, side);
    for (int shown = 0; shown < MOST_VICTORS && json_object_size(fallen) > 0; shown++) {
        const char *victor, *best = NULL;
        json_t *names, *most = NULL;
        json_object_foreach(fallen, victor, names)
        {
            if (json_array_size(names) > json_array_size(most)) {
                best = victor;
                most = names;
            }
        }
        g_autofree char *listed = list_names(most);
        print("           %s put out %s", best, listed);
        json_object_del(fallen, best);
    }
    if (json_object_size(fallen) > 0)
        print("           and %zu more put out the rest", json_object_size(fallen));
}

void scg_draw_settling(ScgClient *client, const char *lab, const char *claim, json_int_t tournament,
                       ScgLinePrinter print)
{
    g_autofree char *id = g_strdup_printf("%lld", tournament);
    g_autoptr(json_t) settling =
        scg_client_get(client, SCG_PATH("/labs/{}/claims/{}/settlings/{}", lab, claim, id), NULL);
    if (settling == NULL)
        return;
    g_autofree char *outcome = scg_settling_words(settling);
    print("\nThe %s in tournament %s: %s.",
          scg_json_string(settling, "challenger") != NULL ? "challenge" : "settling", id, outcome);
    const json_t *seats = json_object_get(settling, "seats");
    for (size_t i = 0; json_array_size(seats) > 0 && i < G_N_ELEMENTS(SIDES); i++) {
        draw_standing(seats, SIDES[i], print);
        draw_falls(seats, SIDES[i], print);
    }
}

#include "cli/output/derived_verdict.h"

#include "cli/client/fields.h"
#include "cli/output/status_words.h"

/* The word that goes before "true" or "false". */
static const char *grounds_word(const json_t *held)
{
    const char *grounds = scg_json_string(held, "grounds");
    if (grounds == NULL)
        return "conditionally";
    if (g_str_equal(grounds, "belief"))
        return "believed";
    return g_str_equal(grounds, "proof") ? "proved" : "settled";
}

/* Names the first reduction that keeps the verdict from being stronger, if one does. */
static void add_weakest_step(GString *words, const json_t *verdict)
{
    const char *grounds = scg_text_at(verdict, "grounds");
    const json_t *path = json_object_get(verdict, "path");
    for (size_t i = 0; i < json_array_size(path) && !g_str_equal(grounds, "proof"); i++) {
        const json_t *step = json_array_get(path, i);
        if (!g_str_equal(scg_text_at(step, "grounds"), grounds))
            continue;
        const char *name = scg_text_at(step, "reduction");
        if (*grounds != '\0')
            g_string_append_printf(words, "; %s is itself only %s", name, grounds_word(step));
        else
            g_string_append_printf(words, "; but %s is %s, and may be wrong", name,
                                   g_str_equal(scg_text_at(step, "status"), "disputed")
                                       ? "disputed"
                                       : "not established");
        return;
    }
}

char *scg_derived_verdict_words(const json_t *verdict)
{
    const json_t *origin = json_object_get(verdict, "origin");
    const json_t *path = json_object_get(verdict, "path");
    const char *truth = scg_true_at(verdict, "truth") ? "true" : "false";
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%s %s, from a %s-%s claim of %s", grounds_word(verdict), truth,
                    grounds_word(origin), truth, scg_text_at(origin, "lab"));
    for (size_t i = 0; i < json_array_size(path); i++)
        g_string_append_printf(words, "%s%s", i == 0 ? " by " : ", ",
                               scg_text_at(json_array_get(path, i), "reduction"));
    g_autofree char *outside = scg_outside_words(verdict);
    if (outside != NULL)
        g_string_append_printf(words, ", %s", outside);
    add_weakest_step(words, verdict);
    if (scg_true_at(verdict, "contradicted"))
        g_string_append(words, "; another chain gives the opposite");
    return g_string_free(words, false);
}

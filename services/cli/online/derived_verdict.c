#include "cli/online/derived_verdict.h"

#include "cli/online/fields.h"

char *scg_derived_verdict_words(const json_t *verdict)
{
    const json_t *origin = json_object_get(verdict, "origin");
    const json_t *path = json_object_get(verdict, "path");
    GString *words = g_string_new(scg_true_at(verdict, "truth") ? "true" : "false");
    g_string_append_printf(words, ", from a %s claim of %s", scg_text_at(origin, "status"),
                           scg_text_at(origin, "lab"));
    for (size_t i = 0; i < json_array_size(path); i++)
        g_string_append_printf(words, "%s%s", i == 0 ? " by " : ", ",
                               scg_text_at(json_array_get(path, i), "reduction"));
    if (scg_true_at(verdict, "contradicted"))
        g_string_append(words, "; but another chain gives the opposite");
    return g_string_free(words, false);
}

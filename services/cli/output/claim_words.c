#include "cli/output/claim_words.h"

#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "value/json.h"

enum { VALUE_WIDTH = 40, HASH_DIGITS = 6 };

struct ScgClaimWords {
    ScgClient *client;
    json_t *names;     /* {LAB: {HASH: NAME or null, "listed": BOOL}} */
    json_t *summaries; /* {HASH: TEXT}, of large values */
};

ScgClaimWords *scg_claim_words_new(ScgClient *client)
{
    ScgClaimWords *words = g_new(ScgClaimWords, 1);
    *words = (ScgClaimWords){.client = client, .names = json_object(), .summaries = json_object()};
    return words;
}

void scg_claim_words_free(ScgClaimWords *words)
{
    if (words == NULL)
        return;
    json_decref(words->names);
    json_decref(words->summaries);
    g_free(words);
}

static void keep_name(json_t *label, void *names)
{
    json_object_set(names, scg_text_at(label, "hash"), json_object_get(label, "name"));
}

/* Only a lab's owner may list its labels, which spares a request for each value. */
static const char *name_of(ScgClaimWords *words, const char *lab, const ScgHash *hash)
{
    json_t *names = json_object_get(words->names, lab);
    if (names == NULL) {
        names = json_object();
        json_object_set_new_nocheck(words->names, lab, names);
        bool listed = scg_client_visit(words->client, SCG_PATH("/labs/{}/labels", lab), "labels",
                                       keep_name, names, NULL);
        json_object_set_new(names, "listed", json_boolean(listed));
    }
    if (!scg_true_at(names, "listed") && json_object_get(names, hash->text) == NULL) {
        g_autoptr(json_t) label =
            scg_client_get(words->client, SCG_PATH("/labs/{}/labels/{}", lab, hash->text), NULL);
        json_object_set(names, hash->text,
                        label != NULL ? json_object_get(label, "name") : json_null());
    }
    return scg_json_string(names, hash->text);
}

/* The size of a graph or a formula; NULL for anything else. */
static char *summarise_structure(const json_t *value)
{
    static const struct {
        const char *number, *numbered, *array, *member;
    } shapes[] = {{"nodes", "node", "edges", "edge"},
                  {"variables", "variable", "clauses", "clause"}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const json_t *array = json_object_get(value, shapes[i].array);
        if (!json_is_integer(json_object_get(value, shapes[i].number)) || !json_is_array(array))
            continue;
        json_int_t number = scg_int_at(value, shapes[i].number);
        json_int_t members = (json_int_t)json_array_size(array);
        return g_strdup_printf("%lld %s%s, %lld %s%s", number, shapes[i].numbered,
                               scg_plural(number), members, shapes[i].member, scg_plural(members));
    }
    return NULL;
}

static char *summarise_large(ScgClaimWords *words, json_t *reference, const ScgHash *hash)
{
    const char *known = scg_json_string(words->summaries, hash->text);
    if (known != NULL)
        return g_strdup(known);
    g_autoptr(json_t) value = scg_fetch_value(words->client, reference, NULL);
    char *summary = summarise_structure(value);
    if (summary == NULL && json_is_array(value))
        summary = g_strdup_printf("%zu members", json_array_size(value));
    else if (summary == NULL && json_is_string(value))
        summary = g_strdup_printf("%zu bytes of text", json_string_length(value));
    else if (summary == NULL)
        summary = g_strdup("a large value");
    json_object_set_new(words->summaries, hash->text, json_string(summary));
    return summary;
}

static void write_value(ScgClaimWords *words, const char *lab, json_t *value, GString *out)
{
    ScgHash hash = scg_hash_of_value(value);
    g_autofree char *summary = scg_json_value_reference(value) != NULL
                                   ? summarise_large(words, value, &hash)
                                   : summarise_structure(value);
    const char *name = summary != NULL ? name_of(words, lab, &hash) : NULL;
    if (name != NULL) {
        g_string_append_printf(out, "%s [%s]", name, summary);
    } else if (summary != NULL) {
        g_string_append_printf(out, "#%.*s [%s]", HASH_DIGITS, hash.text, summary);
    } else {
        g_autoptr(ScgValue) plain = scg_value_from_json(value, NULL);
        g_autofree char *text = plain != NULL ? scg_value_describe(plain, VALUE_WIDTH) : NULL;
        g_string_append(out, text != NULL ? text : "?");
    }
}

char *scg_claim_in_words(ScgClaimWords *words, const char *lab, const json_t *claim)
{
    if (!json_is_object(claim))
        return g_strdup("no claim");
    GString *out = g_string_new(scg_text_at(claim, "family"));
    json_t *params = json_object_get(claim, "params");
    const char *separator = "(";
    const char *name;
    json_t *value;
    json_object_foreach(params, name, value)
    {
        g_string_append_printf(out, "%s%s = ", separator, name);
        write_value(words, lab, value, out);
        separator = ", ";
    }
    if (json_object_size(params) > 0)
        g_string_append_c(out, ')');
    return g_string_free(out, false);
}

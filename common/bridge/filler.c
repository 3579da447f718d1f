#include "bridge/filler.h"

#include "base/hash.h"

#include <stdbool.h>

enum { MAX_CACHED_BYTES = 128 << 20, HASH_LENGTH = sizeof(ScgHash) - 1 };

/* Inside a string the quotes would be escaped, so this cannot be matched by mistake. */
static const char OPENING[] = "{\"$value\":\"";
static const char CLOSING[] = "\"}";

struct ScgFiller {
    ScgValueFetcher fetch;
    void *data;
    GHashTable *texts; /* by hash */
    size_t bytes;
};

ScgFiller *scg_filler_new(ScgValueFetcher fetch, void *data)
{
    ScgFiller *filler = g_new(ScgFiller, 1);
    *filler =
        (ScgFiller){fetch, data, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), 0};
    return filler;
}

void scg_filler_free(ScgFiller *filler)
{
    if (filler == NULL)
        return;
    g_hash_table_unref(filler->texts);
    g_free(filler);
}

static const char *text_of(ScgFiller *filler, const char *hash, GError **error)
{
    char *text = g_hash_table_lookup(filler->texts, hash);
    if (text != NULL || (text = filler->fetch(filler->data, hash, error)) == NULL)
        return text;
    if (filler->bytes > MAX_CACHED_BYTES) {
        g_hash_table_remove_all(filler->texts);
        filler->bytes = 0;
    }
    filler->bytes += strlen(text);
    g_hash_table_insert(filler->texts, g_strdup(hash), text);
    return text;
}

char *scg_filler_fill(ScgFiller *filler, const char *json, GError **error)
{
    g_autoptr(GString) filled = g_string_new(NULL);
    for (const char *found; (found = strstr(json, OPENING)) != NULL;) {
        const char *digits = found + strlen(OPENING);
        bool is_reference = strspn(digits, "0123456789abcdef") == HASH_LENGTH &&
                            g_str_has_prefix(digits + HASH_LENGTH, CLOSING);
        g_autofree char *hash = is_reference ? g_strndup(digits, HASH_LENGTH) : NULL;
        const char *text = is_reference ? text_of(filler, hash, error) : OPENING;
        if (text == NULL)
            return NULL;
        g_string_append_len(filled, json, found - json);
        g_string_append(filled, text);
        json = is_reference ? digits + HASH_LENGTH + strlen(CLOSING) : digits;
    }
    g_string_append(filled, json);
    return g_string_free(g_steal_pointer(&filled), false);
}

#include "externs/book.h"

#include "base/error.h"
#include "value/json.h"

enum { MAX_BOOK_MB = 256, ENTRY_OVERHEAD_BYTES = 256 };

typedef struct {
    char *key;       /* the entry's text, up to its outcome */
    ScgValue *value; /* or else: */
    char *error;
    bool is_on_page;
} Entry;

struct ScgCallBook {
    ScgHost host;
    const ScgHost *local;
    ScgCaller caller;
    void *data;
    GHashTable *entries; /* by key */
    GPtrArray *page;     /* borrows */
    size_t bytes;
};

static void entry_free(void *data)
{
    Entry *entry = data;
    g_free(entry->key);
    scg_value_unref(entry->value);
    g_free(entry->error);
    g_free(entry);
}

/* Takes `value`. */
static Entry *add_entry(ScgCallBook *book, const char *key, ScgValue *value, const char *error)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){g_strdup(key), value, g_strdup(error), false};
    g_hash_table_replace(book->entries, entry->key, entry);
    book->bytes += ENTRY_OVERHEAD_BYTES + (value != NULL ? scg_value_weight(value) : strlen(error));
    return entry;
}

/* The grammar lets none of the three hold a character that needs an escape. */
static char *key_of(const char *offer, const char *name, const char *hash)
{
    return g_strdup_printf("{\"offer\":\"%s\",\"name\":\"%s\",\"args\":\"%s\",", offer, name, hash);
}

static ScgHash hash_arguments(const ScgValue *arguments)
{
    g_autoptr(GString) text = g_string_new("[");
    for (size_t i = 0; i < scg_value_count(arguments); i++)
        scg_value_write_brief(scg_value_at(arguments, i), g_string_append(text, i > 0 ? "," : ""),
                              NULL);
    g_string_append_c(text, ']');
    return scg_hash(text->str, text->len);
}

static Entry *ask_worker(ScgCallBook *book, const char *key, const ScgCall *call, GError **error)
{
    if (book->caller == NULL)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE,
                             "no result of %s from \"%s\" is stored for these arguments",
                             call->name, call->offer);
    if (book->bytes >> 20 >= MAX_BOOK_MB)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE,
                             "the results of workers' externs have filled %d MB", MAX_BOOK_MB);
    g_autoptr(GError) problem = NULL;
    ScgValue *value = book->caller(book->data, call, &problem);
    if (value != NULL || problem->code == SCG_ERROR_CRASHED)
        return add_entry(book, key, value, value == NULL ? problem->message : NULL);
    g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}

static ScgValue *look_up(ScgCallBook *book, const ScgCall *call, GError **error)
{
    g_autofree char *key = key_of(call->offer, call->name, hash_arguments(call->arguments).text);
    Entry *entry = g_hash_table_lookup(book->entries, key);
    if (entry == NULL && (entry = ask_worker(book, key, call, error)) == NULL)
        return NULL;
    if (!entry->is_on_page)
        g_ptr_array_add(book->page, entry);
    entry->is_on_page = true;
    if (entry->value != NULL)
        return scg_value_ref(entry->value);
    return scg_fail_null(error, SCG_ERROR_CRASHED, "%s from \"%s\" failed: %s", call->name,
                         call->offer, entry->error);
}

static ScgValue *call_extern(void *data, const ScgLab *lab, const char *name, ScgValue *arguments,
                             GError **error)
{
    ScgCallBook *book = data;
    ScgCall call = {scg_lab_extern_offer(lab, name), name, arguments,
                    scg_lab_settings(lab)->extern_time_ms};
    if (call.offer != NULL)
        return look_up(book, &call, error);
    if (book->local == NULL)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE, "%s cannot be run here", name);
    return book->local->call_extern(book->local->data, lab, name, arguments, error);
}

static ScgValue *run_algo(void *data, const ScgLab *lab, ScgValue *algo, ScgValue *input,
                          gint64 *steps, GError **error)
{
    const ScgHost *local = ((ScgCallBook *)data)->local;
    return local->run_algo(local->data, lab, algo, input, steps, error);
}

ScgCallBook *scg_call_book_new(const ScgHost *local, ScgCaller caller, void *data)
{
    ScgCallBook *book = g_new(ScgCallBook, 1);
    *book =
        (ScgCallBook){.host = {call_extern, local != NULL ? run_algo : NULL, book},
                      .local = local,
                      .caller = caller,
                      .data = data,
                      .entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free),
                      .page = g_ptr_array_new()};
    return book;
}

void scg_call_book_free(ScgCallBook *book)
{
    if (book == NULL)
        return;
    g_ptr_array_unref(book->page);
    g_hash_table_unref(book->entries);
    g_free(book);
}

const ScgHost *scg_call_book_host(ScgCallBook *book)
{
    return &book->host;
}

static bool load_entry(ScgCallBook *book, const json_t *entry)
{
    const char *offer = scg_json_string(entry, "offer");
    const char *name = scg_json_string(entry, "name");
    const char *hash = scg_json_string(entry, "args");
    const char *error = scg_json_string(entry, "error");
    const json_t *json = json_object_get(entry, "value");
    if (offer == NULL || name == NULL || hash == NULL || (json == NULL) == (error == NULL))
        return false;
    ScgValue *value = json != NULL ? scg_value_from_json(json, NULL) : NULL;
    g_autofree char *key = key_of(offer, name, hash);
    return (value != NULL || error != NULL) && add_entry(book, key, value, error) != NULL;
}

bool scg_call_book_load(ScgCallBook *book, const char *page, size_t size, GError **error)
{
    g_ptr_array_set_size(book->page, 0);
    g_hash_table_remove_all(book->entries);
    book->bytes = 0;
    g_autoptr(json_t) entries = size > 0 ? scg_json_parse(page, size, NULL) : json_array();
    bool readable = json_is_array(entries);
    for (size_t i = 0; readable && i < json_array_size(entries); i++)
        readable = load_entry(book, json_array_get(entries, i));
    return readable ||
           scg_fail(error, SCG_ERROR_INVALID,
                    "the externs' results are not a JSON array of {offer, name, args, value}");
}

char *scg_call_book_take_page(ScgCallBook *book)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < book->page->len; i++) {
        Entry *entry = book->page->pdata[i];
        entry->is_on_page = false;
        g_autoptr(ScgValue) outcome =
            entry->value != NULL ? scg_value_ref(entry->value) : scg_value_string(entry->error);
        g_string_append_printf(text, "%c%s\"%s\":", i == 0 ? '[' : ',', entry->key,
                               entry->value != NULL ? "value" : "error");
        scg_value_write(outcome, text);
        g_string_append(text, i + 1 < book->page->len ? "}" : "}]");
    }
    g_ptr_array_set_size(book->page, 0);
    return g_string_free(text, false);
}

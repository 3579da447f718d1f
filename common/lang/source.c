#include "lang/source.h"

#include <string.h>

#include "lang/parse/lexer.h"
#include "lang/program.h"

#define MAX_CLAIMS_BYTES ((size_t)256 << 10) /* of lab.scg */
#define MAX_FILE_BYTES ((size_t)4 << 20)
#define MAX_LAB_BYTES ((size_t)16 << 20)
#define MAX_FILES 1000
#define BUNDLE_FORMAT 1
#define BOM "\xEF\xBB\xBF"

/* In byte order, as canonical JSON has its keys. */
static const char *const BUNDLED[] = {"cim.lua", "lab.conf", "lab.scg", "model.lua"};

struct ScgSource {
    char *name;
    GHashTable *files;
    size_t bytes;
    GPtrArray *imports; /* sorted by name */
};

ScgSource *scg_source_new(const char *name)
{
    ScgSource *source = g_new(ScgSource, 1);
    *source = (ScgSource){g_utf8_make_valid(name, -1),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), 0,
                          g_ptr_array_new_with_free_func((GDestroyNotify)scg_source_free)};
    return source;
}

void scg_source_free(ScgSource *source)
{
    if (source == NULL)
        return;
    g_free(source->name);
    g_hash_table_unref(source->files);
    g_ptr_array_unref(source->imports);
    g_free(source);
}

const char *scg_source_name(const ScgSource *source)
{
    return source->name;
}

static bool stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    const char *const *names = (const char *const *)parts;
    return *path != '\0' && g_utf8_validate(path, -1, NULL) && strchr(path, '\\') == NULL &&
           !g_strv_contains(names, "") && !g_strv_contains(names, ".") &&
           !g_strv_contains(names, "..");
}

static char *with_plain_lines(const char *text, size_t size)
{
    size_t start = size >= strlen(BOM) && memcmp(text, BOM, strlen(BOM)) == 0 ? strlen(BOM) : 0;
    GString *plain = g_string_sized_new(size);
    for (size_t i = start; i < size; i++)
        if (text[i] != '\r' || i + 1 == size || text[i + 1] != '\n')
            g_string_append_c(plain, text[i] == '\r' ? '\n' : text[i]);
    return g_string_free(plain, false);
}

bool scg_source_add_file(ScgSource *source, const char *path, const char *text, size_t size,
                         GError **error)
{
    if (!stays_inside(path)) {
        g_autofree char *shown = g_strescape(path, NULL);
        return scg_fail(error, SCG_ERROR_INVALID, "\"%s\" is not a path inside the lab's folder",
                        shown);
    }
    size_t limit = g_str_equal(path, "lab.scg") ? MAX_CLAIMS_BYTES : MAX_FILE_BYTES;
    if (size > limit)
        return scg_fail(error, SCG_ERROR_LIMIT,
                        "%s is larger than %zu KiB; pass large data as a parameter", path,
                        limit >> 10);
    if (source->bytes + size > MAX_LAB_BYTES || g_hash_table_size(source->files) >= MAX_FILES)
        return scg_fail(error, SCG_ERROR_LIMIT,
                        "with %s the lab has more than %zu MiB or %d files; leave some out", path,
                        MAX_LAB_BYTES >> 20, MAX_FILES);
    const char *bad;
    if (size > 0 && !g_utf8_validate_len(text, size, &bad)) {
        int line = 1;
        for (const char *next = text; next < bad; next++)
            line += *next == '\n';
        return scg_fail(error, SCG_ERROR_INVALID, "%s:%d: this is not UTF-8 text; save it as UTF-8",
                        path, line);
    }
    source->bytes += size;
    g_hash_table_insert(source->files, g_strdup(path), with_plain_lines(text, size));
    return true;
}

const char *scg_source_file(const ScgSource *source, const char *path)
{
    return g_hash_table_lookup(source->files, path);
}

char **scg_source_paths(const ScgSource *source)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(source->files), (GCompareFunc)strcmp);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const GList *path = paths; path != NULL; path = path->next)
        g_strv_builder_add(builder, path->data);
    return g_strv_builder_end(builder);
}

char **scg_source_import_names(const ScgSource *source)
{
    const char *text = scg_source_file(source, "lab.scg");
    g_autoptr(Arena) arena = scg_arena_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Token *token = scg_lex(arena, text != NULL ? text : ""); token->kind != TOKEN_END;
         token++)
        if (scg_token_is(token, "import") && token[1].kind == TOKEN_STRING &&
            g_hash_table_add(seen, (char *)token[1].text))
            g_strv_builder_add(builder, token[1].text);
    return g_strv_builder_end(builder);
}

void scg_source_attach(ScgSource *source, ScgSource *imported)
{
    guint index = 0;
    while (index < source->imports->len &&
           strcmp(scg_source_name(source->imports->pdata[index]), imported->name) < 0)
        index++;
    if (scg_source_import(source, imported->name) != NULL)
        g_ptr_array_remove_index(source->imports, index);
    g_ptr_array_insert(source->imports, (int)index, imported);
}

const ScgSource *scg_source_import(const ScgSource *source, const char *name)
{
    for (guint i = 0; i < source->imports->len; i++)
        if (g_str_equal(scg_source_name(source->imports->pdata[i]), name))
            return source->imports->pdata[i];
    return NULL;
}

static json_t *bundle_json(const ScgSource *source)
{
    json_t *files = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(BUNDLED); i++)
        if (scg_source_file(source, BUNDLED[i]) != NULL)
            json_object_set_new(files, BUNDLED[i],
                                json_string(scg_source_file(source, BUNDLED[i])));
    json_t *imports = json_array();
    for (guint i = 0; i < source->imports->len; i++)
        json_array_append_new(imports, bundle_json(source->imports->pdata[i]));
    return json_pack("{so si so ss}", "files", files, "format", BUNDLE_FORMAT, "imports", imports,
                     "name", source->name);
}

char *scg_source_bundle(const ScgSource *source)
{
    g_autoptr(json_t) json = bundle_json(source);
    return scg_json_text(json);
}

static ScgSource *source_from_json(json_t *json, GError **error)
{
    json_t *files = json_object_get(json, "files");
    json_t *imports = json_object_get(json, "imports");
    const char *name = scg_json_string(json, "name");
    if (!json_is_object(files) || !json_is_array(imports) || name == NULL ||
        json_integer_value(json_object_get(json, "format")) != BUNDLE_FORMAT)
        return scg_fail_null(error, SCG_ERROR_INVALID, "this is not a lab's bundle of format %d",
                             BUNDLE_FORMAT);
    g_autoptr(ScgSource) source = scg_source_new(name);
    const char *path;
    json_t *member;
    json_object_foreach(files, path, member)
    {
        if (!json_is_string(member))
            return scg_fail_null(error, SCG_ERROR_INVALID, "a file in the bundle is not a string");
        if (!scg_source_add_file(source, path, json_string_value(member),
                                 json_string_length(member), error))
            return NULL;
    }
    for (size_t i = 0; i < json_array_size(imports); i++) {
        ScgSource *imported = source_from_json(json_array_get(imports, i), error);
        if (imported == NULL)
            return NULL;
        scg_source_attach(source, imported);
    }
    return g_steal_pointer(&source);
}

ScgSource *scg_source_from_bundle(const char *text, size_t size, GError **error)
{
    g_autoptr(json_t) json = scg_json_parse(text, size, error);
    return json != NULL ? source_from_json(json, error) : NULL;
}

#include "base/error.h"
#include "base/text.h"
#include "skeleton/language.h"

typedef enum { PYTHON, JS, LUA, C, LANGUAGES } Column;

/* By the word with which a type starts. A %s stands for the type of a list's or set's members. */
static const struct {
    const char *start;
    const char *in[LANGUAGES];
    const char *c_reader;
} TYPES[] = {
    {"bool", {"bool", "boolean", "boolean", "bool "}, "json_is_true"},
    {"int", {"int", "number", "integer", "json_int_t "}, "json_integer_value"},
    {"real", {"float", "number", "number", "double "}, "json_number_value"},
    {"string", {"str", "string", "string", "const char *"}, "json_string_value"},
    {"algo", {"str", "string", "string", "const char *"}, "json_string_value"},
    {"list<", {"list[%s]", "%s[]", "%s[]", "const json_t *"}, NULL},
    {"set<", {"list[%s]", "%s[]", "%s[]", "const json_t *"}, NULL},
    {"digraph", {"Graph", "Graph", "Graph", "const json_t *"}, NULL},
    {"graph", {"Graph", "Graph", "Graph", "const json_t *"}, NULL},
    {"dag", {"Graph", "Graph", "Graph", "const json_t *"}, NULL},
    {"cnf", {"Formula", "Formula", "Formula", "const json_t *"}, NULL},
    {"qbf", {"Formula", "Formula", "Formula", "const json_t *"}, NULL},
    {"{", {"dict[str, Any]", "Object", "table", "const json_t *"}, NULL},
    {"", {"Any", "any", "any", "const json_t *"}, NULL},
};

static size_t row_of(const char *type)
{
    size_t row = 0;
    while (!g_str_has_prefix(type != NULL ? type : "", TYPES[row].start))
        row++;
    return row;
}

static void write_type(GString *out, const char *type, Column column)
{
    size_t row = row_of(type);
    const char *spelling = TYPES[row].in[column];
    const char *gap = strstr(spelling, "%s");
    g_string_append_len(out, spelling, gap != NULL ? gap - spelling : -1);
    if (gap != NULL) {
        write_type(out, type + strlen(TYPES[row].start), column);
        g_string_append(out, gap + strlen("%s"));
    }
}

/* Appends `pattern` for each argument, with its name for $n, its key for $k and its type for $t. */
static void write_arguments(GString *out, const ScgHandler *handler, const char *pattern,
                            Column column)
{
    for (guint i = 0; i < handler->arguments->len; i++) {
        const ScgArgument *argument = &g_array_index(handler->arguments, ScgArgument, i);
        for (const char *next = pattern; *next != '\0'; next++) {
            if (*next != '$')
                g_string_append_c(out, *next);
            else if (*++next == 't')
                write_type(out, argument->type, column);
            else
                g_string_append(out, *next == 'n' ? argument->name : argument->key);
        }
    }
}

static void write_comment(GString *out, const ScgHandler *handler, const char *lead)
{
    for (guint i = 0; i < handler->comment->len; i++) {
        g_autofree char *line = g_strconcat(lead, handler->comment->pdata[i], NULL);
        g_string_append_printf(out, "%s\n", g_strchomp(line));
    }
}

static void python_function(GString *out, const ScgHandler *handler)
{
    write_comment(out, handler, "# ");
    g_string_append_printf(out, "def %s(p: Prompt", handler->name);
    write_arguments(out, handler, ", $n: $t", PYTHON);
    g_string_append(out, ") -> ");
    write_type(out, handler->type, PYTHON);
    g_string_append(out, ":\n    return RANDOM\n\n\n");
}

static void python_entry(GString *out, const ScgHandler *handler)
{
    g_string_append_printf(out, "    \"%s\": lambda p, b: %s(p", handler->place, handler->name);
    write_arguments(out, handler, ", b.get(\"$k\")", PYTHON);
    g_string_append(out, "),\n");
}

static void js_function(GString *out, const ScgHandler *handler)
{
    g_string_append(out, "/**\n");
    write_comment(out, handler, " * ");
    g_string_append(out, " * @param {Prompt} p\n");
    write_arguments(out, handler, " * @param {$t} $n\n", JS);
    g_string_append(out, " * @returns {");
    write_type(out, handler->type, JS);
    g_string_append_printf(out, "}\n */\nfunction %s(p", handler->name);
    write_arguments(out, handler, ", $n", JS);
    g_string_append(out, ") {\n  return RANDOM;\n}\n\n");
}

static void js_entry(GString *out, const ScgHandler *handler)
{
    g_string_append_printf(out, "  \"%s\": (p, b) => %s(p", handler->place, handler->name);
    write_arguments(out, handler, ", b.$k", JS);
    g_string_append(out, "),\n");
}

static void lua_function(GString *out, const ScgHandler *handler)
{
    write_comment(out, handler, "-- ");
    g_string_append(out, "---@param p Prompt\n");
    write_arguments(out, handler, "---@param $n $t\n", LUA);
    g_string_append(out, "---@return ");
    write_type(out, handler->type, LUA);
    g_string_append_printf(out, "\nlocal function %s(p", handler->name);
    write_arguments(out, handler, ", $n", LUA);
    g_string_append(out, ")\n  return RANDOM\nend\n\n");
}

static void lua_entry(GString *out, const ScgHandler *handler)
{
    g_string_append_printf(out, "  [\"%s\"] = function(p) return %s(p", handler->place,
                           handler->name);
    write_arguments(out, handler, ", p.bindings[\"$k\"]", LUA);
    g_string_append(out, ") end,\n");
}

static void c_function(GString *out, const ScgHandler *handler)
{
    g_string_append(out, "/*\n");
    write_comment(out, handler, " * ");
    g_string_append_printf(out, " */\nstatic json_t *%s(const json_t *p", handler->name);
    write_arguments(out, handler, ", $t$n", C);
    g_string_append(out, ")\n{\n    return RANDOM;\n}\n\n");
}

static void c_entry(GString *out, const ScgHandler *handler)
{
    g_string_append_printf(out, "    if (strcmp(place, \"%s\") == 0)\n        return %s(p",
                           handler->place, handler->name);
    for (guint i = 0; i < handler->arguments->len; i++) {
        const ScgArgument *argument = &g_array_index(handler->arguments, ScgArgument, i);
        const char *reader = TYPES[row_of(argument->type)].c_reader;
        if (reader != NULL)
            g_string_append_printf(out, ", %s(BINDING(\"%s\"))", reader, argument->key);
        else
            g_string_append_printf(out, ", BINDING(\"%s\")", argument->key);
    }
    g_string_append(out, ");\n");
}

static const ScgLanguage ALL[] = {
    {"lua", "avatar.lua", NULL, lua_function, lua_entry},
    {"python", "avatar.py", "python3 @avatar.py", python_function, python_entry},
    {"c", "avatar.c", "cc -O2 -o @avatar @avatar.c -ljansson -lm && @./avatar", c_function,
     c_entry},
    {"js", "avatar.js", "node @avatar.js", js_function, js_entry},
};

const ScgLanguage *scg_language_find(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++)
        if (name != NULL && g_ascii_strcasecmp(name, ALL[i].name) == 0)
            return &ALL[i];
    return scg_fail_null(error, SCG_ERROR_USAGE, "give --lang lua, python, c or js");
}

const char *scg_language_file(const ScgLanguage *language)
{
    return language->file;
}

char *scg_language_command(const ScgLanguage *language, const char *folder)
{
    if (language->command == NULL)
        return NULL;
    g_autofree char *word = folder != NULL ? scg_shell_word(folder) : NULL;
    g_autofree char *lead = folder != NULL ? g_build_filename(word, "/", NULL) : g_strdup("");
    GString *command = g_string_new(language->command);
    if (folder != NULL)
        g_string_replace(command, "@./", "@", 0);
    g_string_replace(command, "@", lead, 0);
    return g_string_free(command, false);
}

#include "base/paths.h"
#include "base/text.h"
#include "skeleton/language.h"

/* Words that one of the languages, or one of the templates, has a use for. */
static const char RESERVED[] =
    " Any BINDING Callable False Formula Graph HANDLERS NULL None Prompt RANDOM True answer"
    " arguments as assert async auto await bool break case catch char class const continue"
    " debugger def default del delete do double elif else elseif end enum eval except export"
    " extends extern false finally float for from function global goto handlers if implements"
    " import in inline instanceof int interface is json lambda let local long main new nil"
    " nonlocal null p package pass private protected public raise register repeat require restrict"
    " return scg short signed sizeof static struct super switch sys then this throw true try"
    " typedef typeof union unsigned until var void volatile while with yield ";

typedef struct {
    const ScgLanguage *language;
    GString *functions;
    GString *table;
    GHashTable *places; /* that have a function */
    GHashTable *names;  /* of those functions */
} Writer;

static void argument_clear(void *argument)
{
    g_free(((ScgArgument *)argument)->name);
}

static ScgHandler handler_new(const char *place, const char *type)
{
    ScgHandler handler = {.place = place,
                          .comment = g_ptr_array_new_with_free_func(g_free),
                          .arguments = g_array_new(false, false, sizeof(ScgArgument)),
                          .type = type};
    g_array_set_clear_func(handler.arguments, argument_clear);
    return handler;
}

/* A lab's text is someone else's: it must not be able to end the comment. */
G_GNUC_PRINTF(2, 3)
static void explain(ScgHandler *handler, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) text = g_string_new(raw);
    g_string_replace(text, "*/", "* /", 0);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        g_ptr_array_add(handler->comment, scg_text_inert(*line, true));
}

/* "MinBasisSize.k" becomes "min_basis_size_k", with a tail if that is taken. */
static char *function_name(Writer *writer, const char *place)
{
    GString *name = g_string_new(NULL);
    for (const char *next = place; *next != '\0'; next++) {
        if (next > place && g_ascii_isupper(*next) && g_ascii_islower(next[-1]))
            g_string_append_c(name, '_');
        g_string_append_c(name, g_ascii_isalnum(*next) ? g_ascii_tolower(*next) : '_');
    }
    while (g_hash_table_contains(writer->names, name->str))
        g_string_append_c(name, '_');
    g_hash_table_add(writer->names, name->str);
    return g_string_free(name, false);
}

/* Takes `handler`. */
static void write_handler(Writer *writer, ScgHandler handler)
{
    handler.name = function_name(writer, handler.place);
    writer->language->write_function(writer->functions, &handler);
    writer->language->write_entry(writer->table, &handler);
    g_ptr_array_unref(handler.comment);
    g_array_unref(handler.arguments);
}

static void write_openings(Writer *writer, const json_t *families)
{
    ScgHandler propose = handler_new("propose", "{");
    explain(&propose,
            "Pick a claim of the prompt's `family`: return, by name, each parameter that\n"
            "is not in its `given`.");
    ScgHandler position = handler_new("position", "string");
    explain(&position, "Is the claim with the prompt's `family` and `params` true? Return\n"
                       "\"verifier\" if it is, and \"falsifier\" if not.");
    for (size_t i = 0; i < json_array_size(families); i++)
        explain(&position, "\n%s", scg_json_string(json_array_get(families, i), "text"));
    ScgHandler respond = handler_new("respond", NULL);
    explain(&respond, "Only in the binary game: return \"agree\", \"dispute\", or a record whose\n"
                      "`strengthen` holds the parameters of a stronger claim.");
    write_handler(writer, position);
    write_handler(writer, propose);
    write_handler(writer, respond);
}

static void write_point(Writer *writer, const json_t *point)
{
    const char *place = scg_json_string(point, "name");
    if (!g_hash_table_add(writer->places, (void *)place))
        return;
    const char *type = scg_json_string(point, "type");
    ScgHandler handler = handler_new(place, type != NULL ? type : "string");
    bool is_secret = json_is_true(json_object_get(point, "secret"));
    explain(&handler, "The move at %s%s.", place,
            is_secret ? ", which the opponent will not see" : "");
    if (type != NULL)
        explain(&handler, "Return one of: %s", scg_json_string(point, "expects"));
    else
        explain(&handler, "Return \"left\" or \"right\": the side on which the game goes on.");

    const json_t *bindings = json_object_get(point, "bindings");
    for (size_t i = 0; i < json_array_size(bindings); i++) {
        const json_t *binding = json_array_get(bindings, i);
        const char *key = scg_json_string(binding, "name");
        g_autofree char *word = g_strdup_printf(" %s ", key);
        ScgArgument argument = {g_strconcat(key, strstr(RESERVED, word) != NULL ? "_" : "", NULL),
                                key, scg_json_string(binding, "type")};
        g_array_append_val(handler.arguments, argument);
    }
    write_handler(writer, handler);
}

/* A line with a marker is replaced whole. */
static char *fill_template(const char *template, const char *lab, const Writer *writer)
{
    g_autofree char *name =
        g_strcanon(g_strdup(lab), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.", '-');
    g_auto(GStrv) lines = g_strsplit(template, "\n", -1);
    GString *out = g_string_new(NULL);
    for (char **line = lines; line[0] != NULL && line[1] != NULL; line++) {
        if (strstr(*line, "@FUNCTIONS@") != NULL)
            g_string_append(out, writer->functions->str);
        else if (strstr(*line, "@TABLE@") != NULL)
            g_string_append(out, writer->table->str);
        else
            g_string_append_printf(out, "%s\n", *line);
    }
    g_string_replace(out, "@LAB@", name, 1);
    return g_string_free(out, false);
}

char *scg_skeleton_write(const ScgLab *lab, const ScgLanguage *language, GError **error)
{
    g_autofree char *folder = scg_path_shared("skeletons");
    g_autofree char *path = g_strdup_printf("%s/%s.in", folder, language->file);
    g_autofree char *template = NULL;
    if (!g_file_get_contents(path, &template, NULL, error))
        return NULL;

    g_autoptr(GString) functions = g_string_new(NULL);
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Writer writer = {language, functions, table, places, names};
    g_autoptr(json_t) families = scg_lab_families_json(lab);
    write_openings(&writer, families);
    for (size_t i = 0; i < json_array_size(families); i++) {
        const json_t *points = json_object_get(json_array_get(families, i), "points");
        for (size_t j = 0; j < json_array_size(points); j++)
            write_point(&writer, json_array_get(points, j));
    }
    return fill_template(template, scg_lab_name(lab), &writer);
}

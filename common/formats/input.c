#include "formats/input.h"

#include <string.h>

/* An edge in JSON takes about this many commas and brackets. */
#define JSON_PARTS_PER_EDGE 3

/* An option other than a format or columns. */
typedef struct {
    const char *word;
    const char *title;
    size_t offset;
    int value;
} Option;

static const Option OPTIONS[] = {
    {"heading", "the first row is a heading", offsetof(ScgInput, heading), SCG_YES},
    {"no-heading", "the first row is an edge", offsetof(ScgInput, heading), SCG_NO},
    {"comments", "such lines are comments", offsetof(ScgInput, comments), SCG_YES},
    {"no-comments", "no line is a comment", offsetof(ScgInput, comments), SCG_NO},
    {"weighted", "with the weights", offsetof(ScgInput, weighted), SCG_YES},
    {"unweighted", "every edge weighs 1", offsetof(ScgInput, weighted), SCG_NO},
    {"directed", "edges run as written", offsetof(ScgInput, directed), SCG_YES},
    {"undirected", "edges run both ways", offsetof(ScgInput, directed), SCG_NO},
    {"ignore-counts", "the file is whole, and its count is wrong", offsetof(ScgInput, counts),
     SCG_NO},
    {"exact-names", "each spelling is a node of its own", offsetof(ScgInput, exact_names), SCG_YES},
    {"commas", "commas part the fields", offsetof(ScgInput, separator), ','},
    {"semicolons", "semicolons part the fields", offsetof(ScgInput, separator), ';'},
    {"bars", "bars part the fields", offsetof(ScgInput, separator), '|'},
    {"tabs", "tabs part the fields", offsetof(ScgInput, separator), '\t'},
    {"spaces", "spaces part the fields", offsetof(ScgInput, separator), ' '},
};

static const Option *find_option(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (g_ascii_strcasecmp(word, OPTIONS[i].word) == 0)
            return &OPTIONS[i];
    return NULL;
}

const ScgGraphFormat *scg_graph_format(const char *name)
{
    for (const ScgGraphFormat *format = scg_graph_formats; format->names != NULL; format++)
        if (strchr(name, ',') == NULL && scg_text_is_heading(name, format->names))
            return format;
    return NULL;
}

static bool refuse_options(const char *given, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const ScgGraphFormat *format = scg_graph_formats; format->names != NULL; format++)
        if (format->read != NULL)
            g_string_append_printf(known, "%.*s, ", (int)strcspn(format->names, "|"),
                                   format->names);
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        g_string_append_printf(known, "%s, ", OPTIONS[i].word);
    return scg_fail(error, SCG_ERROR_INVALID,
                    "\"%.48s\" is no way to read a file; there are %sand the columns FROM,TO or "
                    "FROM,TO,WEIGHT",
                    g_str_is_ascii(given) ? given : "that", known->str);
}

bool scg_input_parse_options(ScgInput *input, GError **error)
{
    const char *options = input->file->options != NULL ? input->file->options : "";
    if (!g_utf8_validate(options, -1, NULL))
        return refuse_options(options, error);
    g_auto(GStrv) words = g_strsplit(options, ":", -1);
    /* A column's heading may have a colon of its own. */
    g_autoptr(GString) columns = g_string_new(NULL);
    for (char **word = words; *word != NULL; word++) {
        const Option *option = find_option(*word);
        if (option != NULL)
            G_STRUCT_MEMBER(int, input, option->offset) = option->value;
        else if (scg_graph_format(*word) != NULL)
            input->format = scg_graph_format(*word);
        else if (**word != '\0')
            g_string_append_printf(columns, "%s%s", columns->len > 0 ? ":" : "", *word);
    }
    if (columns->len == 0)
        return true;
    input->columns = g_strsplit(columns->str, ",", -1);
    for (char **column = input->columns; *column != NULL; column++)
        g_strstrip(*column);
    guint count = g_strv_length(input->columns);
    if (input->weighted == SCG_UNSAID)
        input->weighted = count == 3 ? SCG_YES : SCG_NO;
    return count == 2 || count == 3 || refuse_options(columns->str, error);
}

void scg_input_clear(ScgInput *input)
{
    g_strfreev(input->columns);
    g_string_free(input->notes, TRUE);
}

static char *title_of(const char *option)
{
    const char *word = strrchr(option, ':') != NULL ? strrchr(option, ':') + 1 : option;
    if (find_option(word) != NULL)
        return g_strdup(find_option(word)->title);
    if (scg_graph_format(word) != NULL)
        return g_strdup(scg_graph_format(word)->title);
    g_auto(GStrv) columns = g_strsplit(word, ",", 3);
    return g_strdup_printf("edge list, from column %s to column %s%s%s", columns[0], columns[1],
                           columns[2] != NULL ? ", weights in column " : "",
                           columns[2] != NULL ? columns[2] : "");
}

bool scg_input_offer(const ScgInput *input, const char *options, GError **error)
{
    if (error == NULL)
        return false;
    const char *given = input->file->options != NULL ? input->file->options : "";
    GString *message = g_string_append(g_string_new((*error)->message), "; choose with");
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word != NULL; word++) {
        g_autofree char *format = g_strconcat(given, *given != '\0' ? ":" : "", *word, NULL);
        g_autofree char *title = title_of(*word);
        g_string_append_printf(message, "%s @FILE:%s (%s)", word > words ? " or" : "", format,
                               title);
        if (input->choices != NULL)
            json_array_append_new(input->choices,
                                  json_pack("{ssss}", "format", format, "title", title));
    }
    g_free((*error)->message);
    (*error)->message = g_string_free(message, FALSE);
    return false;
}

bool scg_input_ask(const ScgInput *input, size_t line, const char *text, const char *problem,
                   const char *options, GError **error)
{
    scg_text_refuse(line, text, problem, error);
    return scg_input_offer(input, options, error);
}

bool scg_input_check_declared(const ScgInput *input, gint64 count, const char *what, GError **error)
{
    const ScgReadLimits *limits = &input->file->limits;
    size_t most = MIN(input->file->size, limits->max_edges) + limits->max_declared;
    return count <= (gint64)most ||
           scg_fail(error, SCG_ERROR_LIMIT, "a file of this size may have %zu %s, not %ld%s", most,
                    what, count,
                    limits->advice == NULL ? "; raise SCG_MAX_DECLARED to read it" : "");
}

bool scg_input_check_count(const ScgInput *input, gint64 declared, gint64 found, const char *what,
                           GError **error)
{
    if (declared == found || input->counts == SCG_NO)
        return true;
    scg_fail(error, SCG_ERROR_INVALID, "the file declares %ld %s and has %ld%s", declared, what,
             found, found < declared ? ", so it may be cut short" : "");
    return scg_input_offer(input, "ignore-counts", error);
}

bool scg_fail_past_limit(const ScgReadLimits *limits, size_t most, const char *what,
                         const char *variable, GError **error)
{
    g_autofree char *advice = g_strdup_printf("raise %s to read it", variable);
    return scg_fail(error, SCG_ERROR_LIMIT, "the file is past the limit of %zu %s; %s", most, what,
                    limits->advice != NULL ? limits->advice : advice);
}

json_t *scg_input_json(const ScgInput *input, GError **error)
{
    const ScgReadLimits *limits = &input->file->limits;
    /* Only a gzipped file has more edges than bytes. */
    size_t parts = 0, most = MIN(limits->max_edges, input->file->size) * JSON_PARTS_PER_EDGE +
                             limits->max_declared;
    for (const char *c = input->text; *c != '\0'; c++)
        parts += *c == ',' || *c == '[' || *c == '{';
    if (parts <= most)
        return scg_json_parse(input->text, strlen(input->text), error);
    scg_fail_past_limit(limits, most, "JSON values", "SCG_MAX_EDGES", error);
    return NULL;
}

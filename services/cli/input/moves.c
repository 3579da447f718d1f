#include "cli/input/moves.h"

#include "cli/input/input.h"
#include "cli/output/output.h"

/* The type of a domain that has file formats of its own, or NULL. */
static const ScgType *file_type_of(const char *domain)
{
    static const ScgKind kinds[] = {SCG_KIND_DIGRAPH, SCG_KIND_DAG, SCG_KIND_GRAPH, SCG_KIND_CNF,
                                    SCG_KIND_QBF};
    g_autofree char *word = domain != NULL ? g_strndup(domain, strcspn(domain, " <")) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *name = scg_type_text(scg_type_basic(kinds[i]));
        if (g_strcmp0(word, name) == 0)
            return scg_type_basic(kinds[i]);
    }
    /* An algo is given as its source. */
    return g_strcmp0(word, "algo") == 0 ? scg_type_basic(SCG_KIND_STRING) : NULL;
}

static ScgValue *read_file(const ScgNodeNames *names, const char *domain, const char *given,
                           GError **error)
{
    g_autofree char *options = NULL;
    g_autofree char *path = scg_input_split(given, &options);
    ScgFile file = {.options = options, .weights = SCG_WEIGHTS_UNKNOWN};
    g_autoptr(GString) bytes = scg_input_load(path, &file, error);
    if (bytes == NULL)
        return NULL;
    const ScgType *type = file_type_of(domain);
    if (type == NULL) {
        char *text = bytes->str + (g_str_has_prefix(bytes->str, "\uFEFF") ? 3 : 0);
        return scg_node_names_parse(names, domain, g_strstrip(text), error);
    }
    g_autoptr(ScgReading) reading = scg_read_value(&file, type, NULL, error);
    if (reading == NULL)
        return NULL;
    scg_note("read %s: %s", path, reading->summary);
    return scg_value_ref(reading->value);
}

ScgValue *scg_move_read(const ScgNodeNames *names, const char *domain, const char *text,
                        GError **error)
{
    return *text == '@' ? read_file(names, domain, text + 1, error)
                        : scg_node_names_parse(names, domain, text, error);
}

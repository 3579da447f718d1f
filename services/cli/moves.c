#include "cli/moves.h"

#include "cli/input.h"
#include "cli/output.h"
#include "formats/read.h"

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

static ScgValue *read_file(const ScgNodeNames *names, const char *domain, const char *path,
                           GError **error)
{
    ScgReadLimits limits;
    if (!scg_read_limits_from_environment(&limits, error))
        return NULL;
    g_autoptr(GString) bytes = scg_input_read(path, limits.max_bytes, error);
    if (bytes == NULL || !scg_read_allows(&limits, bytes->len, error))
        return NULL;
    const ScgType *type = file_type_of(domain);
    if (type == NULL) {
        char *text = bytes->str + (g_str_has_prefix(bytes->str, "\uFEFF") ? 3 : 0);
        return scg_node_names_parse(names, domain, g_strstrip(text), error);
    }
    g_autoptr(ScgReading) reading =
        scg_read_value(bytes->str, bytes->len, type, NULL, &limits, error);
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

#include "lang/weights.h"

#include "lang/program.h"

bool scg_term_uses_weights(const char *term)
{
    return g_regex_match_simple("^[^#\n]*?\\b((total_|cut_|path_)?weight|distances)\\s*\\(", term,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool holds_graph(const ScgType *type)
{
    ScgKind kind = scg_type_kind(type);
    bool holds = kind == SCG_KIND_GRAPH || kind == SCG_KIND_DIGRAPH || kind == SCG_KIND_DAG;
    for (size_t i = 0; !holds && i < scg_type_part_count(type); i++)
        holds = holds_graph(scg_type_part(type, i));
    return holds;
}

ScgWeightUse scg_lab_weight_use(const ScgLab *lab)
{
    ScgWeightUse use = SCG_WEIGHTS_UNUSED;
    guint imports = lab->owned_labs != NULL ? lab->owned_labs->len : 0;
    for (guint i = 0; i <= imports; i++) {
        const ScgLab *each = i < imports ? lab->owned_labs->pdata[i] : lab;
        if (scg_term_uses_weights(each->file.text))
            return SCG_WEIGHTS_USED;
        for (guint k = 0; k < each->decls->len; k++) {
            const Decl *decl = each->decls->pdata[k];
            for (size_t p = 0; decl->kind == DECL_EXTERN && p < decl->param_count; p++)
                if (holds_graph(decl->variables[p]->type))
                    use = SCG_WEIGHTS_UNKNOWN;
        }
    }
    return use;
}

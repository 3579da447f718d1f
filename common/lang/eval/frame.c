/* frame.c - the values of a declaration's variables. */
#include "lang/eval/eval.h"

#define VALUE_WIDTH 60

Frame *scg_frame_new(const Decl *decl)
{
    Frame *frame = g_malloc(sizeof(Frame) + decl->slot_count * sizeof(ScgValue *));
    *frame = (Frame){.references = 1, .decl = decl};
    for (unsigned slot = 0; slot < decl->slot_count; slot++)
        frame->slots[slot] = NULL;
    return frame;
}

Frame *scg_frame_copy(const Frame *frame)
{
    Frame *copy = g_memdup2(frame, sizeof(Frame) + frame->decl->slot_count * sizeof(ScgValue *));
    copy->references = 1;
    for (unsigned slot = 0; slot < frame->decl->slot_count; slot++)
        if (copy->slots[slot] != NULL)
            scg_value_ref(copy->slots[slot]);
    return copy;
}

Frame *scg_frame_ref(Frame *frame)
{
    frame->references++;
    return frame;
}

void scg_frame_unref(Frame *frame)
{
    if (frame == NULL || --frame->references > 0)
        return;
    for (unsigned slot = 0; slot < frame->decl->slot_count; slot++)
        scg_value_unref(frame->slots[slot]);
    g_free(frame);
}

void scg_frame_set(Frame *frame, const Variable *variable, ScgValue *value)
{
    scg_value_unref(frame->slots[variable->slot]);
    frame->slots[variable->slot] = value;
}

Frame *scg_frame_of_params(const Decl *decl, const ScgValue *params)
{
    Frame *frame = scg_frame_new(decl);
    for (size_t i = 0; params != NULL && i < decl->param_count; i++) {
        ScgValue *value = scg_value_field(params, decl->params[i]->name);
        if (value != NULL)
            scg_frame_set(frame, decl->params[i]->variable, scg_value_ref(value));
    }
    return frame;
}

static char *describe(const Variable *variable, ScgValue *value, const ScgDescriber *describer)
{
    if (describer == NULL)
        return scg_value_describe(value, VALUE_WIDTH);
    g_autofree char *domain =
        variable->domain != NULL ? scg_node_text(variable->domain, G_MAXUINT16) : NULL;
    return describer->describe(describer->data, domain, value, VALUE_WIDTH);
}

char *scg_frame_describe(const Frame *frame, const SlotSet *variables,
                         const ScgDescriber *describer)
{
    GString *text = g_string_new(NULL);
    for (unsigned slot = 0; slot < frame->decl->slot_count; slot++) {
        if (!scg_slots_have(variables, slot) || frame->slots[slot] == NULL)
            continue;
        g_autofree char *value =
            describe(frame->decl->variables[slot], frame->slots[slot], describer);
        g_string_append_printf(text, "%s%s = %s", text->len > 0 ? ", " : "",
                               frame->decl->variables[slot]->name, value);
    }
    return g_string_free(text, false);
}

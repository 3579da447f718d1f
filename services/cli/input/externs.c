#include "cli/input/externs.h"

#include "base/error.h"
#include "externs/program.h"
#include "value/json.h"

struct ScgExterns {
    GHashTable *programs; /* by offer */
};

static GData *commands; /* by offer */

gboolean scg_extern_option_take(const char *option, const char *text, G_GNUC_UNUSED void *data,
                                GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "=exec:", 2);
    if (g_strv_length(parts) != 2 || !scg_is_extern_offer(parts[0]) || *parts[1] == '\0')
        return scg_fail(error, SCG_ERROR_USAGE,
                        "%s is \"%s\"; write it as 'sim/2=exec:python3 sim.py'", option, text);
    g_datalist_set_data_full(&commands, parts[0], g_strdup(parts[1]), g_free);
    return true;
}

static const char *command_for(const char *offer, GError **error)
{
    const char *command = g_datalist_get_data(&commands, offer);
    if (command == NULL)
        scg_fail(error, SCG_ERROR_UNAVAILABLE,
                 "the lab has externs from \"%s\"; give their program, with --extern "
                 "'%s=exec:COMMAND'",
                 offer, offer);
    return command;
}

bool scg_externs_cover(const ScgLab *lab, GError **error)
{
    g_auto(GStrv) needs = scg_lab_needs(lab);
    for (char **offer = needs; *offer != NULL; offer++)
        if (command_for(*offer, error) == NULL)
            return false;
    return true;
}

ScgExterns *scg_externs_new(void)
{
    ScgExterns *externs = g_new(ScgExterns, 1);
    externs->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                              (GDestroyNotify)scg_extern_program_free);
    return externs;
}

void scg_externs_free(ScgExterns *externs)
{
    g_hash_table_unref(externs->programs);
    g_free(externs);
}

static ScgExternProgram *program_for(ScgExterns *externs, const char *offer, GError **error)
{
    ScgExternProgram *program = g_hash_table_lookup(externs->programs, offer);
    const char *command = program == NULL ? command_for(offer, error) : NULL;
    if (command == NULL)
        return program;
    g_autoptr(GError) why = NULL;
    program = scg_extern_program_new((char *[]){"/bin/sh", "-c", (char *)command, NULL}, &why);
    if (program == NULL)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE, "--extern %s: %s", offer, why->message);
    g_hash_table_insert(externs->programs, g_strdup(offer), program);
    return program;
}

ScgValue *scg_externs_call(void *data, const ScgCall *call, GError **error)
{
    ScgExternProgram *program = program_for(data, call->offer, error);
    if (program == NULL)
        return NULL;
    g_autofree char *arguments = scg_value_text(call->arguments);
    g_autoptr(json_t) json =
        scg_extern_program_call(program, call->name, arguments, call->time_ms, error);
    if (json == NULL)
        return NULL;
    g_autoptr(GError) why = NULL;
    ScgValue *value = scg_value_from_json(json, &why);
    if (value == NULL)
        scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s from \"%s\" gave no value: %s", call->name,
                 call->offer, why->message);
    return value;
}

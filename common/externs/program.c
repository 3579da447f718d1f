#include "externs/program.h"

#include "bridge/bridge.h"

struct ScgExternProgram {
    char **command;
    ScgBridge *bridge;
    guint64 calls;
};

ScgExternProgram *scg_extern_program_new(char *const *command, GError **error)
{
    g_autoptr(ScgExternProgram) program = g_new0(ScgExternProgram, 1);
    program->command = g_strdupv((char **)command);
    program->bridge = scg_bridge_new(scg_launch_command, program->command, 0);
    return scg_bridge_check_start(program->bridge, error) ? g_steal_pointer(&program) : NULL;
}

void scg_extern_program_free(ScgExternProgram *program)
{
    if (program == NULL)
        return;
    scg_bridge_free(program->bridge);
    g_strfreev(program->command);
    g_free(program);
}

static json_t *value_of(const json_t *reply, GError **error)
{
    const json_t *complaint = json_object_get(reply, "error");
    json_t *value = json_object_get(reply, "value");
    if (json_is_string(complaint))
        return scg_fail_null(error, SCG_ERROR_CRASHED, "%s", json_string_value(complaint));
    if (value == NULL || json_is_null(value))
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE,
                             "the program's reply needs a \"value\" other than null, or a string "
                             "as its \"error\"");
    return json_incref(value);
}

json_t *scg_extern_program_call(ScgExternProgram *program, const char *name, const char *arguments,
                                gint64 time_ms, GError **error)
{
    g_autofree char *id = g_strdup_printf("%" G_GUINT64_FORMAT, ++program->calls);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autoptr(json_t) word = json_string(valid);
    g_autofree char *quoted = scg_json_text(word);
    g_autofree char *line =
        g_strconcat("{\"id\":", id, ",\"name\":", quoted, ",\"args\":", arguments, "}", NULL);
    g_autoptr(GError) why = NULL;
    g_autoptr(json_t) reply = scg_bridge_exchange(
        program->bridge, line, id, (const char *const[]){"value", "error", NULL}, time_ms, &why);
    g_autofree char *log = scg_bridge_take_log(program->bridge);
    fputs(log, stderr);
    if (reply == NULL)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE, "%s", why->message);
    return value_of(reply, error);
}

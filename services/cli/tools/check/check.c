/* What the trials share, and the simplest of them: that the lab's Lua loads. */
#include "cli/tools/check/check.h"

#include "cli/input/params.h"
#include "play/player.h"
#include "value/json.h"

#include <string.h>

enum { MOST_EXCERPT_CHARACTERS = 100, MOST_CLAIM_BYTES = 600 };

static char *excerpt_of(const char *text, int line)
{
    for (; text != NULL && line > 1; line--)
        text = strchr(text, '\n') != NULL ? strchr(text, '\n') + 1 : NULL;
    if (text == NULL)
        return g_strdup("");
    g_autofree char *whole = g_strndup(text, strcspn(text, "\n"));
    g_autofree char *start =
        g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), MOST_EXCERPT_CHARACTERS));
    return g_strconcat(start, "\n^", NULL);
}

void scg_check_report(GPtrArray *list, const ScgSource *source, ScgSourceLine place,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ScgProblem *problem = g_new(ScgProblem, 1);
    *problem = (ScgProblem){
        .file = g_strdup(place.file),
        .line = place.line,
        .column = 1,
        .message = g_utf8_make_valid(message, -1),
        .excerpt = excerpt_of(source ? scg_source_file(source, place.file) : NULL, place.line)};
    g_ptr_array_add(list, problem);
}

ScgSourceLine scg_check_place_in(const char *message, const char *file, ScgSourceLine otherwise)
{
    const char *found = strstr(message, file);
    if (found == NULL || found[strlen(file)] != ':')
        return otherwise;
    guint64 line = g_ascii_strtoull(found + strlen(file) + 1, NULL, 10);
    return line > 0 && line <= G_MAXINT ? (ScgSourceLine){file, (int)line} : otherwise;
}

ScgSourceLine scg_check_place_of(const ScgFamily *family)
{
    ScgSourceLine place = {"lab.scg", 1};
    const char *text = scg_source_file(scg_lab_source(scg_family_lab(family)), place.file);
    g_autofree char *pattern =
        g_strdup_printf("^[^#\\n]*\\b(?:claim|reduce)\\s+%s\\b", scg_family_name(family));
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    for (int i = 0; i < start; i++)
        place.line += text[i] == '\n';
    return place;
}

char *scg_check_describe(const ScgFamily *family, ScgValue *params)
{
    g_autoptr(GString) text = g_string_new(scg_family_name(family));
    size_t count = scg_family_param_count(family);
    for (size_t i = 0; i < count; i++) {
        const char *name = scg_family_param_name(family, i);
        g_string_append_printf(text, "%s%s = ", i == 0 ? "(" : ", ", name);
        scg_value_write(scg_value_field(params, name), text);
    }
    g_string_append(text, count > 0 ? ")" : "");
    return text->len <= MOST_CLAIM_BYTES ? g_strdup(text->str)
                                         : scg_params_describe(NULL, family, params);
}

ScgSearchResult scg_check_solve(const ScgCheck *check, const ScgFamily *family, ScgValue *params,
                                gint64 budget, gint64 deadline)
{
    g_autoptr(ScgSearch) search =
        scg_search_new(&(ScgSearchLimits){budget, scg_search_is_before, &deadline});
    g_autoptr(ScgGame) start = scg_game_new(family, params, check->open->host);
    return scg_search_solve(search, start);
}

static void check_avatar(ScgCheck *check, const char *path)
{
    const ScgSource *source = scg_lab_source(check->open->lab);
    const ScgLabSettings *settings = scg_lab_settings(check->open->lab);
    ScgHostedSpec spec = {.identity = path,
                          .name = path,
                          .source = scg_source_file(source, path),
                          .time_ms = settings->move_time_ms,
                          .memory_mb = settings->memory_mb};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    if (!scg_hosted_check(check->open->sandbox, &spec, check->open->lab, warnings, &error))
        scg_check_report(check->problems, source,
                         scg_check_place_in(error->message, path, (ScgSourceLine){path, 1}),
                         "the avatar does not load: %s", error->message);
    for (guint i = 0; i < warnings->len; i++)
        scg_check_report(check->warnings, source, (ScgSourceLine){path, 1}, "%s",
                         (const char *)warnings->pdata[i]);
}

bool scg_check_model(ScgCheck *check)
{
    g_autoptr(GError) error = NULL;
    if (scg_sandbox_check_model(check->open->sandbox, check->open->lab, &error))
        return true;
    scg_check_report(
        check->problems, scg_lab_source(check->open->lab),
        scg_check_place_in(error->message, "model.lua", (ScgSourceLine){"model.lua", 1}), "%s",
        error->message);
    return false;
}

void scg_check_avatars(ScgCheck *check)
{
    const ScgSource *source = scg_lab_source(check->open->lab);
    g_autoptr(GString) loaded = g_string_new(NULL);
    g_auto(GStrv) paths = scg_source_paths(source);
    for (char **path = paths; *path != NULL; path++) {
        g_autofree char *name = scg_lab_avatar_name(*path);
        if (name == NULL)
            continue;
        guint before = check->problems->len;
        check_avatar(check, *path);
        if (check->problems->len == before)
            g_string_append_printf(loaded, "%s%s", loaded->len > 0 ? ", " : "", name);
    }
    if (loaded->len > 0)
        g_ptr_array_add(check->notes, g_strdup_printf("house avatars that load: %s", loaded->str));
}

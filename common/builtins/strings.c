/* Built-ins on strings. Sizes and indices count characters, not bytes. */
#include <string.h>

#include "builtins/family.h"

/* About what a string of one character weighs. */
#define CHARACTER_BYTES 80

/* The text of `string`, once a pass over it is paid for. */
static const char *read_text(const ScgValue *string, ScgBudget *budget, GError **error)
{
    const char *text = scg_value_as_text(string);
    return scg_budget_spend(budget, strlen(text), error) ? text : NULL;
}

static bool afford_both(ScgValue *const *strings, ScgBudget *budget, GError **error)
{
    return read_text(strings[0], budget, error) && read_text(strings[1], budget, error);
}

static ScgValue *take_string(char *text)
{
    ScgValue *string = scg_value_string(text);
    g_free(text);
    return string;
}

SCG_BUILTIN(call_size)
{
    const char *text = read_text(arguments[0], budget, error);
    return text != NULL ? scg_value_int(g_utf8_strlen(text, -1)) : NULL;
}

SCG_BUILTIN(call_concat)
{
    if (!afford_both(arguments, budget, error) ||
        !scg_budget_allows(budget, scg_value_weight(arguments[0]) + scg_value_weight(arguments[1]),
                           error))
        return NULL;
    return take_string(
        g_strconcat(scg_value_as_text(arguments[0]), scg_value_as_text(arguments[1]), NULL));
}

SCG_BUILTIN(call_slice)
{
    const char *text = read_text(arguments[0], budget, error);
    if (text == NULL)
        return NULL;
    gint64 size = g_utf8_strlen(text, -1), start = scg_value_as_int(arguments[1]);
    if (!scg_check_range(arguments[1], 0, size, "start", error) ||
        !scg_check_range(arguments[2], start, size, "end", error))
        return NULL;
    return take_string(g_utf8_substring(text, start, scg_value_as_int(arguments[2])));
}

SCG_BUILTIN(call_reverse)
{
    const char *text = read_text(arguments[0], budget, error);
    return text != NULL ? take_string(g_utf8_strreverse(text, -1)) : NULL;
}

SCG_BUILTIN(call_index_of)
{
    if (!afford_both(arguments, budget, error))
        return NULL;
    const char *text = scg_value_as_text(arguments[0]);
    const char *found = strstr(text, scg_value_as_text(arguments[1]));
    return scg_value_int(found != NULL ? g_utf8_pointer_to_offset(text, found) : -1);
}

SCG_BUILTIN(call_characters)
{
    const char *text = read_text(arguments[0], budget, error);
    if (text == NULL || !scg_budget_allows(budget, strlen(text) * CHARACTER_BYTES, error))
        return NULL;
    GPtrArray *members = scg_members_new(strlen(text));
    for (const char *c = text; *c != '\0'; c = g_utf8_next_char(c))
        g_ptr_array_add(members, take_string(g_strndup(c, g_utf8_next_char(c) - c)));
    return scg_members_to_list(members);
}

SCG_BUILTIN(call_to_string)
{
    size_t bytes = scg_value_weight(arguments[0]);
    if (!scg_afford(budget, bytes, bytes, error))
        return NULL;
    return take_string(scg_value_describe(arguments[0], G_MAXSSIZE));
}

static const ScgBuiltin ENTRIES[] = {
    {"size", "(s in string) in int", "the number of characters", call_size},
    {"concat", "(a in string, b in string) in string", "a, then b", call_concat},
    {"slice", "(s in string, a in int, b in int) in string", "characters a to b - 1", call_slice},
    {"reverse", "(s in string) in string", "s backwards", call_reverse},
    {"index_of", "(s in string, part in string) in int", "where part first starts, or -1",
     call_index_of},
    {"characters", "(s in string) in list<string>", "each character", call_characters},
    {"to_string", "(n in int) in string", "n in decimal digits", call_to_string},
};

const ScgBuiltinFamily scg_string_builtins = {ENTRIES, G_N_ELEMENTS(ENTRIES)};

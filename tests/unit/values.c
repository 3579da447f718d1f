#include "values.h"

#include <string.h>

ScgValue *plain_value(const char *json)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    g_autoptr(GError) error = NULL;
    ScgValue *value = scg_value_parse(text, strlen(text), NULL, &error);
    assert_no_error(error);
    return value;
}

ScgValue *typed_value(const char *json, ScgKind kind)
{
    g_autoptr(ScgValue) plain = plain_value(json);
    g_autoptr(GError) error = NULL;
    ScgValue *value = scg_value_cast(plain, scg_type_basic(kind), &error);
    assert_no_error(error);
    return value;
}

void check_value(const ScgValue *value, const char *text, const char *file, int line)
{
    g_autofree char *actual = value != NULL ? scg_value_text(value) : g_strdup("no value");
    g_autofree char *expected = g_strdelimit(g_strdup(text), "'", '"');
    _assert_string_equal(actual, expected, file, line);
}

/* Numbers and arrays as PostgreSQL writes and reads them. */
#include "store/db.h"

const char *scg_db_int_text(char buffer[24], gint64 number)
{
    g_snprintf(buffer, 24, "%" G_GINT64_FORMAT, number);
    return buffer;
}

const char *scg_db_text(const PGresult *rows, int row, int column)
{
    return PQgetisnull(rows, row, column) ? NULL : PQgetvalue(rows, row, column);
}

gint64 scg_db_int(const PGresult *rows, int row, int column)
{
    return g_ascii_strtoll(PQgetvalue(rows, row, column), NULL, 10);
}

double scg_db_real(const PGresult *rows, int row, int column)
{
    return g_ascii_strtod(PQgetvalue(rows, row, column), NULL);
}

bool scg_db_bool(const PGresult *rows, int row, int column)
{
    return PQgetvalue(rows, row, column)[0] == 't';
}

static void open_member(GString *array)
{
    if (array->len == 0)
        g_string_append_c(array, '{');
    else
        array->str[array->len - 1] = ',';
}

static void add_bare(GString *array, const char *member)
{
    open_member(array);
    g_string_append(array, member);
    g_string_append_c(array, '}');
}

void scg_array_add_text(GString *array, const char *text_or_null)
{
    if (text_or_null == NULL) {
        add_bare(array, "NULL");
        return;
    }
    open_member(array);
    g_string_append_c(array, '"');
    for (const char *next = text_or_null; *next != '\0'; next++) {
        if (*next == '"' || *next == '\\')
            g_string_append_c(array, '\\');
        g_string_append_c(array, *next);
    }
    g_string_append(array, "\"}");
}

void scg_array_add_int(GString *array, gint64 number)
{
    add_bare(array, SCG_INT(number));
}

void scg_array_add_real(GString *array, double number)
{
    add_bare(array, SCG_REAL(number));
}

const char *scg_array_text(const GString *array)
{
    return array->len > 0 ? array->str : "{}";
}

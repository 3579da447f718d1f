#include "sandbox/output.h"

#include "base/text.h"
#include "sandbox/protocol.h"

#define LOG_MAX_BYTES (SCG_PRINT_MAX_BYTES + 8192)

char *scg_output_clean(const char *bytes, size_t size)
{
    /* Given the size, this replaces NUL bytes too. */
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
    return scg_text_inert(valid, true);
}

void scg_output_print(GString *log, const char *bytes, size_t size)
{
    if (log == NULL || log->len >= SCG_PRINT_MAX_BYTES)
        return;
    g_autofree char *clean = scg_output_clean(bytes, MIN(size, SCG_PRINT_MAX_BYTES));
    g_string_append(log, clean);
    if (log->len < SCG_PRINT_MAX_BYTES)
        return;
    const char *last = g_utf8_find_prev_char(log->str, log->str + SCG_PRINT_MAX_BYTES);
    g_string_truncate(log, (gsize)(last - log->str));
    g_string_append(log, "\n[the log is full; from here on it keeps only errors]\n");
}

void scg_output_error(GString *log, const char *where, const char *message)
{
    if (log != NULL && log->len < LOG_MAX_BYTES)
        g_string_append_printf(log, "error at %s: %s\n", where, message);
}

#include "base/log.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

G_GNUC_PRINTF(2, 0)
static void write_line(gint64 match_id, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *inert = scg_text_inert(g_strchomp(message), false);
    g_autoptr(GString) quoted = g_string_new(inert);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);

    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format_iso8601(now);
    g_autofree char *service = g_strdelimit(g_strdup(g_get_prgname()), " ", '-');
    char match[32] = "";
    if (match_id != 0)
        g_snprintf(match, sizeof match, " match=%" G_GINT64_FORMAT, match_id);
    fprintf(stderr, "time=%s service=%s pid=%d%s msg=\"%s\"\n", time, service, (int)getpid(), match,
            quoted->str);
}

void scg_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(0, format, arguments);
    va_end(arguments);
}

void scg_log_match(gint64 match_id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(match_id, format, arguments);
    va_end(arguments);
}

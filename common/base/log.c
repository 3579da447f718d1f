#include "base/log.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

void scg_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *line = scg_text_inert(g_strchomp(message), false);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format_iso8601(now);
    fprintf(stderr, "%s %s[%d]: %s\n", time, g_get_prgname(), (int)getpid(), line);
}

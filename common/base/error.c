#include "base/error.h"

G_DEFINE_QUARK(scg_error, scg_error)

bool(scg_fail)(GError **error, ScgErrorCode code, const char *format, ...)
{
    if (error == NULL)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SCG_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}

void *(scg_fail_null)(GError **error, ScgErrorCode code, const char *format, ...)
{
    if (error == NULL)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SCG_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return NULL;
}

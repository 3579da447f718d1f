/* error.h - the one GError domain.
 *
 * A message starts in lower case, has no full stop, and quotes the offending value. Advice on how
 * to mend it follows a semicolon. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SCG_ERROR (scg_error_quark())

typedef enum {
    SCG_ERROR_INVALID,     /* bad input */
    SCG_ERROR_USAGE,       /* a command line that makes no sense */
    SCG_ERROR_NOT_FOUND,   /* a name or an id that nothing has */
    SCG_ERROR_CONFLICT,    /* good input that the present state rules out */
    SCG_ERROR_FORBIDDEN,   /* the caller may not do this */
    SCG_ERROR_LIMIT,       /* a stated limit of size, depth, steps or memory was reached */
    SCG_ERROR_TIMEOUT,     /* a user's code, or a wait, ran out of time */
    SCG_ERROR_CRASHED,     /* a user's code raised an error, or died */
    SCG_ERROR_UNAVAILABLE, /* the platform failed; trying again may help, and nobody is to blame */
    SCG_ERROR_IO,          /* the system refused */
} ScgErrorCode;

GQuark scg_error_quark(void);

/* Sets `error` and returns false, so that a failure is one statement. */
bool scg_fail(GError **error, ScgErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same, for a function that returns a pointer. */
void *scg_fail_null(GError **error, ScgErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

#ifdef __clang_analyzer__
/* The analyzer sees one file at a time, and would follow paths on which a failure succeeds. */
#define scg_fail(...) (scg_fail(__VA_ARGS__), false)
#define scg_fail_null(...) (scg_fail_null(__VA_ARGS__), NULL)
#endif

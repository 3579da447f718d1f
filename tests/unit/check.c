#include "check.h"

#include <math.h>
#include <string.h>

void check_no_error(const GError *error, const char *file, int line)
{
    if (error == NULL)
        return;
    print_error("unexpected error: %s\n", error->message);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text != NULL && strstr(text, part) != NULL)
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text != NULL ? text : "(null)");
    _fail(file, line);
}

void check_near(double actual, double expected, double within, const char *file, int line)
{
    if (fabs(actual - expected) <= within)
        return;
    print_error("%.17g is not within %g of %.17g\n", actual, within, expected);
    _fail(file, line);
}

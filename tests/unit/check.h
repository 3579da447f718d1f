/* check.h - cmocka, with the assertions that the unit tests share. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#define assert_no_error(error) check_no_error(error, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_near(actual, expected, within) \
    check_near(actual, expected, within, __FILE__, __LINE__)

void check_no_error(const GError *error, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double actual, double expected, double within, const char *file, int line);

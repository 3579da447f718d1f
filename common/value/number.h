/* number.h - exact arithmetic.
 *
 * An integer may grow past 64 bits while a term is computed; casting it to `int` then fails. Two
 * integers give an integer, except under `/`. Division by zero, a real that is not finite and a
 * negative power of an integer are SCG_ERROR_INVALID. */
#pragma once
#include "value/value.h"

/* A larger intermediate result is SCG_ERROR_LIMIT, before any memory is spent on it. */
#define SCG_NUMBER_MAX_BITS 65536

typedef enum {
    SCG_ARITHMETIC_ADD,
    SCG_ARITHMETIC_SUBTRACT,
    SCG_ARITHMETIC_MULTIPLY,
    SCG_ARITHMETIC_DIVIDE, /* gives a real */
    SCG_ARITHMETIC_DIV,    /* integers only; rounds down */
    SCG_ARITHMETIC_MOD,    /* integers only; has the divisor's sign */
    SCG_ARITHMETIC_POWER,
} ScgArithmetic;

ScgValue *scg_number_apply(ScgArithmetic operation, const ScgValue *a, const ScgValue *b,
                           GError **error);
ScgValue *scg_number_negate(const ScgValue *number);
/* Whether `value` is an integer that needs more than 64 bits. */
bool scg_number_is_big(const ScgValue *value);
/* The integer that a string of decimal digits spells, whatever its size (to the limit). */
ScgValue *scg_number_from_digits(const char *digits, GError **error);
/* The real `number`, unless it is infinite or not a number. */
ScgValue *scg_number_finite(double number, GError **error);
/* The whole part of the finite `real`, exactly. */
ScgValue *scg_number_truncate(double real);

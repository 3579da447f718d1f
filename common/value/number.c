/* Integers are tried in 64 bits first, and go to GMP only on overflow. */
#include "value/number.h"

#include <math.h>
#include <string.h>

#include "value/layout.h"

G_STATIC_ASSERT(sizeof(long) == sizeof(gint64));

typedef __mpz_struct Big;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Big, mpz_clear)

bool scg_number_is_big(const ScgValue *value)
{
    return !scg_is_immediate(value) && value->is_big;
}

static bool is_real(const ScgValue *number)
{
    return scg_value_kind(number) == SCG_KIND_REAL;
}

/* A copy, which the caller clears. */
static Big to_big(const ScgValue *integer)
{
    Big big;
    if (scg_number_is_big(integer))
        mpz_init_set(&big, integer->big);
    else
        mpz_init_set_si(&big, scg_value_as_int(integer));
    return big;
}

static ScgValue *too_large(GError **error)
{
    return scg_fail_null(error, SCG_ERROR_LIMIT, "an integer grew past the limit of %d bits",
                         SCG_NUMBER_MAX_BITS);
}

static ScgValue *from_big(mpz_srcptr big, GError **error)
{
    if (mpz_fits_slong_p(big))
        return scg_value_int(mpz_get_si(big));
    if (mpz_sizeinbase(big, 2) > SCG_NUMBER_MAX_BITS)
        return too_large(error);
    ScgValue *value = scg_value_allocate(SCG_KIND_INT, sizeof(Big));
    value->is_big = true;
    value->big = (mpz_ptr)value->members;
    value->weight += mpz_size(big) * sizeof(mp_limb_t);
    mpz_init_set(value->big, big);
    return value;
}

/* The nearest real, where GMP would truncate. The quotient is taken to 61 or 62 bits, with its last
 * bit set if anything was dropped, so that the conversion rounds as the exact quotient would. */
static double nearest_quotient(mpz_srcptr dividend, mpz_srcptr divisor)
{
    long shift = 61 + (long)mpz_sizeinbase(divisor, 2) - (long)mpz_sizeinbase(dividend, 2);
    g_auto(Big) top = to_big(scg_value_int(0));
    g_auto(Big) bottom = to_big(scg_value_int(0));
    mpz_mul_2exp(&top, dividend, MAX(shift, 0));
    mpz_mul_2exp(&bottom, divisor, MAX(-shift, 0));
    mpz_tdiv_qr(&top, &bottom, &top, &bottom);
    double size = (double)(mpz_get_ui(&top) | (mpz_sgn(&bottom) != 0));
    return ldexp(size * mpz_sgn(&top), (int)-shift);
}

double scg_number_big_as_real(mpz_srcptr number)
{
    g_auto(Big) one = to_big(scg_value_int(1));
    return nearest_quotient(number, &one);
}

/* Whether a double holds the number without rounding. */
static bool is_exact_as_real(const ScgValue *number)
{
    const gint64 limit = (gint64)1 << 53;
    return is_real(number) ||
           (scg_value_as_int(number) >= -limit && scg_value_as_int(number) <= limit);
}

int scg_number_compare(const ScgValue *a, const ScgValue *b)
{
    if (is_exact_as_real(a) && is_exact_as_real(b))
        return SCG_ORDER(scg_value_as_real(a), scg_value_as_real(b));
    if (is_real(a))
        return -scg_number_compare(b, a);
    g_auto(Big) x = to_big(a);
    if (is_real(b))
        return SCG_ORDER(mpz_cmp_d(&x, b->real), 0);
    g_auto(Big) y = to_big(b);
    return SCG_ORDER(mpz_cmp(&x, &y), 0);
}

ScgValue *scg_number_finite(double number, GError **error)
{
    if (isfinite(number))
        return scg_value_real(number);
    return scg_fail_null(error, SCG_ERROR_INVALID, "the result is not a finite real number");
}

static ScgValue *apply_real(ScgArithmetic operation, double a, double b, GError **error)
{
    if (!isfinite(a) || !isfinite(b))
        return scg_fail_null(error, SCG_ERROR_INVALID, "an integer is too large to be a real");
    switch (operation) {
    case SCG_ARITHMETIC_ADD:
        return scg_number_finite(a + b, error);
    case SCG_ARITHMETIC_SUBTRACT:
        return scg_number_finite(a - b, error);
    case SCG_ARITHMETIC_MULTIPLY:
        return scg_number_finite(a * b, error);
    case SCG_ARITHMETIC_DIVIDE:
        return scg_number_finite(a / b, error);
    case SCG_ARITHMETIC_POWER:
        return scg_number_finite(pow(a, b), error);
    default:
        return scg_fail_null(error, SCG_ERROR_INVALID, "div and mod take integers only");
    }
}

static bool power_in_64_bits(gint64 base, gint64 exponent, gint64 *result)
{
    for (*result = 1; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1 && __builtin_mul_overflow(*result, base, result))
            return false;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base))
            return false;
    }
    return true;
}

/* False if GMP must do it. */
static bool apply_in_64_bits(ScgArithmetic operation, gint64 a, gint64 b, gint64 *result)
{
    switch (operation) {
    case SCG_ARITHMETIC_ADD:
        return !__builtin_add_overflow(a, b, result);
    case SCG_ARITHMETIC_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case SCG_ARITHMETIC_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case SCG_ARITHMETIC_POWER:
        return power_in_64_bits(a, b, result);
    case SCG_ARITHMETIC_DIV:
    case SCG_ARITHMETIC_MOD:
        if (b <= 0)
            return false;
        *result = operation == SCG_ARITHMETIC_DIV ? a / b - (a % b < 0) : a % b + (a % b < 0) * b;
        return true;
    default:
        return false;
    }
}

static ScgValue *power_big(mpz_ptr base, mpz_srcptr exponent, GError **error)
{
    unsigned long power;
    if (mpz_cmpabs_ui(base, 1) <= 0) {
        /* 0, 1 and -1 stay small, however large the exponent. */
        power = mpz_sgn(exponent) == 0 ? 0 : 2 - mpz_odd_p(exponent);
    } else {
        if (mpz_cmp_ui(exponent, SCG_NUMBER_MAX_BITS / (mpz_sizeinbase(base, 2) - 1)) > 0)
            return too_large(error);
        power = mpz_get_ui(exponent);
    }
    mpz_pow_ui(base, base, power);
    return from_big(base, error);
}

static ScgValue *apply_big(ScgArithmetic operation, const ScgValue *a, const ScgValue *b,
                           GError **error)
{
    static void (*const OPERATIONS[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [SCG_ARITHMETIC_ADD] = mpz_add,      [SCG_ARITHMETIC_SUBTRACT] = mpz_sub,
        [SCG_ARITHMETIC_MULTIPLY] = mpz_mul, [SCG_ARITHMETIC_DIV] = mpz_fdiv_q,
        [SCG_ARITHMETIC_MOD] = mpz_fdiv_r,
    };
    g_auto(Big) x = to_big(a);
    g_auto(Big) y = to_big(b);
    if (operation == SCG_ARITHMETIC_DIVIDE)
        return scg_number_finite(nearest_quotient(&x, &y), error);
    if (operation == SCG_ARITHMETIC_POWER)
        return power_big(&x, &y, error);
    OPERATIONS[operation](&x, &x, &y);
    return from_big(&x, error);
}

ScgValue *scg_number_apply(ScgArithmetic operation, const ScgValue *a, const ScgValue *b,
                           GError **error)
{
    bool divides = operation == SCG_ARITHMETIC_DIVIDE || operation == SCG_ARITHMETIC_DIV ||
                   operation == SCG_ARITHMETIC_MOD;
    if (divides && scg_value_as_real(b) == 0)
        return scg_fail_null(error, SCG_ERROR_INVALID, "division by zero");
    if (is_real(a) || is_real(b) ||
        (operation == SCG_ARITHMETIC_DIVIDE && is_exact_as_real(a) && is_exact_as_real(b)))
        return apply_real(operation, scg_value_as_real(a), scg_value_as_real(b), error);
    if (operation == SCG_ARITHMETIC_POWER && scg_value_as_int(b) < 0)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "an integer has no negative power; write the base as a real, as 2.0");
    gint64 result;
    if (!scg_number_is_big(a) && !scg_number_is_big(b) &&
        apply_in_64_bits(operation, scg_value_as_int(a), scg_value_as_int(b), &result))
        return scg_value_int(result);
    return apply_big(operation, a, b, error);
}

ScgValue *scg_number_negate(const ScgValue *number)
{
    return scg_number_apply(SCG_ARITHMETIC_SUBTRACT, scg_value_int(0), number, NULL);
}

ScgValue *scg_number_from_digits(const char *digits, GError **error)
{
    const char *start = digits + (digits[0] == '-');
    size_t length = strspn(start, "0123456789");
    if (length == 0 || start[length] != '\0')
        return scg_fail_null(error, SCG_ERROR_INVALID, "an integer is written with digits only");
    /* Each digit adds more than three bits. */
    if (length > SCG_NUMBER_MAX_BITS / 3)
        return too_large(error);
    g_auto(Big) big = to_big(scg_value_int(0));
    mpz_set_str(&big, digits, 10);
    return from_big(&big, error);
}

ScgValue *scg_number_truncate(double real)
{
    g_auto(Big) big = to_big(scg_value_int(0));
    mpz_set_d(&big, real);
    return from_big(&big, NULL);
}

/* fuzz.h - what the fuzzers share. Besides not crashing, what is read must survive being stored. */
#pragma once
#include <stdint.h>
#include <string.h>

#include "formats/read.h"
#include "value/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A heavier value is legal, but too slow to write at every try. */
#define FUZZ_MAX_WEIGHT 100000

static inline void check_round_trip(const ScgValue *value, const ScgType *type)
{
    if (scg_value_weight(value) > FUZZ_MAX_WEIGHT)
        return;
    g_autofree char *description = scg_value_describe(value, 40);
    g_assert_true(g_utf8_validate(description, -1, NULL));
    g_autofree char *text = scg_value_text(value);
    g_autoptr(ScgValue) again = scg_value_parse(text, strlen(text), type, NULL);
    g_assert_true(again != NULL && scg_value_equal(value, again));
}

/* Whether there is a run of six digits. A count of millions is legal, and would take all the time.
 */
static inline bool has_long_number(const uint8_t *bytes, size_t size)
{
    size_t run = 0;
    for (size_t i = 0; i < size && run < 6; i++)
        run = g_ascii_isdigit(bytes[i]) ? run + 1 : 0;
    return run == 6;
}

/* A small limit on what is declared keeps each try quick. */
static inline void check_reading(const uint8_t *bytes, size_t size, ScgKind kind,
                                 const char *options)
{
    ScgFile file = {(const char *)bytes, size, NULL, options, size % 3, SCG_READ_DEFAULT_LIMITS};
    file.limits.max_declared = 100;
    file.limits.max_bytes = 1 << 16;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) choices = json_array();
    g_autoptr(ScgReading) reading = scg_read_value(&file, scg_type_basic(kind), choices, &error);
    g_assert_true(g_utf8_validate(reading != NULL ? reading->summary : error->message, -1, NULL));
    g_assert_true(reading == NULL || error == NULL);
    if (reading != NULL)
        check_round_trip(reading->value, scg_type_basic(kind));
}

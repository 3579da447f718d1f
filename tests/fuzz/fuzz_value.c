/* JSON values, and their casts to each kind of type. */
#include "fuzz.h"

static void check_cast(ScgValue *plain, const ScgType *type)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) value = scg_value_cast(plain, type, &error);
    g_assert_true((value == NULL) == (error != NULL));
    if (value != NULL)
        check_round_trip(value, type);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const ScgKind KINDS[] = {SCG_KIND_INT, SCG_KIND_REAL,  SCG_KIND_STRING,
                                    SCG_KIND_DAG, SCG_KIND_GRAPH, SCG_KIND_QBF};
    g_autoptr(ScgValue) plain = scg_value_parse((const char *)bytes, size, NULL, NULL);
    if (plain == NULL)
        return 0;
    check_round_trip(plain, NULL);
    bool slow = memchr(bytes, '{', size) != NULL && has_long_number(bytes, size);
    for (size_t i = 0; !slow && i < G_N_ELEMENTS(KINDS); i++) {
        g_autoptr(ScgTypeRef) set = scg_type_set(scg_type_basic(KINDS[i]));
        g_autoptr(ScgTypeRef) record = scg_type_record((const char *[]){"a"}, &set, 1);
        check_cast(plain, set);
        check_cast(plain, record);
    }
    return 0;
}

/* Delimited text. */
#include "formats/table.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgTable) table =
        scg_table_read((const char *)bytes, size, (const char *[]){"name", NULL}, &error);
    g_assert_true((table == NULL) == (error != NULL));
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t row = 0; table != NULL && row < scg_table_row_count(table); row++)
        scg_csv_append_field(out, scg_table_cell(table, row, scg_table_column(table, "name")));
    g_assert_true(g_utf8_validate(out->str, -1, NULL));
    return 0;
}

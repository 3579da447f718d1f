/* The claim language's parser and checker. */
#include "fuzz.h"
#include "lang/lab.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(ScgSource) source = scg_source_new("fuzz");
    if (!scg_source_add_file(source, "lab.scg", (const char *)bytes, size, NULL))
        return 0;
    g_strfreev(scg_source_import_names(source));
    g_autoptr(GPtrArray) problems = scg_problems_new();
    g_autoptr(ScgLab) lab = scg_lab_compile(g_steal_pointer(&source), problems);
    g_assert_true((lab == NULL) == (problems->len > 0));
    g_autofree char *text = scg_problems_text(problems, NULL);
    g_assert_true(g_utf8_validate(text, -1, NULL));
    return 0;
}

#include "formats/text.h"

#include <sodium.h>
#include <string.h>

#include "value/value.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool refuse_bytes(const char *bytes, size_t size, size_t line, GError **error)
{
    static const struct {
        char magic[3];
        const char *cause;
    } KNOWN[] = {
        {"\xff\xfe", "is UTF-16; save it as UTF-8"},
        {"\xfe\xff", "is UTF-16; save it as UTF-8"},
        {"\x1f\x8b", "is compressed; unpack it with gunzip"},
        {"PK", "is a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    };
    for (size_t i = 0; size >= 2 && i < G_N_ELEMENTS(KNOWN); i++)
        if (memcmp(bytes, KNOWN[i].magic, 2) == 0)
            return scg_fail(error, SCG_ERROR_INVALID, "line 1: the file %s", KNOWN[i].cause);
    return scg_fail(error, SCG_ERROR_INVALID,
                    "line %zu: the file is not UTF-8 text; save it as UTF-8", line);
}

char *scg_text_decode(const char *bytes, size_t size, GError **error)
{
    const char *end;
    bool valid = g_utf8_validate_len(bytes, size, &end);
    size_t mark = strlen(BYTE_ORDER_MARK), used = 0, line = 1;
    bool marked = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0;
    g_autofree char *text = g_malloc(size + 1);
    for (const char *c = marked ? bytes + mark : bytes; c < end; c++) {
        if (*c == '\r' && c + 1 < end && c[1] == '\n')
            continue;
        text[used] = (char)(*c == '\r' ? '\n' : *c);
        line += text[used++] == '\n';
    }
    text[used] = '\0';
    return valid || refuse_bytes(bytes, size, line, error) ? g_steal_pointer(&text) : NULL;
}

guint scg_text_hash(const void *text)
{
    static guchar key[crypto_shorthash_KEYBYTES];
    static gsize has_key;
    if (g_once_init_enter(&has_key)) {
        crypto_shorthash_keygen(key);
        g_once_init_leave(&has_key, 1);
    }
    guint hash[crypto_shorthash_BYTES / sizeof(guint)];
    crypto_shorthash((guchar *)hash, text, strlen(text), key);
    return hash[0];
}

bool scg_text_starts(const char *text, const char *prefix)
{
    return g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool scg_text_to_int(const char *text, gint64 *number)
{
    const char *c = text + (*text == '-' || *text == '+');
    if (!g_ascii_isdigit(*c))
        return false;
    for (*number = 0; g_ascii_isdigit(*c); c++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *text == '-' ? '0' - *c : *c - '0', number))
            return false;
    /* "1.000" may be a thousand. */
    return *c == '\0' || (*c == '.' && c[1 + strspn(c + 1, "0")] == '\0' && strlen(c) != 4);
}

/* Letters and digits only, in one case; bars stay. */
static char *squeeze(const char *text)
{
    char *folded = g_utf8_casefold(text, -1), *end = folded;
    for (const char *c = folded; *c != '\0'; c++)
        if (g_ascii_isalnum(*c) || *c == '|' || (guchar)*c >= 0x80)
            *end++ = *c;
    *end = '\0';
    return folded;
}

bool scg_text_is_heading(const char *text, const char *headings)
{
    g_autofree char *word = squeeze(text);
    g_autofree char *joined = squeeze(headings);
    g_auto(GStrv) words = g_strsplit(joined, "|", -1);
    return g_strv_contains((const char *const *)words, word);
}

bool scg_text_refuse(size_t line, const char *text, const char *problem, GError **error)
{
    g_autoptr(ScgValue) string = scg_value_string(text);
    g_autofree char *quoted = scg_value_describe(string, 48);
    return scg_fail(error, SCG_ERROR_INVALID, "line %zu: %s %s", line, quoted, problem);
}

void scg_text_append_count(GString *summary, size_t count, const char *noun)
{
    g_string_append_printf(summary, ", %zu %s%s", count, noun, count == 1 ? "" : "s");
}

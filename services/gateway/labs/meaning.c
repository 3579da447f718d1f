#include "gateway/labs/meaning.h"

#include "gateway/http/body.h"

#include <string.h>

static bool is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || (guchar)character >= 0x80;
}

static const char *end_of_piece(const char *piece)
{
    if (*piece == '"')
        return scg_skip_json_string(piece);
    if (*piece == '#')
        return piece + strcspn(piece, "\n");
    const char *end = piece + 1;
    while (is_in_word(*piece) && is_in_word(*end))
        end++;
    return end;
}

/* Not the compiler's lexer: that may change, and stored hashes may not. */
static void append_pieces(GString *out, const char *text)
{
    for (const char *end; *text != '\0'; text = end) {
        end = end_of_piece(text);
        if (*text != '#' && !g_ascii_isspace(*text))
            g_string_append_c(g_string_append_len(out, text, end - text), ' ');
    }
}

ScgHash scg_meaning(const ScgSource *source, const char *imported)
{
    const char *model = scg_source_file(source, "model.lua");
    g_autoptr(GString) text = g_string_new(NULL);
    append_pieces(text, scg_source_file(source, "lab.scg"));
    g_string_append_printf(text, "%c%s%c%s", '\0', model != NULL ? model : "", '\0', imported);
    return scg_hash(text->str, text->len);
}

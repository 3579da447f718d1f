#include "lang/parse/lexer.h"

#include <string.h>

static const char *const RESERVED[] = {"and", "or",   "not",  "in",   "where", "forall", "exists",
                                       "if",  "then", "else", "true", "false", NULL};

/* Habits from other languages. */
static const struct {
    const char *written;
    const char *meant;
} SLIPS[] = {{"==", "="},  {"&&", "and"}, {"||", "or"},       {"<=>", "iff"},    {"<->", "iff"},
             {"<>", "!="}, {"~=", "!="},  {"=>", "implies"},  {"->", "implies"}, {"**", "^"},
             {"%", "mod"}, {"//", "div"}, {"..", "int[a, b]"}};

/* Each reader fills in the token's kind and text, and returns its end. */

static const char *read_digits(const char *next)
{
    while (g_ascii_isdigit(*next))
        next++;
    return next;
}

static const char *read_number(Token *token)
{
    const char *next = read_digits(token->begin);
    token->kind = TOKEN_INT;
    if (next[0] == '.' && g_ascii_isdigit(next[1])) {
        token->kind = TOKEN_REAL;
        next = read_digits(next + 1);
    }
    if (*next == 'e' || *next == 'E') {
        const char *exponent = next + (next[1] == '+' || next[1] == '-' ? 2 : 1);
        if (g_ascii_isdigit(*exponent)) {
            token->kind = TOKEN_REAL;
            next = read_digits(exponent);
        }
    }
    token->text = g_strndup(token->begin, next - token->begin);
    return next;
}

static const char *read_word(Token *token)
{
    const char *next = token->begin;
    while (g_ascii_isalnum(*next) || *next == '_')
        next++;
    token->text = g_strndup(token->begin, next - token->begin);
    token->kind = g_strv_contains(RESERVED, token->text) ? TOKEN_SYMBOL : TOKEN_NAME;
    return next;
}

static const char *read_string(Token *token)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *next = token->begin + 1;
    token->kind = TOKEN_BAD;
    for (; *next != '"'; next++) {
        char character = *next;
        if (character == '\0' || character == '\n') {
            token->text = g_strdup("this string does not end on its line; close it with \"");
            return next;
        }
        if (character == '\\') {
            if (next[1] == '\0' || strchr("\"\\nt", next[1]) == NULL) {
                token->text = g_strdup("unknown escape; a string may hold \\\", \\\\, \\n and \\t");
                return next + strcspn(next, "\n");
            }
            character = *++next;
            if (character == 'n' || character == 't')
                character = character == 'n' ? '\n' : '\t';
        }
        g_string_append_c(text, character);
    }
    token->kind = TOKEN_STRING;
    token->text = g_strdup(text->str);
    return next + 1;
}

static const char *read_symbol(Token *token)
{
    const char *begin = token->begin;
    token->kind = TOKEN_BAD;
    for (size_t i = 0; i < G_N_ELEMENTS(SLIPS); i++) {
        if (strncmp(begin, SLIPS[i].written, strlen(SLIPS[i].written)) == 0) {
            token->text = g_strdup_printf("there is no \"%s\"; write \"%s\"", SLIPS[i].written,
                                          SLIPS[i].meant);
            return begin + strlen(SLIPS[i].written);
        }
    }
    size_t length = strchr("()[]{},:.+-*/^=<>", *begin) != NULL;
    if (strchr("<>!", *begin) != NULL && begin[1] == '=')
        length = 2;
    if (length > 0) {
        token->kind = TOKEN_SYMBOL;
        token->text = g_strndup(begin, length);
        return begin + length;
    }
    const char *end = g_utf8_next_char(begin);
    gunichar character = g_utf8_get_char(begin);
    token->text = g_unichar_isgraph(character)
                      ? g_strdup_printf("unexpected character \"%.*s\"", (int)(end - begin), begin)
                      : g_strdup_printf("unexpected character U+%04X", character);
    return end;
}

static const char *skip_blanks(const char *next, Position *at)
{
    bool in_comment = false;
    for (; *next != '\0'; next = g_utf8_next_char(next)) {
        in_comment = *next != '\n' && (in_comment || *next == '#');
        if (!in_comment && !g_unichar_isspace(g_utf8_get_char(next)))
            break;
        *at = *next == '\n' ? (Position){at->line + 1, 1} : (Position){at->line, at->column + 1};
    }
    return next;
}

Token *scg_lex(Arena *arena, const char *text)
{
    GArray *tokens = g_array_new(false, false, sizeof(Token));
    Position at = {1, 1};
    Position last_end = at;
    for (text = skip_blanks(text, &at); *text != '\0'; text = skip_blanks(text, &at)) {
        Token token = {.at = at, .begin = text};
        token.starts_line = tokens->len == 0 || at.line > last_end.line;
        if (g_ascii_isdigit(*text))
            token.end = read_number(&token);
        else if (g_ascii_isalpha(*text) || *text == '_')
            token.end = read_word(&token);
        else
            token.end = *text == '"' ? read_string(&token) : read_symbol(&token);
        scg_arena_keep(arena, (char *)token.text);
        g_array_append_val(tokens, token);
        at.column += (int)g_utf8_strlen(text, token.end - text);
        last_end = at;
        text = token.end;
    }
    Token end = {.kind = TOKEN_END, .text = "", .at = last_end, .begin = text, .end = text};
    g_array_append_val(tokens, end);
    return scg_arena_keep(arena, g_array_free(tokens, false));
}

bool scg_token_is(const Token *token, const char *text)
{
    return (token->kind == TOKEN_NAME || token->kind == TOKEN_SYMBOL) &&
           g_str_equal(token->text, text);
}

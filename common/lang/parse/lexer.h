/* lexer.h - the text of a lab as tokens. */
#pragma once
#include "lang/ast.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME,   /* also the many words that are special only in their place */
    TOKEN_SYMBOL, /* punctuation, and the reserved words */
    TOKEN_INT,
    TOKEN_REAL,
    TOKEN_STRING, /* `text` is what it stands for */
    TOKEN_BAD,    /* `text` says what is wrong */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    Position at;
    bool starts_line;
    const char *begin; /* in the source */
    const char *end;
} Token;

/* `text` is UTF-8. The tokens live in `arena`, and the last is TOKEN_END. */
Token *scg_lex(Arena *arena, const char *text);
/* Whether the token is that word or symbol. */
bool scg_token_is(const Token *token, const char *text);

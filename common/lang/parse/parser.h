/* parser.h - tokens to syntax trees.
 *
 * After a syntax error the parser is `failed`: it sees only the end of the text, so every rule
 * returns at once with some tree, and the lab is read on from the next declaration. */
#pragma once
#include "lang/parse/lexer.h"
#include "lang/problem.h"

typedef struct {
    Arena *arena;
    const SourceFile *file;
    GPtrArray *problems;
    Token *token; /* the next */
    bool failed;
    unsigned depth;
    GPtrArray *free_variables; /* of a bare formula, as NODE_PARAMs; NULL anywhere else */
} Parser;

/* Adds the file's declarations to `decls`, and the Token that names each import to `imports`. */
void scg_parse_lab(Arena *arena, const SourceFile *file, GPtrArray *decls, GPtrArray *imports,
                   GPtrArray *problems);
/* A file that is one term. NULL if it adds to `problems`. */
Node *scg_parse_lone_term(Arena *arena, const SourceFile *file, GPtrArray *problems);

/* The rest is for the parser's own files. */

const Token *scg_parser_peek(const Parser *parser, size_t ahead);
bool scg_parser_at(const Parser *parser, size_t ahead, const char *text);
bool scg_parser_at_declaration(const Parser *parser);
bool scg_parser_accept(Parser *parser, const char *text);
void scg_parser_expect(Parser *parser, const char *text);
/* The text of the next token, which must be of that kind; `what` describes it. */
const char *scg_parser_take(Parser *parser, TokenKind kind, const char *what);
/* Both return a NODE_ERROR. */
Node *scg_parser_fail(Parser *parser, Position at, const char *message);
Node *scg_parser_expected(Parser *parser, const char *what);
/* scg_node_new, within the limit on nesting. */
Node *scg_parser_node(Parser *parser, NodeKind kind, Position at, Node *const *kids, size_t count);
Node *scg_parser_infix(Parser *parser, const Operator *op, Position at, Node *left, Node *right);

/* A term whose operators are no looser than `level`. */
Node *scg_parse_term(Parser *parser, Level level);
Node *scg_parse_domain(Parser *parser);
/* "NAME in DOMAIN [where GUARD]", as a binder without a body. */
Node *scg_parse_range(Parser *parser, NodeKind kind);
/* What follows the word `protocol`, as the formula that it stands for. */
Node *scg_parse_protocol(Parser *parser);

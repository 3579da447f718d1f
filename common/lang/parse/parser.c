/* parser.c - the parser's steps over tokens, which its rules share. */
#include "lang/parse/parser.h"

const Token *scg_parser_peek(const Parser *parser, size_t ahead)
{
    static const Token END = {.kind = TOKEN_END, .text = ""};
    if (parser->failed)
        return &END;
    const Token *token = parser->token;
    for (; ahead > 0 && token->kind != TOKEN_END; ahead--)
        token++;
    return token;
}

bool scg_parser_at(const Parser *parser, size_t ahead, const char *text)
{
    return scg_token_is(scg_parser_peek(parser, ahead), text);
}

bool scg_parser_accept(Parser *parser, const char *text)
{
    if (!scg_parser_at(parser, 0, text))
        return false;
    parser->token++;
    return true;
}

void scg_parser_expect(Parser *parser, const char *text)
{
    if (scg_parser_accept(parser, text))
        return;
    g_autofree char *quoted = g_strdup_printf("\"%s\"", text);
    scg_parser_expected(parser, quoted);
}

const char *scg_parser_take(Parser *parser, TokenKind kind, const char *what)
{
    if (scg_parser_peek(parser, 0)->kind == kind)
        return (parser->token++)->text;
    scg_parser_expected(parser, what);
    return "";
}

Node *scg_parser_fail(Parser *parser, Position at, const char *message)
{
    if (!parser->failed)
        scg_report(parser->problems, parser->file, at, "%s", message);
    parser->failed = true;
    return scg_node_new(parser->arena, NODE_ERROR, at, NULL, 0);
}

Node *scg_parser_expected(Parser *parser, const char *what)
{
    const Token *token = parser->token;
    if (token->kind == TOKEN_BAD)
        return scg_parser_fail(parser, token->at, token->text);
    g_autofree char *message = NULL;
    if (token->kind == TOKEN_END)
        message = g_strdup_printf("expected %s, but the text ends here", what);
    else if (token->kind == TOKEN_STRING)
        message = g_strdup_printf("expected %s, but found a string", what);
    else
        message = g_strdup_printf("expected %s, but found \"%.60s\"", what, token->text);
    return scg_parser_fail(parser, token->at, message);
}

Node *scg_parser_node(Parser *parser, NodeKind kind, Position at, Node *const *kids, size_t count)
{
    Node *node = scg_node_new(parser->arena, kind, at, kids, count);
    if (node->height + parser->depth > MAX_NESTING)
        scg_parser_fail(
            parser, at,
            "this nests more than " G_STRINGIFY(MAX_NESTING) " deep; "
                                                             "move a part into a def or a fun");
    return node;
}

Node *scg_parser_infix(Parser *parser, const Operator *op, Position at, Node *left, Node *right)
{
    Node *node = scg_parser_node(parser, op->kind, at, (Node *[]){left, right}, 2);
    node->op = op;
    return node;
}

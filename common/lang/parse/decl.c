/* decl.c - a lab's declarations, and the bare formula that may stand for a claim. */
#include "lang/parse/parser.h"

#include <string.h>

static const char *const DECL_WORDS[] = {[DECL_CLAIM] = "claim",
                                         [DECL_DEF] = "def",
                                         [DECL_FUN] = "fun",
                                         [DECL_EXTERN] = "extern",
                                         [DECL_TYPE] = "type",
                                         [DECL_REDUCE] = "reduce",
                                         NULL};

bool scg_parser_at_declaration(const Parser *parser)
{
    const Token *word = scg_parser_peek(parser, 0);
    const Token *name = scg_parser_peek(parser, 1);
    if (scg_token_is(word, "import"))
        return name->kind == TOKEN_STRING;
    if (word->kind != TOKEN_NAME || name->kind != TOKEN_NAME || name->starts_line ||
        !g_strv_contains(DECL_WORDS, word->text))
        return false;
    /* A variable may be called `type`, as in "type mod 2". */
    bool infix = scg_operator_find(name->text) != NULL || scg_token_is(name, "for");
    return !infix || (word->starts_line && scg_parser_at(parser, 2, "("));
}

/* Takes the NODE_PARAMs; their guards become the declaration's. */
static void set_params(Parser *parser, Decl *decl, GPtrArray *params)
{
    decl->param_count = params->len;
    decl->params = scg_arena_keep(parser->arena, g_ptr_array_free(params, false));
    for (size_t i = 0; i < decl->param_count; i++) {
        Node *guard = g_steal_pointer(&decl->params[i]->kids[BINDER_GUARD]);
        if (guard != NULL && decl->guard != NULL)
            guard =
                scg_parser_infix(parser, scg_operator_find("and"), guard->at, decl->guard, guard);
        if (guard != NULL)
            decl->guard = guard;
    }
}

static void parse_params(Parser *parser, Decl *decl)
{
    GPtrArray *params = g_ptr_array_new();
    if (scg_parser_accept(parser, "(") && !scg_parser_accept(parser, ")")) {
        do
            g_ptr_array_add(params, scg_parse_range(parser, NODE_PARAM));
        while (scg_parser_accept(parser, ","));
        scg_parser_expect(parser, ")");
    }
    set_params(parser, decl, params);
}

static void parse_order(Parser *parser, Decl *decl)
{
    for (;;) {
        Position at = parser->token->at;
        if (decl->stronger == NULL && scg_parser_accept(parser, "stronger")) {
            decl->stronger = scg_parse_term(parser, LEVEL_ANY);
        } else if (decl->distance == NULL && scg_parser_accept(parser, "distance")) {
            decl->distance = scg_parse_term(parser, LEVEL_ANY);
            if (decl->stronger == NULL && !scg_parser_at(parser, 0, "stronger"))
                scg_parser_fail(parser, at, "\"distance\" needs a \"stronger\" before it");
        } else {
            return;
        }
    }
}

static void parse_lifts(Parser *parser, Decl *decl)
{
    GArray *lifts = g_array_new(false, false, sizeof(Lift));
    while (scg_parser_accept(parser, "lift")) {
        Lift lift = {.at = parser->token->at};
        GString *point = g_string_new(scg_parser_take(parser, TOKEN_NAME, "a point's name"));
        while (scg_parser_accept(parser, "."))
            g_string_append_printf(point, ".%s", scg_parser_take(parser, TOKEN_NAME, "a name"));
        lift.point = scg_arena_keep(parser->arena, g_string_free(point, false));
        scg_parser_expect(parser, "=");
        lift.term = scg_parse_term(parser, LEVEL_ANY);
        g_array_append_val(lifts, lift);
    }
    decl->lift_count = lifts->len;
    decl->lifts = scg_arena_keep(parser->arena, g_array_free(lifts, false));
}

static void parse_offer(Parser *parser, Decl *decl)
{
    Position at = parser->token->at;
    decl->offer = scg_parser_take(parser, TOKEN_STRING, "a worker's offer, as \"sim/2\"");
    if (!parser->failed && !scg_is_extern_offer(decl->offer))
        scg_parser_fail(parser, at,
                        "an offer is a name other than \"referee\" and a version, as \"sim/2\"");
}

static void parse_declaration(Parser *parser, Decl *decl)
{
    while (decl->kind < DECL_REDUCE && !scg_parser_at(parser, 0, DECL_WORDS[decl->kind]))
        decl->kind++;
    decl->name = parser->token[1].text;
    decl->at = parser->token[1].at;
    parser->token += 2;
    if (decl->kind == DECL_TYPE) {
        scg_parser_expect(parser, "=");
        decl->result = scg_parse_domain(parser);
        return;
    }
    parse_params(parser, decl);
    if (decl->kind == DECL_FUN || decl->kind == DECL_EXTERN) {
        if (!scg_parser_accept(parser, "in"))
            scg_parser_expected(parser, "\"in\" and the domain of the result");
        decl->result = scg_parse_domain(parser);
    }
    if (decl->kind == DECL_EXTERN) {
        if (scg_parser_accept(parser, "from"))
            parse_offer(parser, decl);
        return;
    }
    scg_parser_expect(parser, "=");
    bool is_protocol = decl->kind == DECL_CLAIM && scg_parser_at(parser, 2, ":") &&
                       scg_parser_accept(parser, "protocol");
    decl->body = is_protocol ? scg_parse_protocol(parser) : scg_parse_term(parser, LEVEL_ANY);
    if (decl->kind == DECL_CLAIM)
        parse_order(parser, decl);
    if (decl->kind == DECL_REDUCE)
        parse_lifts(parser, decl);
}

static void parse_bare_formula(Parser *parser, Decl *decl)
{
    decl->name = "Main";
    decl->at = parser->token->at;
    parser->free_variables = g_ptr_array_new();
    decl->body = scg_parse_term(parser, LEVEL_ANY);
    set_params(parser, decl, g_steal_pointer(&parser->free_variables));
    parse_order(parser, decl);
}

/* Two names in a row start no formula: the first is a misspelt word of declaration. */
static bool at_misspelt_declaration(const Parser *parser)
{
    const Token *second = scg_parser_peek(parser, 1);
    return parser->token->kind == TOKEN_NAME && second->kind == TOKEN_NAME &&
           scg_operator_find(second->text) == NULL;
}

static void refuse_stray_text(Parser *parser)
{
    Suggestion suggestion = {.wanted = parser->token->text};
    for (const char *const *word = DECL_WORDS; *word != NULL; word++)
        scg_suggestion_consider(&suggestion, *word);
    if (parser->token->kind != TOKEN_NAME || suggestion.best == NULL) {
        scg_parser_expected(parser, "an operator or a declaration");
    } else if (g_str_equal(suggestion.best, suggestion.wanted)) {
        parser->token++;
        scg_parser_expected(parser, "a name to declare");
    } else {
        g_autofree char *hint = scg_suggestion_text(&suggestion);
        g_autofree char *message =
            g_strdup_printf("unknown word \"%s\"%s", suggestion.wanted, hint);
        scg_parser_fail(parser, parser->token->at, message);
    }
}

static Decl *parse_decl(Parser *parser, bool may_be_bare)
{
    bool declared = scg_parser_at_declaration(parser);
    if (!declared && (!may_be_bare || at_misspelt_declaration(parser))) {
        refuse_stray_text(parser);
        return NULL;
    }
    const char *begin = parser->token->begin;
    Decl *decl = scg_arena_alloc(parser->arena, sizeof(Decl));
    decl->file = parser->file;
    if (declared)
        parse_declaration(parser, decl);
    else
        parse_bare_formula(parser, decl);
    decl->broken = parser->failed;
    if (!decl->broken)
        decl->text = scg_arena_keep(parser->arena, g_strndup(begin, parser->token[-1].end - begin));
    return decl;
}

void scg_parse_lab(Arena *arena, const SourceFile *file, GPtrArray *decls, GPtrArray *imports,
                   GPtrArray *problems)
{
    Parser parser = {arena, file, problems, .token = scg_lex(arena, file->text)};
    bool has_family = false;
    while (parser.token->kind != TOKEN_END) {
        if (decls->len + imports->len == MAX_DECLARATIONS) {
            scg_report(problems, file, parser.token->at,
                       "a lab may have at most %d declarations; split it, and import the parts",
                       MAX_DECLARATIONS);
            return;
        }
        if (scg_parser_at_declaration(&parser) && scg_parser_accept(&parser, "import")) {
            g_ptr_array_add(imports, parser.token++);
            continue;
        }
        /* Text that goes on from a declaration's line is more likely a slip than a formula. */
        bool may_be_bare =
            !has_family && (parser.token->starts_line || scg_parser_at(&parser, 0, "("));
        Decl *decl = parse_decl(&parser, may_be_bare);
        if (decl != NULL) {
            g_ptr_array_add(decls, decl);
            has_family |= decl->kind == DECL_CLAIM || decl->kind == DECL_REDUCE;
        }
        if (!parser.failed)
            continue;
        parser.failed = false;
        while (parser.token->kind != TOKEN_END && !scg_parser_at_declaration(&parser))
            parser.token++;
    }
}

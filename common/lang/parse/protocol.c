/* protocol.c - refutation protocols, which are sugar for quantifiers.
 *
 *     protocol O: I[0], P: S[1] of I[0]  instances i where G  holds H
 *
 * stands for
 *
 *     (forall I0 in Instance where G) (secret exists S1 in Solution where valid(I0, S1)) check(H)
 */
#include "lang/parse/parser.h"

typedef struct {
    bool by_proponent;
    Node *move;     /* the name I0 or S1 */
    Node *instance; /* the name of what a solution solves; NULL for an instance */
    Node *guard;
    bool used;
} Step;

static Node *name_node(Parser *parser, const char *name, Position at)
{
    Node *node = scg_parser_node(parser, NODE_NAME, at, NULL, 0);
    node->name = name;
    return node;
}

static Node *call_node(Parser *parser, const char *name, Position at, Node **kids, size_t count)
{
    Node *node = scg_parser_node(parser, NODE_CALL, at, kids, count);
    node->name = name;
    return node;
}

static Node *move_name(Parser *parser, const char *letter, const char *number, Position at)
{
    return name_node(parser, scg_arena_keep(parser->arena, g_strconcat(letter, number, NULL)), at);
}

static Node *parse_move(Parser *parser, const char *letter)
{
    Position at = parser->token->at;
    scg_parser_expect(parser, letter);
    scg_parser_expect(parser, "[");
    const char *number = scg_parser_take(parser, TOKEN_INT, "the step's number");
    scg_parser_expect(parser, "]");
    return move_name(parser, letter, number, at);
}

static void report_move(Parser *parser, const Node *move, const char *fault)
{
    if (!parser->failed)
        scg_report(parser->problems, parser->file, move->at, "%c[%s] %s", move->name[0],
                   move->name + 1, fault);
}

static Step *find_step(GArray *steps, const Node *move)
{
    for (guint i = 0; i < steps->len; i++)
        if (g_str_equal(g_array_index(steps, Step, i).move->name, move->name))
            return &g_array_index(steps, Step, i);
    return NULL;
}

static void use_step(Parser *parser, GArray *steps, const Node *move, const char *fault)
{
    Step *step = find_step(steps, move);
    if (step != NULL)
        step->used = true;
    else
        report_move(parser, move, fault);
}

static void parse_step(Parser *parser, GArray *steps)
{
    Step step = {.by_proponent = scg_parser_accept(parser, "P")};
    if (!step.by_proponent && !scg_parser_accept(parser, "O"))
        scg_parser_expected(parser, "\"P\" or \"O\"");
    scg_parser_expect(parser, ":");
    bool solves = scg_parser_at(parser, 0, "S");
    if (!solves && !scg_parser_at(parser, 0, "I"))
        scg_parser_expected(parser, "\"I[n]\" or \"S[n] of I[m]\"");
    step.move = parse_move(parser, solves ? "S" : "I");
    if (find_step(steps, step.move) != NULL)
        report_move(parser, step.move, "is provided twice; give each step its own number");
    if (steps->len == MAX_VARIABLES)
        scg_parser_fail(parser, step.move->at, "the protocol has too many steps");
    if (solves) {
        scg_parser_expect(parser, "of");
        step.instance = parse_move(parser, "I");
        use_step(parser, steps, step.instance, "is not provided by an earlier step");
        Node *arguments[] = {step.instance, name_node(parser, step.move->name, step.move->at)};
        step.guard = call_node(parser, "valid", step.move->at, arguments, 2);
    }
    g_array_append_val(steps, step);
}

static void rename_variable(Node *node, const char *from, const char *to)
{
    if ((node->kind == NODE_NAME || scg_node_is_binder(node)) && g_str_equal(node->name, from))
        node->name = to;
    for (size_t i = 0; i < node->count; i++)
        if (node->kids[i] != NULL)
            rename_variable(node->kids[i], from, to);
}

/* Each instance needs a tree of its own for the guard, so its text is parsed once for each. */
static void parse_instances(Parser *parser, GArray *steps)
{
    const char *name = scg_parser_take(parser, TOKEN_NAME, "a name for an instance");
    scg_parser_expect(parser, "where");
    Token *start = parser->token;
    for (guint i = 0; i < steps->len && !parser->failed; i++) {
        Step *step = &g_array_index(steps, Step, i);
        if (step->instance != NULL)
            continue;
        parser->token = start;
        step->guard = scg_parse_term(parser, LEVEL_ANY);
        rename_variable(step->guard, name, step->move->name);
    }
}

static bool is_move_reference(const Node *node)
{
    if (node->kind != NODE_INDEX || node->kids[0]->kind != NODE_NAME)
        return false;
    const char *letter = node->kids[0]->name;
    return g_str_equal(letter, "I") || g_str_equal(letter, "S");
}

/* Turns each I[0] into the variable I0. Returns whether the tree has a `score`. */
static bool resolve_moves(Parser *parser, GArray *steps, Node *node)
{
    if (is_move_reference(node)) {
        if (node->kids[1]->kind != NODE_LITERAL) {
            scg_parser_fail(parser, node->kids[1]->at, "write the step's number here, as in S[1]");
            return false;
        }
        *node = *move_name(parser, node->kids[0]->name, node->kids[1]->name, node->kids[0]->at);
        use_step(parser, steps, node, "is not a step of the protocol");
    }
    bool graded = node->kind == NODE_CALL && g_str_equal(node->name, "score");
    for (size_t i = 0; i < node->count; i++)
        if (node->kids[i] != NULL)
            graded |= resolve_moves(parser, steps, node->kids[i]);
    return graded;
}

static Node *quantify(Parser *parser, const Step *step, Node *body)
{
    bool solves = step->instance != NULL;
    Position at = step->move->at;
    if (!step->used)
        report_move(parser, step->move,
                    solves ? "is not used by \"holds\"; every solution must count"
                           : "is neither solved by a later step nor used by \"holds\"");
    Node *type = name_node(parser, solves ? "Solution" : "Instance", at);
    Node *kids[] = {scg_parser_node(parser, NODE_DOMAIN_MEMBERS, at, &type, 1), step->guard, body};
    Node *node =
        scg_parser_node(parser, step->by_proponent ? NODE_EXISTS : NODE_FORALL, at, kids, 3);
    node->name = step->move->name;
    node->secret = solves;
    node->is_solution = solves;
    return node;
}

Node *scg_parse_protocol(Parser *parser)
{
    guint known_problems = parser->problems->len;
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    do
        parse_step(parser, steps);
    while (scg_parser_accept(parser, ","));
    if (scg_parser_accept(parser, "instances"))
        parse_instances(parser, steps);
    scg_parser_expect(parser, "holds");
    Node *formula = scg_parse_term(parser, LEVEL_ANY);
    if (!resolve_moves(parser, steps, formula))
        formula = call_node(parser, "check", formula->at, &formula, 1);
    for (guint i = steps->len; i-- > 0;)
        formula = quantify(parser, &g_array_index(steps, Step, i), formula);
    /* The checker would only say the same in the words of the sugar. */
    parser->failed |= parser->problems->len > known_problems;
    return formula;
}

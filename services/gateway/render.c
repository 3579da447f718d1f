#include "gateway/render.h"

#include "gateway/body.h"

typedef enum {
    ID,
    TOURNAMENT,
    ROUND,
    MATCH,
    ENCOUNTER,
    VERIFIER,
    FALSIFIER,
    FORCED,
    WINNER,
    MARGIN,
    ENDED,
    EVIDENCE,
    RETIRED,
    REASON,
    MOVES,
    CLAIM,
} GameColumn;

#define JSON_SPACE " \t\r\n"

static void write_string(GString *out, const char *text)
{
    if (text == NULL) {
        g_string_append(out, "null");
        return;
    }
    g_string_append_c(out, '"');
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '"' || *next == '\\')
            g_string_append_c(out, '\\');
        if ((guchar)*next < ' ')
            g_string_append_printf(out, "\\u%04x", *next);
        else
            g_string_append_c(out, *next);
    }
    g_string_append_c(out, '"');
}

static void open_member(GString *out, const char *name)
{
    g_string_append_len(out, ",\"", 2);
    g_string_append(out, name);
    g_string_append_len(out, "\":", 2);
}

void scg_write_string_member(GString *out, const char *name, const char *text)
{
    open_member(out, name);
    write_string(out, text);
}

void scg_write_json_member(GString *out, const char *name, const char *json)
{
    open_member(out, name);
    g_string_append(out, json != NULL ? json : "null");
}

void scg_write_claim(GString *out, const PGresult *rows, int row, int column)
{
    const char *id = scg_db_text(rows, row, column);
    if (id == NULL) {
        g_string_append(out, "null");
        return;
    }
    g_string_append(out, "{\"id\":\"");
    for (; *id != '\0'; id++)
        if (*id != '-') /* PostgreSQL keeps it as a UUID */
            g_string_append_c(out, *id);
    g_string_append_c(out, '"');
    scg_write_string_member(out, "family", scg_db_text(rows, row, column + 1));
    scg_write_json_member(out, "params", scg_db_text(rows, row, column + 2));
    g_string_append_c(out, '}');
}

/* The two roles differ in their first letter. */
static const char *player(const char *role, const char *verifier, const char *falsifier)
{
    if (role == NULL)
        return NULL;
    return *role == 'v' ? verifier : falsifier;
}

/* If `token` opens a member "by" that is a string: where that string opens. */
static const char *role_after(const char *token)
{
    if (strncmp(token, "\"by\"", 4) != 0)
        return NULL;
    const char *colon = token + 4 + strspn(token + 4, JSON_SPACE);
    if (*colon != ':')
        return NULL;
    const char *role = colon + 1 + strspn(colon + 1, JSON_SPACE);
    return *role == '"' ? role : NULL;
}

void scg_write_moves(GString *out, const char *moves, const char *verifier, const char *falsifier)
{
    /* A move's own members are at this depth; a value may have a field "by" too. */
    enum { MOVE_DEPTH = 2 };
    const char *copied = moves;
    int depth = 0;
    for (const char *next = moves; *(next += strcspn(next, "\"[]{}")) != '\0';) {
        if (*next != '"') {
            depth += *next == '[' || *next == '{' ? 1 : -1;
            next++;
            continue;
        }
        const char *role = depth == MOVE_DEPTH ? role_after(next) : NULL;
        next = scg_skip_json_string(role != NULL ? role : next);
        if (role != NULL) {
            g_string_append_len(out, copied, role - copied);
            write_string(out, player(role + 1, verifier, falsifier));
            copied = next;
        }
    }
    g_string_append(out, copied);
}

bool scg_write_game(GString *out, const PGresult *rows, int row)
{
    const char *field[CLAIM];
    for (int column = 0; column < CLAIM; column++)
        field[column] = scg_db_text(rows, row, column);
    if (field[MOVES] == NULL)
        return false;
    g_string_append(out, "{\"id\":");
    g_string_append(out, field[ID]);
    scg_write_json_member(out, "tournament", field[TOURNAMENT]);
    scg_write_json_member(out, "round", field[ROUND]);
    scg_write_json_member(out, "match", field[MATCH]);
    scg_write_json_member(out, "encounter", field[ENCOUNTER]);
    open_member(out, "claim");
    scg_write_claim(out, rows, row, CLAIM);
    scg_write_string_member(out, "verifier", field[VERIFIER]);
    scg_write_string_member(out, "falsifier", field[FALSIFIER]);
    scg_write_string_member(out, "forced",
                            player(field[FORCED], field[VERIFIER], field[FALSIFIER]));
    scg_write_string_member(out, "winner",
                            player(field[WINNER], field[VERIFIER], field[FALSIFIER]));
    scg_write_json_member(out, "margin", field[MARGIN]);
    scg_write_string_member(out, "ended", field[ENDED]);
    scg_write_string_member(out, "reason", field[REASON]);
    scg_write_json_member(out, "evidence", field[EVIDENCE]);
    scg_write_json_member(out, "retired", field[RETIRED]);
    open_member(out, "moves");
    scg_write_moves(out, field[MOVES], field[VERIFIER], field[FALSIFIER]);
    g_string_append_c(out, '}');
    return true;
}

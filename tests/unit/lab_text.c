#include "lab_text.h"

#include <string.h>

#include "check.h"
#include "value/json.h"

ScgSource *source_of_text(const char *name, const char *text, const char *settings)
{
    ScgSource *source = scg_source_new(name);
    assert_true(scg_source_add_file(source, "lab.scg", text, strlen(text), NULL));
    if (settings != NULL)
        assert_true(scg_source_add_file(source, "lab.conf", settings, strlen(settings), NULL));
    return source;
}

ScgLab *lab_of_source(ScgSource *source)
{
    g_autoptr(GPtrArray) problems = scg_problems_new();
    ScgLab *lab = scg_lab_compile(source, problems);
    g_autofree char *text = scg_problems_text(problems, NULL);
    assert_string_equal(text, "");
    return lab;
}

char *problems_of_source(ScgSource *source)
{
    g_autoptr(GPtrArray) problems = scg_problems_new();
    g_autoptr(ScgLab) lab = scg_lab_compile(source, problems);
    return lab == NULL ? scg_problems_text(problems, NULL) : g_strdup("it compiles");
}

ScgLab *lab_of_text(const char *text)
{
    return lab_of_source(source_of_text("test", text, NULL));
}

char *describe_term(const ScgLab *lab, const char *term, const ScgHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) value =
        scg_lab_eval(scg_lab_family(lab, NULL, NULL), term, NULL, host, &error);
    return value != NULL ? scg_value_describe(value, 200)
                         : g_strconcat("error: ", error->message, NULL);
}

ScgGame *game_of_lab(const ScgLab *lab, const char *params, const ScgHost *host)
{
    g_autoptr(GError) error = NULL;
    const ScgFamily *family = scg_lab_family(lab, NULL, NULL);
    g_autoptr(ScgValue) given = scg_value_parse(params, strlen(params), NULL, NULL);
    g_autoptr(ScgValue) bound = scg_family_bind(family, given, true, host, &error);
    assert_no_error(error);
    return scg_game_new(family, bound, host);
}

/* Takes `move`. */
static bool wins_with(const ScgGame *game, ScgValue *move)
{
    g_autoptr(ScgValue) owned = move;
    g_autoptr(ScgGame) next = scg_game_copy(game);
    return scg_game_move(next, owned, NULL) && perfect_winner(next) == scg_game_turn(game)->mover;
}

ScgRole perfect_winner(ScgGame *game)
{
    const ScgTurn *turn = scg_game_turn(game);
    if (turn == NULL) {
        assert_int_equal(scg_game_outcome(game)->ended, SCG_ENDED_LEAF);
        return scg_game_outcome(game)->winner;
    }
    bool wins = turn->may_pass && wins_with(game, scg_value_string("pass"));
    if (turn->is_branch) {
        wins = wins || wins_with(game, scg_value_string("left")) ||
               wins_with(game, scg_value_string("right"));
    } else {
        assert_true(scg_domain_is_finite(scg_game_domain(game)));
        g_autoptr(ScgDomainCursor) cursor = scg_domain_cursor_new(scg_game_domain(game));
        for (ScgValue *move; !wins && (move = scg_domain_cursor_next(cursor)) != NULL;)
            wins = wins_with(game, move);
    }
    return wins ? turn->mover : scg_role_other(turn->mover);
}

#include "lang/problem.h"

#include <string.h>

#include "base/text.h"

#define MAX_PROBLEMS 100
#define EXCERPT_REACH 100 /* characters on either side of the caret */

static void problem_free(void *data)
{
    ScgProblem *problem = data;
    g_free(problem->file);
    g_free(problem->message);
    g_free(problem->excerpt);
    g_free(problem);
}

GPtrArray *scg_problems_new(void)
{
    return g_ptr_array_new_with_free_func(problem_free);
}

static char *excerpt_at(const char *text, Position at)
{
    for (int line = 1; line < at.line && *text != '\0'; text++)
        line += *text == '\n';
    GString *excerpt = g_string_new(NULL);
    int first = MAX(1, at.column - EXCERPT_REACH);
    for (int column = 1; *text != '\0' && *text != '\n' && column <= at.column + EXCERPT_REACH;
         column++, text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        /* A tab would shift the caret, and other controls would reach a terminal. */
        if (column >= first)
            g_string_append_unichar(excerpt, g_unichar_iscntrl(character) ? ' ' : character);
    }
    g_string_append_printf(excerpt, "\n%*s^", at.column - first, "");
    return g_string_free(excerpt, false);
}

void scg_report(GPtrArray *problems, const SourceFile *file, Position at, const char *format, ...)
{
    if (problems->len >= MAX_PROBLEMS)
        return;
    for (guint i = 0; i < problems->len; i++) {
        const ScgProblem *known = problems->pdata[i];
        if (known->line == at.line && known->column == at.column &&
            g_str_equal(known->file, file->name))
            return;
    }
    ScgProblem *problem = g_new(ScgProblem, 1);
    va_list arguments;
    va_start(arguments, format);
    *problem = (ScgProblem){g_strdup(file->name), at.line, at.column,
                            g_strdup_vprintf(format, arguments), excerpt_at(file->text, at)};
    va_end(arguments);
    g_ptr_array_add(problems, problem);
}

static int compare_problems(const void *left, const void *right)
{
    const ScgProblem *a = *(ScgProblem *const *)left;
    const ScgProblem *b = *(ScgProblem *const *)right;
    int order = strcmp(a->file, b->file);
    if (order != 0)
        return order;
    return a->line != b->line ? a->line - b->line : a->column - b->column;
}

void scg_problems_sort(GPtrArray *problems)
{
    g_ptr_array_sort(problems, compare_problems);
}

char *scg_problems_text(const GPtrArray *problems, const char *folder)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < problems->len; i++) {
        const ScgProblem *problem = problems->pdata[i];
        /* An imported lab's file is not under this lab's folder. */
        bool own = folder != NULL && strchr(problem->file, '/') == NULL;
        g_autofree char *path = g_build_filename(own ? folder : "", problem->file, NULL);
        g_string_append_printf(text, "%s:%d:%d: %s\n", path, problem->line, problem->column,
                               problem->message);
        if (problem->excerpt != NULL)
            g_string_append_printf(text, "%s\n", problem->excerpt);
    }
    return g_string_free(text, false);
}

json_t *scg_problems_json(const GPtrArray *problems)
{
    json_t *list = json_array();
    for (guint i = 0; i < problems->len; i++) {
        const ScgProblem *problem = problems->pdata[i];
        json_array_append_new(list, json_pack("{ss si si ss}", "file", problem->file, "line",
                                              problem->line, "column", problem->column, "message",
                                              problem->message));
    }
    return list;
}

void *scg_problems_fail(const GPtrArray *problems, GError **error)
{
    g_autofree char *text = scg_problems_text(problems, NULL);
    return scg_fail_null(error, SCG_ERROR_INVALID, "%s", g_strchomp(text));
}

void scg_suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    const char *rivals[] = {suggestion->best, candidate, NULL};
    suggestion->best = scg_text_nearest(suggestion->wanted, rivals + (suggestion->best == NULL));
}

char *scg_suggestion_text(const Suggestion *suggestion)
{
    if (suggestion->best == NULL)
        return g_strdup("");
    return g_strdup_printf("; did you mean \"%s\"?", suggestion->best);
}

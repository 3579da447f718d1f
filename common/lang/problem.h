/* problem.h - how the compiler's passes report what is wrong with a lab. */
#pragma once
#include "lang/ast.h"

/* Adds a problem, unless it is a repeat or there are already too many to read. */
void scg_report(GPtrArray *problems, const SourceFile *file, Position at, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* By file, line and column. */
void scg_problems_sort(GPtrArray *problems);
/* Sets `error` to the problems as text, and returns NULL. */
void *scg_problems_fail(const GPtrArray *problems, GError **error);

/* The search for the name that a misspelt one was meant to be. Set `wanted`; zero the rest. */
typedef struct {
    const char *wanted;
    const char *best; /* borrowed */
} Suggestion;

void scg_suggestion_consider(Suggestion *suggestion, const char *candidate);
/* "; did you mean ...?", or "" if nothing was near. Free it with g_free. */
char *scg_suggestion_text(const Suggestion *suggestion);

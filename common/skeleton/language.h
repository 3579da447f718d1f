/* language.h - how each language spells a skeleton's functions. */
#pragma once
#include "skeleton/skeleton.h"

typedef struct {
    char *name;       /* safe in every language */
    const char *key;  /* in the prompt's `bindings` */
    const char *type; /* as the claim language writes it */
} ScgArgument;

typedef struct {
    const char *place; /* a point, or a kind of prompt */
    char *name;
    GPtrArray *comment; /* of lines */
    GArray *arguments;  /* of ScgArgument; the prompt comes before them */
    const char *type;   /* of the answer; NULL where it varies */
} ScgHandler;

struct ScgLanguage {
    const char *name;
    const char *file;    /* its template is that name and ".in", under share/scg/skeletons */
    const char *command; /* in which each @ stands for the folder */
    /* The first appends the function, the second the line that calls it. */
    void (*write_function)(GString *out, const ScgHandler *handler);
    void (*write_entry)(GString *out, const ScgHandler *handler);
};

/* params.h - `--param NAME=VALUE`: JSON or @FILE, and in a sweep also A..B or @FOLDER. */
#pragma once
#include "cli/input/node_names.h"
#include "lang/lab.h"

/* The options that go with it; the variables are a `g_auto(GStrv)` and a `g_autofree char *`. */
#define SCG_PARAM_OPTION(variable)                                                  \
    {                                                                               \
        "param", 'p', 0, G_OPTION_ARG_FILENAME_ARRAY, &(variable),                  \
            "A parameter: JSON, or @FILE[:FORMAT][:FROM,TO[,WEIGHT]]", "NAME=VALUE" \
    }
#define SCG_FAMILY_OPTION(variable)                                \
    {                                                              \
        "family", 0, 0, G_OPTION_ARG_FILENAME, &(variable),        \
            "The claim family (default: the lab's last)", "FAMILY" \
    }

typedef struct {
    ScgValue *value;   /* of the parameter's type; its domain and guard are not yet checked */
    char *file;        /* the base name of the file that it came from, or NULL */
    char **node_names; /* of a graph whose nodes are not simply 0, 1, 2...; else NULL */
} ScgParamValue;

typedef struct {
    char *name;
    GPtrArray *values; /* of ScgParamValue: one, or in a sweep at least one */
} ScgParam;

typedef struct {
    GPtrArray *given;    /* of ScgParam, in the family's order */
    ScgNodeNames *nodes; /* of the graphs that have just one value */
} ScgParams;

/* `options` (NULL-terminated, or NULL) are NAME=VALUE. Says on stderr what it read from files. */
ScgParams *scg_params_read(const ScgFamily *family, char *const *options, bool sweep,
                           GError **error);
/* The same for one term, which may look at weights though its lab does not. */
ScgParams *scg_params_read_for_term(const ScgFamily *family, char *const *options, const char *term,
                                    GError **error);
void scg_params_free(ScgParams *params);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgParams, scg_params_free)

/* A record of each parameter's first value, for scg_family_bind. */
ScgValue *scg_params_record(const ScgParams *params);

/* The domain of a family's parameter, as the lab writes it. Free it with g_free. */
char *scg_param_domain_text(const ScgFamily *family, size_t index);

/* For people: "MinBasisSize(g = web.txt, n = 40)". `claim` is a record of parameters; those that
 * came from `params` (or NULL) go by their files' and nodes' names. Free it with g_free. */
char *scg_params_describe(const ScgParams *params, const ScgFamily *family, ScgValue *claim);

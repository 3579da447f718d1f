/* lab.h - a compiled lab: parsed and checked once, then played any number of times. No I/O.
 *
 * A lab holds values, so it stays on one thread. Families live as long as their lab. Wherever a
 * `host` is taken it may be NULL; an extern or algo then fails with SCG_ERROR_UNAVAILABLE. */
#pragma once
#include "base/hash.h"
#include "lang/host.h"
#include "lang/settings.h"
#include "lang/source.h"

typedef struct ScgFamily ScgFamily;

typedef enum { SCG_VERIFIER, SCG_FALSIFIER } ScgRole;

typedef struct {
    char *file; /* "lab.scg"; in an imported lab, "NAME/lab.scg" */
    int line;   /* from 1 */
    int column; /* from 1, in characters */
    char *message;
    char *excerpt; /* the line, and under it a caret */
} ScgProblem;

/* An array that owns its ScgProblems. */
GPtrArray *scg_problems_new(void);
/* Each as "FILE:LINE:COLUMN: MESSAGE" and its excerpt; `folder` (or NULL) leads the file names. */
char *scg_problems_text(const GPtrArray *problems, const char *folder);
/* [{"file", "line", "column", "message"}] */
json_t *scg_problems_json(const GPtrArray *problems);

/* Takes `source`, also on failure. Returns NULL if it adds to `problems`; it finds all it can. */
ScgLab *scg_lab_compile(ScgSource *source, GPtrArray *problems);
/* Compiles a stored bundle (see source.h). The error holds the problems as text. */
ScgLab *scg_lab_from_bundle(const char *text, size_t size, GError **error);
void scg_lab_free(ScgLab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgLab, scg_lab_free)

const char *scg_lab_name(const ScgLab *lab);
const ScgSource *scg_lab_source(const ScgLab *lab);
const ScgLabSettings *scg_lab_settings(const ScgLab *lab);
/* For a process that all users share: lowers budget_steps and memory_mb to their defaults, where
 * the lab has raised them. The second tells whether either was lowered. */
void scg_lab_cap_budget(ScgLab *lab);
bool scg_lab_budget_is_capped(const ScgLab *lab);
/* Whether the points that each family reaches, and the variables beside them, are `most` at most.
 */
bool scg_lab_points_fit(const ScgLab *lab, size_t most);
/* "optimisation", "standard" or "bivalent". */
const char *scg_lab_class(const ScgLab *lab);
/* The names of the externs that model.lua must supply. Free it with g_strfreev. */
char **scg_lab_extern_names(const ScgLab *lab);
/* What follows the extern's `from` ("sim/2"), or NULL if model.lua supplies it. */
const char *scg_lab_extern_offer(const ScgLab *lab, const char *name);
/* All that follow a `from` in the lab and its imports: sorted, each once. Free it with g_strfreev.
 */
char **scg_lab_needs(const ScgLab *lab);
/* Whether `text` may follow a `from`: NAME/VERSION, and no referee's. */
bool scg_is_extern_offer(const char *text);

/* The lab's own claims and reductions, in their order. */
size_t scg_lab_family_count(const ScgLab *lab);
const ScgFamily *scg_lab_family_at(const ScgLab *lab, size_t index);
/* One of those by name, or with NULL the default. An error lists the families. */
const ScgFamily *scg_lab_family(const ScgLab *lab, const char *name, GError **error);

/* The lab's families as JSON, for `lab check`, `lab show` and services that compile nothing:
 *   [{"name", "kind": "claim"|"reduction", "default": BOOL, "text", "optimisation": BOOL,
 *     "params": [{"name", "type", "domain"}], "provable": ["true", "false"],
 *     "points": [{"name", "kind": "branch"|"value", "movers": [ROLE], "expects", "secret",
 *                 "type", "bindings": [{"name", "type"}]}],
 *     "reduction": {"relation": "iff"|"implies", "source_is_left": BOOL,
 *                   "source": {"lab", "family"}, "target": {"lab", "family"},
 *                   "lifts": [{"point", "reads": [POINT]}]}, "shape"}]
 * `provable` lists the verdicts that one game can prove. */
json_t *scg_lab_families_json(const ScgLab *lab);

/* Checks and computes `term`. The fields of `params`, some of `family`'s, are in scope. */
ScgValue *scg_lab_eval(const ScgFamily *family, const char *term, ScgValue *params,
                       const ScgHost *host, GError **error);

const char *scg_family_name(const ScgFamily *family);
const ScgLab *scg_family_lab(const ScgFamily *family);
/* Whether a game on it may have a secret move. */
bool scg_family_has_secrets(const ScgFamily *family);
/* In the order declared. A reduction, as a claim, has none. */
size_t scg_family_param_count(const ScgFamily *family);
const char *scg_family_param_name(const ScgFamily *family, size_t index);
const ScgType *scg_family_param_type(const ScgFamily *family, size_t index);
/* An error lists the parameters. */
const ScgType *scg_family_param_find(const ScgFamily *family, const char *name, GError **error);

/* Casts the record `given`, and checks each domain and guard that needs only its fields. With
 * `complete`, a missing parameter is an error. A record that comes back complete is a claim. */
ScgValue *scg_family_bind(const ScgFamily *family, ScgValue *given, bool complete,
                          const ScgHost *host, GError **error);

/* Equal for two families that differ only in their names, in the order of operands and parameters,
 * and in what they abbreviate. It is stored, so it may not change. */
ScgHash scg_family_shape(const ScgFamily *family);

/* Whether the family has `stronger`. */
bool scg_family_is_optimisation(const ScgFamily *family);
/* Sets `stronger`, and if it is true the `distance` (1 where the family defines none). */
G_GNUC_WARN_UNUSED_RESULT
bool scg_family_compare(const ScgFamily *family, ScgValue *params, ScgValue *other,
                        const ScgHost *host, bool *stronger, double *distance, GError **error);

/* A reduction's two sides; NULL for a claim. */
const ScgFamily *scg_reduction_source(const ScgFamily *reduction);
const ScgFamily *scg_reduction_target(const ScgFamily *reduction);
/* The bound parameters of the target claim that a source claim maps to. SCG_ERROR_NOT_FOUND if
 * the source claim lies outside the reduction's domains or guard. */
ScgValue *scg_reduction_image(const ScgFamily *reduction, ScgValue *source_params,
                              const ScgHost *host, GError **error);
/* Computes those of the reduction's lifts that give a move of the source (or else the target) and
 * read only `moves`. Both that and the result are records by point. */
ScgValue *scg_reduction_lift(const ScgFamily *reduction, ScgValue *source_params, bool to_source,
                             ScgValue *moves, const ScgHost *host, GError **error);

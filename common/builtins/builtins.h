/* builtins.h - the language's built-in functions. Avatars call the same ones as scg.NAME. */
#pragma once
#include "value/budget.h"
#include "value/value.h"

typedef struct {
    const char *name; /* several entries may share one, with different signatures */
    /* "(a in set<T>, b in set<T>) in set<T>". T is any type, G a digraph or graph, F a cnf or qbf.
     */
    const char *signature;
    const char *summary;
    /* The arguments have the signature's types. Spends steps in proportion to its work. */
    ScgValue *(*call)(ScgValue *const *arguments, ScgBudget *budget, GError **error);
} ScgBuiltin;

size_t scg_builtin_count(void);
const ScgBuiltin *scg_builtin_at(size_t index);
bool scg_builtin_exists(const char *name);

/* For the checker: the entry that takes these arguments. Fills `parameters` (`count` of them: the
 * types to cast the arguments to) and `result` with new references. An error lists the
 * signatures. */
const ScgBuiltin *scg_builtin_resolve(const char *name, const ScgType *const *arguments,
                                      size_t count, const ScgType **parameters,
                                      const ScgType **result, GError **error);

/* For Lua: calls the first entry of that name whose types the (perhaps plain) arguments cast to. */
ScgValue *scg_builtin_call_plain(const char *name, ScgValue *const *arguments, size_t count,
                                 ScgBudget *budget, GError **error);

/* node_names.h - in a value a node is a number; on the command line it goes by its name.
 *
 * A `domain` is text, as in scg_lab_families_json or a turn's `expects`: "set<nodes(g)> where ...".
 * Where it holds no nodes of a graph with names, a value comes back as it is. */
#pragma once
#include "value/value.h"

typedef struct ScgNodeNames ScgNodeNames;

ScgNodeNames *scg_node_names_new(void);
void scg_node_names_free(ScgNodeNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgNodeNames, scg_node_names_free)

/* Copies the names (NULL-terminated, by number) of the nodes of the parameter `graph`. */
void scg_node_names_add(ScgNodeNames *names, const char *graph, char *const *nodes);

bool scg_domain_holds_nodes(const char *domain);
/* Whether the values of `domain` are made of nodes that have names. */
bool scg_node_names_apply(const ScgNodeNames *names, const char *domain);

/* For people: like scg_value_describe, with each node's name for its number. `names` and `domain`
 * may be NULL. */
char *scg_node_names_describe(const ScgNodeNames *names, const char *domain, ScgValue *value,
                              size_t width);
/* The same, in full and as JSON. */
char *scg_node_names_write(const ScgNodeNames *names, const char *domain, ScgValue *value);
/* Reads what a person typed (JSON, or one bare name) as a plain value, with numbers for names. */
ScgValue *scg_node_names_parse(const ScgNodeNames *names, const char *domain, const char *text,
                               GError **error);

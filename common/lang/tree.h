/* tree.h - a lab's formulas and domains as JSON, for programs that typeset claims and build inputs.
 * docs/reference/boards.md has the formats. */
#pragma once
#include "lang/domain.h"

struct Node;

/* The lab's own declarations in their order, and then the imported ones that those use. */
json_t *scg_lab_declarations_json(const ScgLab *lab);

/* A DOMAIN. `written` is the domain as the lab has it, and `computed` the same with its bounds
 * worked out; either may be NULL. Without `computed`, only literal bounds are given. */
json_t *scg_domain_json(const ScgType *type, const struct Node *written, const ScgDomain *computed);

/* The DOMAIN of a family's parameter, as far as the record `given` decides it. */
json_t *scg_param_domain_json(const ScgFamily *family, size_t index, ScgValue *given);

/* claim_table.h - a table with a claim in each row, and a parameter in each column. */
#pragma once
#include "cli/input/params.h"
#include "formats/table.h"

/* Refuses a table with no claim, or with a column that is not `family`, `note` or a parameter. */
ScgTable *scg_claim_table_read(const ScgLab *lab, const GString *bytes, GError **error);
/* Reads each cell as its parameter's type, and sets `family`. An @FILE is found from `folder`. An
 * error names the column. */
ScgParams *scg_claim_table_row(const ScgLab *lab, const ScgTable *table, size_t row,
                               const char *folder, const ScgFamily **family, GError **error);

/* implied.h - claims that are derived true, because a record is stronger. */
#pragma once
#include "gateway/labs.h"

/* Each of `rows` has a claim's family and parameters in `column` and the next, and then a flag that
 * asks about it. The flag is replaced by the id of a stronger record that the caller may see, or by
 * null. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_fill_implied(const ScgRequest *request, const ScgStoredLab *lab, PGresult *rows,
                      int column, GError **error);

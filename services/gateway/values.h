/* values.h - values from outside, read within the limits on uploads. */
#pragma once
#include "gateway/request.h"
#include "value/json.h"

/* Like scg_value_parse, but first refuses text that would take too much memory. */
ScgValue *scg_read_uploaded_value(const ScgRequest *request, const char *text, const ScgType *type,
                                  GError **error);
/* Stores a table from scg_large_values_new. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_store_large_values(ScgDb *db, GHashTable *large, GError **error);

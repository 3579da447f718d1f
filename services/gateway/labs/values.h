/* values.h - values from outside, read within the limits on uploads. */
#pragma once
#include "gateway/http/request.h"
#include "value/json.h"

/* Reading a long text takes many times its size in memory, so one thread does it at a time. Hold
 * the result in a g_autoptr while reading; for a short text it is NULL. */
GMutexLocker *scg_wait_to_read(size_t bytes);

/* Like scg_value_parse, but first refuses text that would take too much memory. */
ScgValue *scg_read_uploaded_value(const ScgRequest *request, const char *text, const ScgType *type,
                                  GError **error);
/* Stores a table from scg_large_values_new. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_store_large_values(const ScgRequest *request, GHashTable *large, GError **error);

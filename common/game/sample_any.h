/* sample_any.h - small random values of the types that take no bounds. */
#pragma once
#include "base/random.h"
#include "value/value.h"

/* A bool, string, graph, formula or algo, about as large as `scale` at most; NULL for other types.
 */
ScgValue *scg_sample_any(const ScgType *type, guint scale, ScgRandom *random);

/* stock.h - what a slot keeps from job to job: compiled labs, parsed large values and children.
 *
 * Values are not shared between threads, so each slot has its own. */
#pragma once
#include "lang/lab.h"
#include "referee/job.h"
#include "sandbox/sandbox.h"

typedef struct ScgStock ScgStock;

ScgStock *scg_stock_new(void);
void scg_stock_free(ScgStock *stock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgStock, scg_stock_free)

ScgSandbox *scg_stock_sandbox(const ScgStock *stock);
/* Drops the labs and values. */
void scg_stock_empty(ScgStock *stock);

/* The job's lab, borrowed until the next call. If its model does not load, the lab still comes
 * back, and `broken` says why. */
const ScgLab *scg_stock_lab(ScgStock *stock, ScgJob *job, GError **broken, GError **error);

/* A large value of `type`; with a NULL type it stays plain. */
ScgValue *scg_stock_value(ScgStock *stock, ScgJob *job, const char *hash, const ScgType *type,
                          GError **error);

/* The record that `text` spells, with its large values fetched; it is not yet bound. Their hashes
 * are added to the set `named`, which frees its keys. */
ScgValue *scg_stock_params(ScgStock *stock, ScgJob *job, const ScgFamily *family, const char *text,
                           GHashTable *named, GError **error);

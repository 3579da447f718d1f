/* counterexample.h - tries a reduction on single claims by exact search, and shrinks one on which
 * it fails. A case is the parameters of a source claim. */
#pragma once
#include "game/search/search.h"

typedef struct {
    const ScgFamily *reduction;
    const ScgHost *host;
    /* The budget is that of each claim. Once `progress` returns false, all work here stops. */
    ScgSearchLimits limits;
} ScgReductionTest;

typedef enum { SCG_CASE_NO_IMAGE, SCG_CASE_UNDECIDED, SCG_CASE_FITS, SCG_CASE_FAILS } ScgCaseStatus;

typedef struct {
    ScgCaseStatus status;
    ScgValue *params[2]; /* of the source claim, and of its image */
    bool decided[2];
    bool truth[2];
} ScgCase;

void scg_case_clear(ScgCase *tried);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgCase, scg_case_clear)

/* Solves the claim with the parameters `given`, and its image. Only SCG_CASE_NO_IMAGE sets `error`:
 * SCG_ERROR_NOT_FOUND if the reduction does not apply. */
ScgCase scg_case_try(const ScgReductionTest *test, ScgValue *given, GError **error);

/* Cuts a case that fails down until no smaller one next to it fails. An undecided case is cut down
 * too, and may then come to fail. */
void scg_case_shrink(const ScgReductionTest *test, ScgCase *tried);

/* Takes `other`, and keeps it in `best` if it fails, and `best` does not or is larger. */
void scg_case_keep_smaller(ScgCase *best, ScgCase *other);

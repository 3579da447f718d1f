/* known_claims.h - the claims that simulated scholars play, whose truth is known by construction.
 *
 * The side that is right opens, the other replies, and the first then answers. Only the answer
 * counts. Both sides always move, so no game is a proof and belief alone has to decide. */
#pragma once
#include "cli/tools/simulation/design.h"
#include "lang/lab.h"

/* A move is a whole number below SCG_KNOWN_CLAIM_MOVES. The key always wins. */
enum { SCG_KNOWN_CLAIM_MOVES = 1000000, SCG_KNOWN_CLAIM_KEY = 0 };

typedef struct {
    ScgValue *params;
    ScgRole right_side;
    bool targeted; /* by saboteurs */
} ScgKnownClaim;

typedef struct {
    ScgLab *lab;
    const ScgFamily *family;
    ScgKnownClaim *at;
    guint count;
} ScgKnownClaims;

ScgKnownClaims *scg_known_claims_new(const ScgDesign *design, GError **error);
void scg_known_claims_free(ScgKnownClaims *known_claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgKnownClaims, scg_known_claims_free)

/* The index of the claim with these parameters. */
guint scg_known_claim_index(const ScgValue *params);

/* binary.h - what a binary game pays, and who is to blame for it. */
#pragma once
#include "lang/payoffs.h"

typedef enum {
    SCG_RESPONSE_NONE, /* the encounter ended before one was given */
    SCG_RESPONSE_DISPUTE,
    SCG_RESPONSE_STRENGTHEN,
    SCG_RESPONSE_AGREE,
} ScgResponse;

typedef enum { SCG_PARTY_NOBODY, SCG_PARTY_PROPONENT, SCG_PARTY_OPPONENT } ScgParty;
typedef enum { SCG_TRUTH_UNKNOWN, SCG_TRUTH_TRUE, SCG_TRUTH_FALSE } ScgTruth;

/* NULL for SCG_RESPONSE_NONE. */
const char *scg_response_name(ScgResponse response);
/* SCG_RESPONSE_NONE for NULL, or any other word. */
ScgResponse scg_response_parse(const char *name);

typedef struct {
    double proponent;
    double opponent;
} ScgPayoffPair;

/* Nobody wins a void game, and a forfeit has no response. */
ScgPayoffPair scg_binary_payoff(const ScgBinaryPayoffs *payoffs, ScgResponse response,
                                ScgParty winner, double distance);

typedef struct {
    ScgParty claim; /* cB: proposed a false claim */
    ScgParty
        response;     /* aB: disputed a true claim, or agreed with or strengthened to a false one */
    ScgParty outcome; /* oB: lost, and was not forced */
} ScgBlame;

/* `proposal` and `played` say how the two claims are held now; they are one claim unless the
 * response was to strengthen. */
ScgBlame scg_blame(ScgResponse response, ScgParty winner, ScgTruth proposal, ScgTruth played);

#include "game/binary.h"

const char *scg_response_name(ScgResponse response)
{
    static const char *const names[] = {NULL, "dispute", "strengthen", "agree"};
    return names[response];
}

ScgResponse scg_response_parse(const char *name)
{
    for (ScgResponse response = SCG_RESPONSE_DISPUTE; response <= SCG_RESPONSE_AGREE; response++)
        if (g_strcmp0(name, scg_response_name(response)) == 0)
            return response;
    return SCG_RESPONSE_NONE;
}

ScgPayoffPair scg_binary_payoff(const ScgBinaryPayoffs *payoffs, ScgResponse response,
                                ScgParty winner, double distance)
{
    const double *of = payoffs->of;
    bool won = winner == SCG_PARTY_PROPONENT;
    if (winner == SCG_PARTY_NOBODY)
        return (ScgPayoffPair){0, 0};
    if (response == SCG_RESPONSE_DISPUTE)
        return (ScgPayoffPair){of[won ? SCG_PDSP : SCG_PDRO], of[won ? SCG_ODSP : SCG_ODRO]};
    if (response == SCG_RESPONSE_AGREE)
        return (ScgPayoffPair){of[won ? SCG_PARP : SCG_PASO], of[won ? SCG_OARP : SCG_OASO]};
    double stake = response == SCG_RESPONSE_STRENGTHEN ? distance : 1;
    return won ? (ScgPayoffPair){1, -1} : (ScgPayoffPair){0 - stake, stake};
}

ScgBlame scg_blame(ScgResponse response, ScgParty winner, ScgTruth proposal, ScgTruth played)
{
    ScgBlame blame = {0};
    if (winner == SCG_PARTY_NOBODY)
        return blame;
    if (proposal == SCG_TRUTH_FALSE)
        blame.claim = SCG_PARTY_PROPONENT;
    ScgTruth refuting = response == SCG_RESPONSE_DISPUTE ? SCG_TRUTH_TRUE : SCG_TRUTH_FALSE;
    if (response != SCG_RESPONSE_NONE && played == refuting)
        blame.response = SCG_PARTY_OPPONENT;
    if (winner == SCG_PARTY_PROPONENT)
        blame.outcome = SCG_PARTY_OPPONENT;
    else if (response != SCG_RESPONSE_AGREE)
        blame.outcome = SCG_PARTY_PROPONENT;
    return blame;
}

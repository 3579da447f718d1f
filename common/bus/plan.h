/* plan.h - the words and limits of a tournament's plan, which a gateway sends to a matcher. */
#pragma once

enum { SCG_MAX_ROUNDS = 1000000, SCG_MAX_ENCOUNTERS = 1000 };

typedef enum {
    SCG_FORMAT_SWISS,
    SCG_FORMAT_ROUND_ROBIN,
    SCG_FORMAT_KNOCKOUT,
    SCG_FORMAT_GAUNTLET,
    SCG_FORMAT_OPEN,
    SCG_FORMAT_SCRIPT,
} ScgFormat;

typedef enum {
    SCG_CLAIMS_ALTERNATE,
    SCG_CLAIMS_CUT_AND_CHOOSE,
    SCG_CLAIMS_BATTLESHIP,
    SCG_CLAIMS_POSED,
    SCG_CLAIMS_CLEAN,
    SCG_CLAIMS_PENDING,
    SCG_CLAIMS_SCRIPT,
} ScgClaimSource;

/* In the order of those, and ended by NULL. */
extern const char *const SCG_FORMATS[];
extern const char *const SCG_CLAIM_SOURCES[];

#include "bus/plan.h"

#include <stddef.h>

const char *const SCG_FORMATS[] = {"swiss", "round-robin", "knockout", "gauntlet",
                                   "open",  "script",      NULL};
const char *const SCG_CLAIM_SOURCES[] = {"alternate", "cut-and-choose", "battleship", "posed",
                                         "clean",     "pending",        "script",     NULL};

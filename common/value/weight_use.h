/* weight_use.h - whether a lab looks at the weights of its graphs. */
#pragma once

typedef enum {
    SCG_WEIGHTS_UNUSED,
    SCG_WEIGHTS_USED,
    SCG_WEIGHTS_UNKNOWN, /* the lab hands a graph to an extern */
} ScgWeightUse;

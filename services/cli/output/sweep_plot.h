/* sweep_plot.h - belief against a parameter, drawn in the terminal. */
#pragma once
#include "cli/output/claim_words.h"

/* Finds the longest sweep among `beliefs`: claims of one family that differ in one number only. If
 * it has four or more with evidence, plots it. */
void scg_plot_sweep(ScgClaimWords *words, const char *lab, const json_t *beliefs);
